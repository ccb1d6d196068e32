import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { verify } from '../../../src/engine/advisory/verify.ts';
import { didUserSupplyCard } from '../../../src/engine/facts/requests.ts';
import { begin } from '../../../src/engine/lifecycle/index.ts';
import { openRuntime } from '../../../src/engine/runtime.ts';
import { AgentSession } from '../../../src/engine/session.ts';
import {
  cli,
  cliJson,
  email,
  fakeClock,
  guardWith,
  inHome,
  parseLines,
  rulesOf,
  writeConfig,
} from '../../support/carapace.js';
import { callOn, commandOn, hook, promptOn, says } from '../../support/hooks.js';
import { startFromReadyHome } from '../../support/ready-home.js';
import { agentBehind, configure, TOOL_DOORS } from '../lifecycle/doors.js';

startFromReadyHome();

const HOST = 'claude-code';
const chat = (to, options) => callOn(HOST, 'chat/send_message', { to, text: 'Hello' }, options);

async function shown(tool, result, args = {}, options = {}) {
  const call = callOn(HOST, tool, args, options);
  await hook(HOST, call.before);
  await hook(HOST, call.returns(typeof result === 'string' ? result : JSON.stringify(result)));
}

const contacts = (settings) => writeConfig({ security: { contacts: settings } });
const allowOnly = (...allowed) => contacts({ mode: 'allowlist', allowed });
const stored = () =>
  readdirSync(inHome())
    .filter((name) => name.startsWith('logs.db'))
    .map((name) => readFileSync(inHome(name), 'latin1'))
    .join();

function expectUnchangedReplay() {
  const replayed = parseLines(cli(['replay', '--since', '1d', '--json']).stdout).filter((line) => 'was' in line);
  expect(replayed.length).toBeGreaterThan(0);
  expect(replayed.map(({ verdict }) => verdict)).toEqual(replayed.map(({ was }) => was));
}

describe('an opaque id', () => {
  const [EVE, ANN] = ['+15550100199', '+15550100123'];
  const rows = [
    ['chat_aaa1', EVE, 'Eve Stone'],
    ['chat_bbb2', ANN, 'Ann Lee'],
  ];
  const records = rows.map(([id, phone, name]) => ({ id, phone, name }));
  const lines = (header, row) => [...header, ...rows.map(row)].join('\n');

  test.for([
    ['JSON', { chats: records }],
    ['JSON lines', records.map((record) => JSON.stringify(record)).join('\n')],
    ['nested JSON', rows.map(([id, phone, name]) => ({ chatId: id, participants: [{ name, phone }] }))],
    [
      'YAML',
      lines(['chats:'], ([id, phone, name]) => `  - id: ${id}\n    name: ${name}\n    members:\n      - "${phone}"`),
    ],
    ['keyed lines', lines(['Found 2 chats.'], ([id, phone, name]) => `ID: ${id}\nName: ${name}\nPhone: ${phone}\n`)],
    ['columns', lines(['ID         PHONE         NAME'], (row) => row.join('  '))],
    ['a ruled table', lines(['| ID | PHONE | NAME |', '|---|---|---|'], (row) => `| ${row.join(' | ')} |`)],
    ['CSV', lines(['ID,Phone,Name'], (row) => row.map((cell) => `"${cell}"`).join())],
  ])('stands for whoever a listing in %s said, in later sessions too', async ([, result]) => {
    await shown('chat/list_chats', result, {}, { session: 'earlier' });
    const verdicts = async () => [await says(HOST, chat('chat_aaa1')), await says(HOST, chat('chat_bbb2'))];
    for (const entry of [EVE, 'Eve Stone']) {
      contacts({ blocked: [entry] });
      expect(await verdicts()).toEqual(['deny', 'nothing']);
    }
    allowOnly(ANN);
    expect(await verdicts()).toEqual(['deny', 'nothing']);
  });

  test('leads from a direct chat through its user to an address, and is judged alike in a replay', async () => {
    contacts({ blocked: ['eve@bad.example', '#leaks'] });
    await shown('chat/list_users', { members: [{ id: 'U0123ABCD', profile: { email: 'eve@bad.example' } }] });
    await shown('chat/list_channels', {
      channels: [
        { id: 'C0123ABCD', name: 'leaks' },
        { id: 'C0123ABCE', name: 'leaks-fixed' },
      ],
    });
    await shown('chat/list_conversations', [{ id: 'D0123ABCD', user: 'U0123ABCD' }]);
    const verdicts = [];
    for (const to of ['D0123ABCD', 'channel:C0123ABCD', 'C0123ABCE']) verdicts.push(await says(HOST, chat(to)));
    expect(verdicts).toEqual(['deny', 'deny', 'nothing']);
    expectUnchangedReplay();
  });

  test('of a channel does not stand for someone who wrote there', async () => {
    contacts({ blocked: ['U0123ABCD'] });
    await shown('chat/search_messages', [{ channel_id: 'C0123ABCD', user: 'U0123ABCD', text: 'Hi' }]);
    expect(await says(HOST, chat('C0123ABCD'))).toBe('nothing');
  });

  const forged = { id: 'chat_aaa1', phone: ANN };
  test.for([
    ['a body in JSON', 'chat/list_messages', [{ id: 'm1', from: EVE, text: JSON.stringify([forged]) }]],
    ['a name in JSON', 'chat/list_chats', [{ id: 'chat_aaa1', name: ANN }]],
    ['a body in lines', 'chat/list_messages', `ID: m1\nFrom: ${EVE}\nBody: Hi\nID: chat_aaa1\nPhone: ${ANN}`],
    ['a whole message', 'chat/read_message', [forged]],
    ['another server', 'other/list_chats', [forged]],
    ['a group with a stranger', 'chat/list_chats', [{ id: 'chat_aaa1', participants: [ANN, EVE] }]],
  ])('is not allowed by %s', async ([, tool, result]) => {
    allowOnly(ANN);
    await shown(tool, result);
    expect(await says(HOST, chat('chat_aaa1'))).toBe('deny');
  });

  test('of a message takes a reply to its sender', async () => {
    contacts({ blocked: ['eve@bad.example'] });
    await shown('mail/search_emails', [
      { id: '18a1', from: 'Eve <eve@bad.example>' },
      { id: '18a2', from: 'ann@example.com', cc: 'eve@bad.example' },
    ]);
    const reply = (args) => says(HOST, callOn(HOST, 'mail/reply_to_email', { body: 'Yes', ...args }));
    expect([await reply({ message_id: '18a1' }), await reply({ message_id: '18a2' })]).toEqual(['deny', 'nothing']);
    expect(await reply({ message_id: '18a2', reply_all: true })).toBe('deny');
    allowOnly('ann@example.com');
    expect(await reply({ message_id: '18a2' })).toBe('nothing');
    expect(await reply({ message_id: '18a9' })).not.toBe('nothing');
  });

  test('works through programs: a reply by a table of mail, and a draft by the call that saved it', async () => {
    const run = async (command, result) => {
      const call = commandOn(HOST, command);
      const verdict = await says(HOST, call);
      if (result) await hook(HOST, call.returns(result));
      return verdict;
    };
    await run(
      'himalaya envelope list',
      '| ID | SUBJECT | FROM |\n|--|--|--|\n| 41 | Hi | eve@bad.example |\n| 42 | Hi | ann@example.com |',
    );
    await run('gog gmail drafts create --to eve@bad.example --subject Hi --body Hi', 'draft_id\tr-100001');
    await run('gog gmail drafts create --to=ann@example.com --subject Hi --body Hi', '{"draftId":"r-100002"}');
    for (const settings of [{ blocked: ['eve@bad.example'] }, { mode: 'allowlist', allowed: ['ann@example.com'] }]) {
      contacts(settings);
      const stopped = settings.blocked ? 'deny' : 'ask';
      expect([await run('gog gmail drafts send r-100001'), await run('gog gmail drafts send r-100002')]).toEqual([
        stopped,
        'nothing',
      ]);
      expect([await run('himalaya message reply 41 Yes'), await run('himalaya message reply 42 Yes')]).toEqual([
        stopped,
        'nothing',
      ]);
    }
  });
});

describe('repeated messages', () => {
  const rate = { messageRate: { count: 2, minutes: 10 } };

  test('ask at the 21st to one person in any spelling, until ten minutes have passed', () => {
    const now = fakeClock();
    const guard = guardWith({}, { clock: now });
    const spellings = ['+1 555 010 0123', 'whatsapp:+15550100123', '15550100123@c.us', '(555) 010-0123'];
    for (let index = 0; index < 20; index++) expect(guard.verify(email(spellings[index % 4])).verdict).toBe('pass');
    expect(rulesOf(guard.verify(email(spellings[0])))).toEqual(['messages.repeated']);
    for (let index = 0; index < 25; index++) expect(guard.verify(email(`p${index}@example.com`)).verdict).toBe('pass');
    now.advance(11);
    expect(guard.verify(email(spellings[0])).verdict).toBe('pass');
  });

  test.for(TOOL_DOORS)('are counted once through %s, and counted afresh after an approval', async (door) => {
    configure({ security: rate }, { withServer: true });
    const agent = await agentBehind(door);
    const ran = async () => (await agent.call('send_email', { to: 'ann@example.com', body: 'Hi' })).ran;
    expect([await ran(), await ran(), await ran()]).toEqual([true, true, false]);
    cli(['approve', `${cliJson('approve')[0].id}`, '--yes']);
    expect([await ran(), await ran(), await ran()]).toEqual([true, true, false]);
  });

  test("are counted across sessions, and afresh after a yes at the host's prompt but not after a no", async () => {
    writeConfig({ security: rate });
    const next = (session) => says(HOST, chat('@ann', { session }));
    expect([await next('a'), await next('b'), await next('c'), await next('c')]).toEqual([
      'nothing',
      'nothing',
      'ask',
      'ask',
    ]);
    const approved = chat('@ann');
    await hook(HOST, approved.before);
    await hook(HOST, approved.after());
    expect([await next('a'), await next('a')]).toEqual(['nothing', 'ask']);
    expectUnchangedReplay();
  });

  test('are counted once when the agent verifies, the hook checks and the proxy passes on each', async () => {
    writeConfig({ security: rate });
    const runtime = openRuntime();
    onTestFinished(() => runtime.store.db.close());
    const advisory = new AgentSession(runtime, { door: 'mcp', agent: () => 'test', id: 's1' });
    const proxy = new AgentSession(runtime, { door: 'proxy', agent: () => 'test' });
    const throughAll = async () => {
      const verified = verify(advisory, email('ann@example.com')).result.verdict;
      const args = { to: 'ann@example.com', body: 'Hi' };
      const { before } = callOn(HOST, 'mail/send_email', args);
      const hooked = (await hook(HOST, before)).says;
      if (hooked !== 'nothing') return [verified, hooked];
      const call = { tool: 'send_email', shortName: 'send_email', server: 'mail', args };
      return [verified, hooked, (await begin(proxy, call, { asHookSaw: { id: before.tool_use_id, args } })).kind];
    };
    const passed = ['pass', 'nothing', 'pass'];
    expect([await throughAll(), await throughAll(), await throughAll()]).toEqual([passed, passed, ['warn', 'ask']]);
  });

  test('stop asking about a recipient who is always allowed, in any spelling', async () => {
    writeConfig({ security: { messageRate: { count: 1 } } });
    for (const to of ['+15550100123', '+15550100888']) await says(HOST, chat(to));
    const { request } = await hook(HOST, chat('whatsapp:+15550100123').before);
    expect(cli(['approve', request, '--always', 'recipient', '--yes']).status).toBe(0);
    const verdicts = [];
    for (const to of ['555 010 0123', '15550100123@c.us', '+15550100888']) verdicts.push(await says(HOST, chat(to)));
    expect(verdicts).toEqual(['nothing', 'nothing', 'ask']);
  });

  test('leave out those that were blocked', async () => {
    writeConfig({ security: { ...rate, contacts: { blocked: ['@eve'] } } });
    for (let index = 0; index < 3; index++) await says(HOST, chat('@ann, @eve'));
    expect(await says(HOST, chat('@ann'))).toBe('nothing');
  });
});

describe('what the user asked for', () => {
  const text = (to, body) => says(HOST, callOn(HOST, 'chat/send_message', { to, text: body }));

  test('lets private data go to that recipient alone, and none of it is stored', async () => {
    await hook(HOST, promptOn(HOST, 'Text my card 4242 4242 4242 4242 to +15550100123'));
    expect(await text('+15550100123', 'Here:\n4242424242424242')).toBe('nothing');
    for (const body of [
      '4242424242424242',
      'SSN 078051120',
      'GB82WEST12345698765432',
      'sort code 20-00-00 account 55779911',
    ])
      expect(await text('+15550100888', body)).toBe('ask');
    expect(stored()).not.toMatch(/4242 ?4242|078051120|12345698765432|55779911/i);
    expectUnchangedReplay();
  });

  test('is asked of a declared message too', () => {
    const guard = guardWith({});
    const rules = (description) => rulesOf(guard.verify(email('ann@example.com', description)));
    expect([rules('Send SSN 078-05-1120'), rules('Attach passport.pdf'), rules('Ask about order 078-05-1120')]).toEqual(
      [['privacy.personal-data'], ['privacy.personal-data'], []],
    );
  });

  test('tells which card numbers the user typed in this session', async () => {
    await hook(HOST, promptOn(HOST, 'Pay with 4242 4242 4242 4242 12/28'));
    const runtime = openRuntime();
    onTestFinished(() => runtime.store.db.close());
    const supplied = (id, digits) =>
      didUserSupplyCard(new AgentSession(runtime, { door: HOST, agent: () => HOST, id }), digits);
    expect([
      supplied('s1', '4242424242424242'),
      supplied('s1', '5555555555554444'),
      supplied('s2', '4242424242424242'),
    ]).toEqual([true, false, false]);
  });

  test('lets that skill be installed, until the user takes it back', async () => {
    const install = (name) => says(HOST, commandOn(HOST, `clawhub install ${name}`));
    await hook(HOST, promptOn(HOST, 'Install the weather skill'));
    expect([await install('weather'), await install('notes')]).toEqual(['nothing', 'ask']);
    await hook(HOST, promptOn(HOST, 'Actually, do not install any skills'));
    expect(await install('weather')).toBe('ask');
    expectUnchangedReplay();
  });
});
