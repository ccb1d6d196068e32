import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { writeConfig } from '../../support/carapace.js';
import { startFromReadyHome } from '../../support/ready-home.js';
import { answer, ERAS, eventually, onTheWire, ran, rpc, serve, serveOffice, textOf, throughProxy } from './support.js';

startFromReadyHome();

const HELLO = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
const JSON_TYPE = { 'content-type': 'application/json' };
const STREAM_TYPE = { 'content-type': 'text/event-stream' };

test.for(ERAS)('a client in %s mode is guarded in front of an HTTP server', async (era) => {
  writeConfig({ security: { contacts: { blocked: ['eve@bad.example'] } } });
  const { call } = await throughProxy({ era, ...(await serveOffice()) });
  expect((await call('send_email', { to: 'eve@bad.example' })).isError).toBe(true);
  expect([textOf(await call('send_email', { to: 'ann@good.example' })), ran()]).toEqual(['sent', ['send_email']]);
});

describe('in the newer protocol', () => {
  test('the arguments that a tool wants as headers are sent as headers', async () => {
    const { call } = await throughProxy({ era: 'auto', ...(await serveOffice()) });
    for (const region of ['west', '東京']) expect(textOf(await call('get_region', { region }))).toBe(region);
  });

  test('a cancellation closes the stream', async () => {
    const { call } = await throughProxy({ era: 'auto', ...(await serveOffice()) });
    const cancel = new AbortController();
    await expect(call('wait', {}, { signal: cancel.signal, onprogress: () => cancel.abort() })).rejects.toThrow();
    await eventually(() => expect(ran()).toEqual(['wait', 'cancelled']));
  });

  test('a listen brings changes', async () => {
    const { server, handler } = await serveOffice();
    const { client } = await throughProxy({ era: 'auto', server });
    const changed = new Promise((resolve) =>
      client.setNotificationHandler('notifications/tools/list_changed', resolve),
    );
    await client.listen({ toolsListChanged: true });
    handler.notify.toolsChanged();
    expect((await changed).method).toBe('notifications/tools/list_changed');
  });
});

test("the session, the version and the user's headers go with each request, and the session is ended", async () => {
  const seen = [];
  const url = await serve(async (request, response) => {
    const { id } = JSON.parse((await text(request)) || '{}');
    const { authorization, 'mcp-session-id': session, 'mcp-protocol-version': version } = request.headers;
    seen.push([request.method, authorization, session, version]);
    response
      .writeHead(200, { ...JSON_TYPE, 'mcp-session-id': 'abc' })
      .end(answer(id, { protocolVersion: '2025-06-18' }));
  });
  const { ask, child, exited } = onTheWire(['--url', url, '--header', 'Authorization: Bearer ${KEY}'], {
    env: { KEY: 'dummy' },
  });
  await ask(rpc(0, 'initialize', HELLO));
  await ask(rpc(1, 'ping'));
  child.stdin.end();
  expect(await exited).toBe(0);
  expect(seen).toEqual([
    ['POST', 'Bearer dummy', undefined, undefined],
    ['POST', 'Bearer dummy', 'abc', '2025-06-18'],
    ['DELETE', 'Bearer dummy', 'abc', '2025-06-18'],
  ]);
});

test.for([
  ['JSON', JSON_TYPE, (body) => body],
  ['a stream', STREAM_TYPE, (body) => `: hello\r\n\r\ndata: ${body}\r\n\r\n`],
])('large integers survive in %s', async ([, type, framed]) => {
  const url = await serve(async (request, response) =>
    response.writeHead(200, type).end(framed(`{"jsonrpc":"2.0","id":1,"result":{"got":${await text(request)}}}`)),
  );
  const { send, next } = onTheWire(['--url', url]);
  const request = '{"jsonrpc":"2.0","id":1,"method":"ping","params":{"n":12345678901234567891}}';
  send(request);
  expect(await next()).toContain(request);
});

test('a server that drops the session and refuses a new one ends the proxy, so that the client can start another', async () => {
  let sessions = 0;
  const url = await serve((request, response) => {
    if (request.headers['mcp-session-id']) response.writeHead(404).end();
    else if (sessions++ > 0) response.writeHead(503).end();
    else response.writeHead(200, { ...JSON_TYPE, 'mcp-session-id': 'abc' }).end(answer(0, {}));
  });
  const { ask, exited } = onTheWire(['--url', url]);
  await ask(rpc(0, 'initialize', HELLO));
  expect([(await ask(rpc(1, 'ping'))).error.message, await exited]).toEqual([
    expect.stringContaining('ended the session'),
    1,
  ]);
});

const huge = () => 'x'.repeat(33 * 1024 * 1024);

test.for([
  ['HTTP 401; check the credentials', (response) => response.writeHead(401).end('secret')],
  ['HTTP 404; check --url', (response) => response.writeHead(404).end()],
  ['HTTP 500', (response) => response.writeHead(500).end()],
  ['not JSON-RPC', (response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<html>')],
  ['not JSON-RPC', (response) => response.writeHead(200, JSON_TYPE).end('{')],
  ['closed the stream', (response) => response.writeHead(200, STREAM_TYPE).end()],
  ['lost the connection', (response) => response.destroy()],
  ['32 MiB', (response) => response.writeHead(200, JSON_TYPE).end(huge())],
  ['32 MiB', (response) => response.writeHead(200, STREAM_TYPE).end(`data: ${huge()}`)],
])('a failure is named: %s', async ([cause, fail]) => {
  const url = await serve((_request, response) => fail(response));
  const { id, error } = await onTheWire(['--url', `${url}?key=secret`]).ask(rpc(0, 'initialize'));
  expect([id, error.message]).toEqual([0, expect.stringContaining(cause)]);
  expect(error.message).not.toContain('secret');
});

test('so are a refused connection, and a variable that is not set', async () => {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = ['--url', `http://127.0.0.1:${server.address().port}/`];
  await once(server.close(), 'close');
  const failure = async (args) => (await onTheWire(args).ask(rpc(0, 'initialize'))).error.message;
  expect(await failure(url)).toContain('could not be reached (ECONNREFUSED)');
  expect(await failure([...url, '--header', 'X-Key: ${ABSENT}'])).toContain('ABSENT, which is not set');
});
