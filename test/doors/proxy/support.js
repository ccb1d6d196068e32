import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { onTestFinished, vi } from 'vitest';
import { bundled } from '../../support/bundled.js';
import {
  CLI,
  connect,
  environment,
  inHome,
  inProject,
  inUserHome,
  parseLines,
  writeFile,
} from '../../support/carapace.js';
import { createOffice } from './office.js';

export const OFFICE = [process.execPath, bundled(join(import.meta.dirname, 'office-stdio.js'))];
export const PUPPET = [process.execPath, join(import.meta.dirname, 'puppet.js')];
export const ERAS = ['legacy', 'auto'];

const noted = (name) => (existsSync(inUserHome(name)) ? readFileSync(inUserHome(name), 'utf8') : '');
export const ran = () => parseLines(noted('ran.jsonl')).map(({ name }) => name);
export const received = () => noted('received.txt').split('\n').filter(Boolean);
export const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 50 });
export const textOf = ({ content }) => content[0].text;

/** A real client on the proxy. With `replies` it can be asked, and gives them in turn: a choice, an action or a function. */
export async function throughProxy({ era = 'legacy', name = 'office', server = ['--', ...OFFICE], replies } = {}) {
  const questions = [];
  const reply = ({ params }, context) => {
    questions.push(params.message);
    const next = replies.shift();
    if (typeof next === 'function') return next(context);
    const answer = params.requestedSchema.properties.answer?.enum.find((label) => label.startsWith(next));
    return answer ? { action: 'accept', content: { answer } } : { action: next };
  };
  const { client } = await connect({
    args: [CLI, 'proxy', '--name', name, ...server],
    options: { versionNegotiation: { mode: era }, capabilities: replies ? { elicitation: { form: {} } } : {} },
    prepare: (one) => replies && one.setRequestHandler('elicitation/create', reply),
  });
  const call = (tool, args = {}, { _meta, ...options } = {}) =>
    client.callTool({ name: tool, arguments: args, _meta }, options);
  return { client, call, questions };
}

export const rpc = (id, method, params) => JSON.stringify({ jsonrpc: '2.0', id, method, params });
export const answer = (id, result) => JSON.stringify({ jsonrpc: '2.0', id, result });

/** The proxy, spoken to line by line. */
export function onTheWire(args = ['--', ...PUPPET], { env, launcher = [] } = {}) {
  const [program, ...rest] = [...launcher, process.execPath, CLI, 'proxy', ...args];
  const child = spawn(program, rest, { cwd: inProject(), env: environment(env) });
  const exited = once(child, 'exit').then(([code]) => code);
  onTestFinished(async () => {
    child.stdin.end();
    child.kill();
    await exited;
  });
  let log = '';
  child.stderr.on('data', (chunk) => {
    log += chunk;
  });
  child.stdin.on('error', () => {});
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const send = (line) => child.stdin.write(`${line}\n`);
  const next = async () => (await lines.next()).value;
  const ask = async (line) => {
    send(line);
    return JSON.parse(await next());
  };
  return { child, exited, send, next, ask, log: () => log };
}

/** Serves on loopback until the test ends, and returns the URL. */
export async function serve(handle) {
  const server = createServer(handle).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return `http://127.0.0.1:${server.address().port}/mcp`;
}

/** Looks like a person running `carapace approve`. */
export function watchQueue() {
  writeFile(inHome('approver'));
  const timer = setInterval(() => writeFile(inHome('approver')), 100);
  onTestFinished(() => clearInterval(timer));
}

export async function serveOffice(onRequest) {
  const handler = createMcpHandler(createOffice);
  const url = await serve(async (request, response) => {
    onRequest?.(request);
    const closed = new AbortController();
    response.on('close', () => closed.abort());
    const { method, headers } = request;
    const body = method === 'POST' ? await text(request) : undefined;
    const reply = await handler.fetch(new Request(url, { method, headers, body, signal: closed.signal }));
    response.writeHead(reply.status, Object.fromEntries(reply.headers)).flushHeaders();
    if (reply.body) Readable.fromWeb(reply.body).pipe(response);
    else response.end();
  });
  return { url, server: ['--url', url], handler };
}
