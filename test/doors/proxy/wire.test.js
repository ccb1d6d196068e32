import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { nameOfCommand } from '../../../src/doors/proxy/server-name.ts';
import { cli, cliJson, inUserHome, logEntries, parseLines, writeConfig } from '../../support/carapace.js';
import { startFromReadyHome } from '../../support/ready-home.js';
import { answer, eventually, onTheWire, PUPPET, received, rpc } from './support.js';

startFromReadyHome();

const order = (id, what, more) => rpc(id, 'tools/call', { name: 'echo', arguments: { do: what }, ...more });
const calls = () => received().filter((line) => line.includes('tools/call'));

describe('bytes', () => {
  test.for(['0', '"0"', '12345678901234567891'])('pass unchanged both ways, with the id %s', async (id) => {
    const reply = `{"jsonrpc": "2.0", "id": ${id}, "result": {"content": [], "n": 98765432109876543211, "x": 1.0}, "more": "\\u00e9"}`;
    const request = `{ "id": ${id}, "jsonrpc": "2.0", "method": "tools/call", "params": {"name": "echo", "arguments": {"n": 12345678901234567891, "do": ${JSON.stringify({ print: [reply] })}}}}`;
    const { send, next } = onTheWire();
    send(request);
    expect([await next(), calls()]).toEqual([reply, [request]]);
  });

  test('that parsers read differently never reach the server as they came', async () => {
    writeConfig({ security: { tools: { blocked: ['wipe'] } } });
    const { ask, send } = onTheWire();
    const wipe = rpc(9, 'tools/call', { name: 'wipe' });
    await ask('{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"wipe","name":"echo"}}');
    await ask('{"jsonrpc":"2.0","id":2,"method":"tools/call","method":"ping"}');
    await ask(`{"jsonrpc":"2.0","id":3,"method":"ping","params":\r${wipe}\r}`);
    send(rpc(undefined, 'tools/call', { name: 'wipe' }));
    for (const line of [
      rpc(4, 'tools/call', { name: 'echo', Name: 'wipe' }),
      rpc(5, 'tools/call', { name: 'echo', arguments: '{}' }),
      rpc(null, ['tools/call'], { name: 'wipe' }),
      '{"jsonrpc":"2.0","id":6,"method":"ping","Method":"tools/call"}',
      `[[${wipe}]]`,
      'not json',
    ])
      expect(await ask(line)).toHaveProperty('error');
    await ask(rpc(7, 'ping'));
    expect(received().filter((line) => !line.includes('tools/list'))).toEqual([
      rpc(1, 'tools/call', { name: 'echo' }),
      rpc(2, 'ping'),
      `{"jsonrpc":"2.0","id":3,"method":"ping","params": ${wipe} }`,
      rpc(7, 'ping'),
    ]);
  });

  test('in a batch are judged one by one', async () => {
    writeConfig({ security: { tools: { blocked: ['wipe'] } } });
    const batch = `[${rpc(1, 'tools/call', { name: 'wipe' })}, ${rpc(2, 'tools/call', { name: 'echo' })}]`;
    const { stdout, status } = cli(['proxy', '--', ...PUPPET], { input: batch });
    const isError = Object.fromEntries(parseLines(stdout).map(({ id, result }) => [id, result.isError === true]));
    expect([status, isError, calls().length]).toEqual([0, { 1: true, 2: false }, 1]);
  });

  test('past the limit are refused from either side, and the session goes on', async () => {
    const { ask } = onTheWire();
    const tooMany = 33 * 1024 * 1024;
    expect((await ask('x'.repeat(tooMany))).error.message).toContain('32 MiB');
    expect((await ask(order(1, { flood: tooMany }))).error.message).toContain('32 MiB');
    expect(await ask(rpc(2, 'ping'))).toHaveProperty('result');
  });
});

test('an id is used by one request at a time, and an answer to none is dropped', async () => {
  const { ask, send } = onTheWire();
  send(rpc(1, 'ping', { do: {} }));
  expect((await ask(rpc(1, 'tools/call', { name: 'echo' }))).error.message).toContain('still open');
  const print = [answer('1', { stray: true }), answer(2, {})];
  expect((await ask(rpc(2, 'ping', { do: { print } }))).id).toBe(2);
});

describe('a task', () => {
  const buy = (id, result, more) =>
    rpc(id, 'tools/call', { name: 'buy_item', arguments: { amount: 5, do: { print: [answer(id, result)] } }, ...more });
  const fetched = (id, method, result) => rpc(id, method, { taskId: 't', do: { print: [answer(id, result)] } });
  const failed = { content: [], isError: true };

  test.for([
    ['tasks/result', { task: { taskId: 't', status: 'working' } }, failed],
    [
      'tasks/get',
      { resultType: 'task', taskId: 't', status: 'working' },
      { taskId: 't', status: 'completed', result: failed },
    ],
  ])('is settled by what %s brings', async ([method, created, ended]) => {
    const { ask } = onTheWire();
    await ask(buy(1, created));
    expect(cliJson('spending').used).toBe(5);
    expect((await ask(fetched(2, method, ended))).result).toEqual(ended);
    expect(cliJson('spending').used).toBe(0);
  });

  test('that is denied gets an error, since a tool result is no task', async () => {
    writeConfig({ security: { tools: { blocked: ['buy_item'] } } });
    expect((await onTheWire().ask(buy(1, {}, { task: {} }))).error.message).toContain('tools.blocked');
  });
});

describe('a server that', () => {
  test('cannot start is named, and the proxy exits', async () => {
    const { ask, exited } = onTheWire(['--', inUserHome('absent')]);
    expect((await ask(rpc(0, 'initialize'))).error.message).toMatch(/could not be started: .*absent` was not found/);
    expect(await exited).toBe(1);
  });

  test('crashes in a purchase gives its exit code and an inert log, and the money stays counted', async () => {
    const { ask, exited, log } = onTheWire();
    const crash = { name: 'buy_item', arguments: { amount: 5, do: { log: 'boom\x1b[2J', exit: 7 } } };
    expect((await ask(rpc(1, 'tools/call', crash))).error.message).toContain('"puppet" exited with code 7');
    expect([await exited, cliJson('spending').used, logEntries().at(-1).verdict]).toEqual([1, 5, 'partial']);
    expect(log()).toContain('boom\\u{1b}[2J');
  });

  test('exits when probed for the newer protocol is started again for the older', async () => {
    const { ask } = onTheWire();
    expect(await ask(rpc(0, 'server/discover'))).toHaveProperty('error');
    expect(await ask(rpc(1, 'initialize'))).toHaveProperty('result');
  });

  test('never answers is timed out, with what it printed', async () => {
    const { ask } = onTheWire(['--timeout', '1', '--', 'sh', '-c', 'read line; echo Usage: serve; cat >/dev/null']);
    expect((await ask(rpc(0, 'initialize'))).error.message).toMatch(
      /Usage: serve.*did not answer initialize within 1 s/,
    );
  });

  test('is silent is not timed out on a listen, or while it waits for the person', async () => {
    const { ask, send, next } = onTheWire(['--timeout', '2', '--', ...PUPPET]);
    send(rpc(1, 'subscriptions/listen', { do: {} }));
    expect(await ask(rpc(2, 'ping', { do: {} }))).toMatchObject({ id: 2, error: {} });
    await eventually(() => expect(received().at(-1)).toContain('notifications/cancelled'));
    expect((await ask(order(3, { print: [rpc(0, 'elicitation/create')] }))).method).toBe('elicitation/create');
    await new Promise((resolve) => setTimeout(resolve, 2500));
    send(answer(0, { action: 'decline' }));
    send(rpc(undefined, 'notifications/go', { do: { print: [answer(3, { content: [] })] } }));
    expect(await next()).toBe(answer(3, { content: [] }));
  });

  test('prints rubbish without end is stopped', async () => {
    const { ask, exited } = onTheWire(['--', 'yes']);
    expect([(await ask(rpc(0, 'initialize'))).error.message, await exited]).toEqual([
      expect.stringContaining('not JSON-RPC ("y")'),
      1,
    ]);
  });

  test('reports progress is given more time', async () => {
    const { ask, send, next } = onTheWire(['--timeout', '3', '--', ...PUPPET]);
    const print = (line) => rpc(undefined, 'notifications/go', { do: { print: [line] } });
    send(rpc(1, 'ping', { do: {}, _meta: { progressToken: 'p' } }));
    for (let progress = 0; progress < 8; progress++) {
      expect(
        await ask(print(rpc(undefined, 'notifications/progress', { progressToken: 'p', progress }))),
      ).toHaveProperty('method');
      await new Promise((resolve) => setTimeout(resolve, 500));
    }
    send(print(answer(1, {})));
    expect(await next()).toBe(answer(1, {}));
  });

  test('logs to stdout still works, but a broken answer is an error', async () => {
    const { ask, log } = onTheWire();
    expect(await ask(order(1, { print: ['Listening…', answer(1, { content: [] })] }))).toHaveProperty('result');
    expect((await ask(order(2, { print: [answer(2, {}).slice(0, -3)] }))).error.message).toContain('not JSON-RPC');
    await eventually(() => expect(log()).toContain('Listening…'));
  });
});

test.for(['the end of input', 'SIGTERM', 'SIGINT', 'SIGHUP', 'SIGKILL', "the server's crash"])(
  'no process outlives %s, even one that ignores SIGTERM',
  async (end) => {
    const { ask, send, child } = onTheWire(['--', ...PUPPET, '--stubborn']);
    await ask(rpc(1, 'ping'));
    const pids = JSON.parse(readFileSync(inUserHome('pids.json'), 'utf8'));
    const alive = () => pids.filter((pid) => /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid]).stdout));
    expect(alive()).toEqual(pids);
    if (end.startsWith('SIG')) child.kill(end);
    else if (end.endsWith('crash')) send(rpc(2, 'ping', { do: { exit: 1 } }));
    else child.stdin.end();
    await eventually(() => expect(alive()).toEqual([]));
  },
);

test.for([
  [[]],
  [['--url', 'http://127.0.0.1/', '--', 'true']],
  [['--url', 'file:///server']],
  [['--header', 'A: b', '--', 'true']],
  [['--timeout', '0', '--', 'true']],
])('%j is a usage error', ([args]) => {
  expect(cli(['proxy', ...args])).toMatchObject({ status: 2, stdout: '' });
});

test.for([
  ['npx -y @modelcontextprotocol/server-filesystem@1.2.0 /notes', 'server-filesystem'],
  ['/opt/node22/bin/node /srv/mail/dist/index.js', 'mail'],
  ['docker run -i --rm -e TOKEN registry.example/github-mcp:2', 'github-mcp'],
  ['uvx mcp-server-git', 'mcp-server-git'],
  ['node index.js', 'server'],
])('`%s` is named %s', ([command, name]) => {
  expect(nameOfCommand(command.split(' '))).toBe(name);
});
