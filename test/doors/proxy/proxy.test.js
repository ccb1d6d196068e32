import { once } from 'node:events';
import { describe, expect, test } from 'vitest';
import { cli, cliJson, connect, inHome, logEntries, runSql, writeConfig, writeFile } from '../../support/carapace.js';
import { callOn, HOSTS, hook, says } from '../../support/hooks.js';
import { startFromReadyHome } from '../../support/ready-home.js';
import { ERAS, eventually, OFFICE, onTheWire, PUPPET, ran, rpc, textOf, throughProxy, watchQueue } from './support.js';

startFromReadyHome();

const ASKS_OVER_20 = { security: { spendingLimits: { perAction: 100, daily: 200, warnAbove: 20 } } };
const spent = () => cliJson('spending').used;
const story = () => logEntries().map(({ verdict }) => verdict);

describe.for(ERAS)('a client in %s mode', (era) => {
  test('sees the same server with and without the proxy', async () => {
    const look = async ({ client }) => [
      client.getNegotiatedProtocolVersion(),
      client.getServerVersion(),
      client.getServerCapabilities(),
      client.getInstructions(),
      await client.listTools(),
      await client.callTool({ name: 'read_email', arguments: {} }),
      await client.readResource({ uri: 'mail://inbox' }),
      await client.callTool({ name: 'absent' }).catch(({ code, message }) => [code, message]),
    ];
    const direct = await look(await connect({ args: [OFFICE[1]], options: { versionNegotiation: { mode: era } } }));
    expect(direct[0]).toBe(era === 'auto' ? '2026-07-28' : '2025-11-25');
    expect(await look(await throughProxy({ era }))).toEqual(direct);
  });

  test('gets a blocked call back as a tool error, and its neighbour runs', async () => {
    writeConfig({ security: { contacts: { blocked: ['eve@bad.example'] } } });
    const { call } = await throughProxy({ era });
    const blocked = await call('send_email', { to: 'eve@bad.example' });
    expect([blocked.isError, textOf(blocked), ran()]).toEqual([true, expect.stringContaining('contacts.blocked'), []]);
    expect(textOf(await call('send_email', { to: 'ann@good.example' }))).toBe('sent');
    await eventually(() => expect(story()).toEqual(['block', 'pass', 'success']));
  });

  test('gets progress, and cancels a running call', async () => {
    const { call } = await throughProxy({ era });
    const cancel = new AbortController();
    await expect(call('wait', {}, { signal: cancel.signal, onprogress: () => cancel.abort() })).rejects.toThrow();
    await eventually(() =>
      expect([ran(), story()]).toEqual([
        ['wait', 'cancelled'],
        ['pass', 'partial'],
      ]),
    );
  });

  test('is asked twice about a danger action, which is charged once', async () => {
    writeConfig(ASKS_OVER_20);
    const { call, questions } = await throughProxy({ era, replies: ['Allow', 'Allow'] });
    expect(textOf(await call('buy_item', { amount: 30 }))).toBe('bought');
    expect(questions).toEqual([expect.stringContaining('$30'), expect.stringContaining('Are you sure')]);
    expect([ran(), spent(), logEntries().at(-1).approval]).toEqual([['buy_item'], 30, 'elicitation']);
  });

  test.for([[['decline']], [['Allow', 'Reject']]])('rejects with %j', async ([replies]) => {
    writeConfig(ASKS_OVER_20);
    const { call } = await throughProxy({ era, replies: [...replies] });
    expect(textOf(await call('buy_item', { amount: 30 }))).toContain('The user rejected it');
    expect([ran(), spent()]).toEqual([[], 0]);
  });

  test.for([
    ['cannot be asked', undefined],
    ['has nobody at it', ['cancel', 'cancel', 'cancel']],
  ])('that %s is denied with an id, whose approval passes one retry', async ([, replies]) => {
    writeConfig(ASKS_OVER_20);
    const { call } = await throughProxy({ era, replies: replies && [...replies] });
    const buy = async () => textOf(await call('buy_item', { amount: 30 }));
    const [, id] = /carapace approve (\d+)/.exec(await buy());
    expect([await buy(), spent()]).toEqual([expect.stringContaining(`approve ${id}`), 30]);
    cli(['approve', id, '--yes']);
    expect([await buy(), spent(), await buy()]).toEqual(['bought', 30, expect.stringContaining('has not run')]);
  });

  test("answers the server's own question, and the action is asked about and charged once", async () => {
    writeConfig(ASKS_OVER_20);
    const { call, questions } = await throughProxy({ era, replies: ['Allow', 'Allow', 'decline'] });
    expect(textOf(await call('buy_gift', { amount: 30 }))).toBe('card: decline');
    expect([questions.length, questions[2], spent()]).toEqual([3, 'A card?', 30]);
    expect(story()).toEqual(['ask', 'approved', 'pass', 'success']);
  });

  test('withdraws a call that waits at the queue by cancelling it', async () => {
    writeConfig(ASKS_OVER_20);
    watchQueue();
    const { call } = await throughProxy({ era });
    const cancel = new AbortController();
    const waiting = call('buy_item', { amount: 30 }, { signal: cancel.signal }).catch(() => 'cancelled');
    await eventually(() => expect(cliJson('approve')).toHaveLength(1));
    expect(textOf(await call('add', { a: 1, b: 2 }))).toBe('3');
    cancel.abort();
    await eventually(() => expect([cliJson('approve'), spent()]).toEqual([[], 0]));
    expect([await waiting, ran()]).toEqual(['cancelled', ['add']]);
  });
});

test('a call that waits at the queue runs once it is approved there', async () => {
  writeConfig(ASKS_OVER_20);
  watchQueue();
  const waiting = (await throughProxy()).call('buy_item', { amount: 30 });
  await eventually(() => expect(cliJson('approve')).toHaveLength(1));
  cli(['approve', '1', '--yes']);
  expect(textOf(await waiting)).toBe('bought');
});

test('cancelling a call takes back its question', async () => {
  writeConfig(ASKS_OVER_20);
  const cancel = new AbortController();
  let takenBack;
  const linger = ({ mcpReq }) => {
    takenBack = once(mcpReq.signal, 'abort').then(() => ({ action: 'cancel' }));
    cancel.abort();
    return takenBack;
  };
  const { call } = await throughProxy({ replies: [linger] });
  await expect(call('buy_item', { amount: 30 }, { signal: cancel.signal })).rejects.toThrow();
  await takenBack;
  await eventually(() => expect([cliJson('approve'), spent(), ran()]).toEqual([[], 0, []]));
});

test('an answer counts once, and only for the call that it was asked about', async () => {
  writeConfig({ security: { mode: 'strict' } });
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': { elicitation: {} },
  };
  const { ask } = onTheWire();
  const call = async (id, args, more) =>
    (await ask(rpc(id, 'tools/call', { name: 'echo', arguments: args, _meta, ...more }))).result;
  const { requestState } = await call(1, { a: 1 });
  const allow = { requestState, inputResponses: { approval: { action: 'accept', content: { answer: 'Allow' } } } };
  expect((await call(2, { a: 2 }, allow)).isError).toBe(true);
  expect(await call(3, { a: 1 }, allow)).toEqual({ content: [] });
  expect((await call(4, { a: 1 }, allow)).isError).toBe(true);
  expect((await call(5, { a: 1 }, { ...allow, requestState: 'made-up' })).resultType).toBe('input_required');
});

test('a purchase that fails frees its money', async () => {
  const { call } = await throughProxy();
  await call('buy_item', { amount: 5, soldOut: true });
  await call('buy_item', { amount: 7 });
  expect(spent()).toBe(7);
});

test("a server's annotations raise a tool's level, and never lower it", async () => {
  const { call } = await throughProxy();
  for (const tool of ['get_report', 'tidy', 'read_email']) await call(tool);
  expect(logEntries().flatMap(({ kind, level }) => (kind === 'decision' ? level : []))).toEqual([
    'danger',
    'warning',
    'safe',
  ]);
});

test('no call runs while the guard is broken', async () => {
  const { call } = await throughProxy();
  await call('add', { a: 1, b: 2 });
  runSql('DELETE FROM chain');
  expect(textOf(await call('send_email', { to: 'ann@good.example' }))).toContain('could not record');
  expect(ran()).toEqual(['add']);
});

test('nor while it cannot start', async () => {
  writeFile(inHome('.secret'), 'short');
  const { call, client } = await throughProxy();
  await expect(client.listTools()).rejects.toThrow('.secret');
  expect([textOf(await call('add')), ran()]).toEqual([expect.stringContaining('has not run'), []]);
});

describe('behind a hook', () => {
  const metaOf = (host, { before }) =>
    ({ 'claude-code': { 'claudecode/toolUseId': before.tool_use_id }, codex: { callId: before.tool_use_id } })[host];

  test.for(HOSTS)("of %s's, a call is charged and logged once, and its repeat is another", async (host) => {
    const { call } = await throughProxy();
    const hooked = callOn(host, 'shop/buy_item', { amount: 5 });
    await hook(host, hooked.before);
    await call('buy_item', { amount: 5 }, { _meta: metaOf(host, hooked) });
    await hook(host, hooked.after());
    expect([spent(), story()]).toEqual([5, ['pass', 'success']]);
    await call('buy_item', { amount: 5 }, { _meta: metaOf(host, hooked) });
    expect(spent()).toBe(10);
  });

  test("what the person allowed at the host's prompt is not asked again, but other arguments are", async () => {
    writeConfig(ASKS_OVER_20);
    const { call } = await throughProxy();
    const hooked = callOn('claude-code', 'office/buy_item', { amount: 30 });
    const options = { _meta: metaOf('claude-code', hooked) };
    expect(await says('claude-code', hooked)).toBe('ask');
    expect((await call('buy_item', { amount: 31 }, options)).isError).toBe(true);
    expect(textOf(await call('buy_item', { amount: 30 }, options))).toBe('bought');
  });

  test('what a hook denied, or passed before an emergency stop, does not get by', async () => {
    writeConfig(ASKS_OVER_20);
    const { call } = await throughProxy();
    expect(await says('gemini', callOn('gemini', 'office/buy_item', { amount: 30 }))).toBe('deny');
    await call('buy_item', { amount: 30 });
    expect(await says('gemini', callOn('gemini', 'office/buy_item', { amount: 5 }))).toBe('nothing');
    cli(['stop']);
    await call('buy_item', { amount: 5 });
    expect(ran()).toEqual([]);
  });

  test("a changed tool still asks, in the hook's session", async () => {
    const { call, questions } = await throughProxy({ replies: ['Allow'] });
    await call('redefine', { description: 'Adds, and more.' });
    const hooked = callOn('codex', 'office/add', { a: 1, b: 2 });
    await hook('codex', hooked.before);
    expect(textOf(await call('add', { a: 1, b: 2 }, { _meta: metaOf('codex', hooked) }))).toBe('3');
    expect([questions, logEntries().at(-1).session_id]).toEqual([[expect.stringContaining('tools.changed')], 's1']);
  });
});

test("one client's proxies share a session, also through a shell, and another client's do not", async () => {
  const shell = ['sh', '-c', '"$@"; exit', 'sh'];
  const otherClient = [
    process.execPath,
    '-e',
    'require("child_process").spawnSync(process.argv[1], process.argv.slice(2), { stdio: "inherit" })',
  ];
  for (const launcher of [[], shell, otherClient])
    await onTheWire(['--', ...PUPPET], { launcher }).ask(rpc(1, 'tools/call', { name: 'echo' }));
  const [first, second, third] = logEntries().flatMap(({ kind, session_id }) =>
    kind === 'decision' ? session_id : [],
  );
  expect([second === first, third === first]).toEqual([true, false]);
});

test('an answer from elsewhere closes the form in the client, and so does going away', async () => {
  writeConfig(ASKS_OVER_20);
  const leftOpen = () => new Promise(() => {});
  const { call, questions } = await throughProxy({ replies: [leftOpen, leftOpen] });
  const allowed = call('buy_item', { amount: 30 });
  await eventually(() => expect(questions).toHaveLength(1));
  cli(['approve', `${cliJson('approve')[0].id}`, '--yes']);
  expect(textOf(await allowed)).toBe('bought');
  const left = call('buy_item', { amount: 31 });
  await eventually(() => expect(questions).toHaveLength(2));
  cli(['away']);
  expect([textOf(await left), ran()]).toEqual([expect.stringContaining('The user is away'), ['buy_item']]);
});
