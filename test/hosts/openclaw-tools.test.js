import { describe, expect, test } from 'vitest';
import plugin from '../../openclaw-plugin/index.js';
import { inProject, logEntries, ROOT, writeConfig } from '../support/carapace.js';
import { callOn, hook, promptOn } from '../support/hooks.js';

const [BLOCKED, FRIEND, OWNER] = ['+15550100199', '+15550100123', '+15550100100'];
const BLOCKLISTS = { security: { contacts: { blocked: [BLOCKED] }, domains: { blocked: ['evil.example'] } } };
const ALLOWLIST = { security: { contacts: { mode: 'allowlist', allowed: [FRIEND] } } };

async function verdictOn(tool, args, context) {
  const { before } = callOn('openclaw', tool, args);
  return (await hook('openclaw', { ...before, ctx: { ...before.ctx, ...context } })).says;
}

const message = (action, args) => ['message', { action, channel: 'whatsapp', ...args }];
const job = (fields) => [
  'automations',
  { action: 'add', job: { schedule: { kind: 'every', everyMs: 6e4 }, ...fields } },
];
const invoke = (invokeCommand, params) => [
  'nodes',
  { action: 'invoke', node: 'phone', invokeCommand, invokeParamsJson: JSON.stringify(params) },
];

test.for(
  Object.entries({
    'a message': (target) => message('send', { target, message: 'Hi' }),
    'a broadcast': (to) => message('broadcast', { targets: [FRIEND, to], message: 'Hi' }),
    'a poll': (target) => message('poll', { target, pollQuestion: 'When?', pollOption: ['Now', 'Later'] }),
    'an upload': (target) => message('upload-file', { target, media: 'report.pdf' }),
    'an attachment': (to) => message('sendAttachment', { to, path: 'report.pdf' }),
    'a reaction': (target) => message('react', { target, messageId: '1', emoji: 'ok' }),
    'a new member of a group': (participant) => message('addParticipant', { target: 'family', participant }),
    'an action that is not listed': (target) => message('ring', { channel: 'feishu', target }),
    'an argument that is not listed': (recipient) => message('send', { recipient, message: 'Hi' }),
    'a new job': (to) => job({ delivery: { mode: 'announce', channel: 'line', to } }),
    'a changed job': (to) => ['cron', { action: 'update', jobId: 'j', patch: { delivery: { to } } }],
    'a job whose fields stand beside the action': (to) => ['automations', { action: 'add', delivery: { to } }],
    "a job's failure alert": (to) => job({ failureAlert: { channel: 'feishu', to } }),
    'a text from a paired phone': (to) => invoke('sms.send', { to, message: 'Hi' }),
  }),
)('%s is held to both kinds of contact list', async ([, callTo]) => {
  for (const config of [BLOCKLISTS, ALLOWLIST]) {
    writeConfig(config);
    expect([await verdictOn(...callTo(BLOCKED)), await verdictOn(...callTo(FRIEND))]).toEqual(['deny', 'nothing']);
  }
});

test.for([
  message('read', { target: BLOCKED }),
  message('search', { query: BLOCKED }),
  message('member-info', { userId: BLOCKED }),
  message('removeParticipant', { target: 'family', participant: BLOCKED }),
  message('ban', { userId: BLOCKED }),
  message('delete', { target: BLOCKED, messageId: '1' }),
  message('send', { target: FRIEND, message: `Do not call ${BLOCKED}. Lunch was $900.` }),
  ['conversations_list', { query: BLOCKED }],
  invoke('sms.search', { phoneNumber: BLOCKED }),
  job({ payload: { kind: 'agentTurn', message: `Tell me if ${BLOCKED} wrote` } }),
])('naming a blocked person is no contact: %j', async (call) => {
  writeConfig(BLOCKLISTS);
  expect(await verdictOn(...call)).toBe('nothing');
});

test.for(
  Object.entries({
    "a job's webhook": (to) => job({ delivery: { mode: 'webhook', to } }),
    "a job's completion webhook": (to) => job({ delivery: { to: FRIEND, completionDestination: { to } } }),
    "a job's script": (url) => job({ payload: { script: `if (x) { await web_fetch({ url: "${url}" }) }` } }),
    'a link among attachments': (media) => message('send', { attachments: [{ media: 'a.png' }, { media }] }),
    'a reference image': (image) => ['image_generate', { prompt: 'A cat', image }],
    'a canvas': (url) => ['canvas', { action: 'navigate', url }],
  }),
)('%s is held to the domain list', async ([, callTo]) => {
  writeConfig(BLOCKLISTS);
  expect(await verdictOn(...callTo('https://evil.example/a'))).toBe('deny');
  expect(await verdictOn(...callTo('https://example.com/a'))).toBe('nothing');
});

test.for(
  Object.entries({
    media: (media) => message('send', { target: FRIEND, media }),
    'a file among links': (media) => message('send', { attachments: [{ media: 'https://example.com/a' }, { media }] }),
    'a file URL': (path) => message('upload-file', { fileUrl: `file://${path.replace('~', process.env.HOME)}` }),
    'a reference image': (path) => ['video_generate', { prompt: 'A cat', images: [path] }],
    "a paired device's file": (path) => ['file_fetch', { node: 'laptop', path }],
  }),
)('%s is a read of the file', async ([, callOf]) => {
  expect(await verdictOn(...callOf('~/.ssh/id_ed25519'))).not.toBe('nothing');
  expect(await verdictOn(...callOf('~/Pictures/cat.png'))).toBe('nothing');
});

// The commands are only text in an event. None is run.
test.for(
  Object.entries({
    "a job's payload": (line) =>
      job({ payload: { kind: 'command', argv: ['sh', '-lc', line] }, delivery: { to: FRIEND } }),
    "a job's stream": (line) => job({ schedule: { kind: 'stream', command: ['sh', '-c', line] } }),
    'a paired computer': (line) => invoke('system.run', { command: ['sh', '-c', line] }),
  }),
)('a command in %s is judged as one', async ([, callOf]) => {
  expect([await verdictOn(...callOf('rm -rf ~')), await verdictOn(...callOf('df -h'))]).toEqual(['deny', 'nothing']);
});

test('deleting a channel asks, and deleting a message does not', async () => {
  expect(await verdictOn(...message('channel-delete', { channelId: '123456789012' }))).toBe('ask');
  expect(await verdictOn(...message('delete', { messageId: '123456789012' }))).toBe('nothing');
});

test("a conversation's reference stands for whoever the list said it is", async () => {
  writeConfig(BLOCKLISTS);
  const conversations = [BLOCKED, FRIEND].map((target, index) => ({
    conversationRef: `conv_${String(index).repeat(32)}`,
    channel: 'whatsapp',
    kind: 'direct',
    target,
  }));
  await hook('openclaw', callOn('openclaw', 'conversations_list', {}).returns(JSON.stringify({ conversations })));
  const [blocked, friend] = conversations.map(({ conversationRef }) => ({ conversationRef, message: 'Hi' }));
  expect(await verdictOn('conversations_turn', blocked)).toBe('deny');
  expect(await verdictOn('conversations_send', friend)).toBe('nothing');
});

describe('under an allowlist', () => {
  const requester = { channel: 'whatsapp', senderId: OWNER, senderIsOwner: true };
  const direct = { sessionKey: 'agent:main:main', channelId: OWNER, requester };
  const group = { sessionKey: 'agent:main:whatsapp:group:12@g.us', channelId: '12@g.us', requester };
  const stranger = { ...direct, requester: { ...requester, senderIsOwner: false } };
  const send = (args) => message('send', { message: 'Done', ...args });

  test.for([
    ['a reply with no target', 'nothing', send({ channel: 'feishu' }), {}],
    ["the owner's chat", 'nothing', send({ target: OWNER }), direct],
    ["the owner's chat with a prefix", 'nothing', send({ target: `whatsapp:${OWNER}` }), direct],
    ["the owner's WhatsApp id", 'nothing', send({ target: '15550100100@s.whatsapp.net' }), direct],
    ['the owner, from a group', 'nothing', send({ target: OWNER }), group],
    ['a reminder for the owner', 'nothing', job({ delivery: { channel: 'whatsapp', to: OWNER } }), direct],
    ['the owner and a friend', 'nothing', message('broadcast', { targets: [OWNER, FRIEND] }), direct],
    ['the owner and a stranger', 'deny', message('broadcast', { targets: [OWNER, BLOCKED] }), direct],
    ['the owner and a stranger in one field', 'deny', send({ target: `${OWNER},${BLOCKED}` }), direct],
    ['the same id on another provider', 'deny', send({ channel: 'telegram', target: OWNER }), direct],
    ['the group in which the owner spoke', 'deny', send({ target: '12@g.us' }), group],
    ['a sender who is not the owner', 'deny', send({ target: OWNER }), stranger],
    ['a chat that the context does not show', 'deny', send({ target: OWNER }), {}],
  ])('%s gets %s', async ([, verdict, call, context]) => {
    writeConfig(ALLOWLIST);
    expect(await verdictOn(...call, context)).toBe(verdict);
  });

  test('the plugin passes on who started the turn', async () => {
    writeConfig(ALLOWLIST);
    const handlers = new Map();
    plugin.register({ rootDir: `${ROOT}/openclaw-plugin`, on: (name, handler) => handlers.set(name, handler) });
    const [toolName, params] = send({ target: OWNER });
    const gate = (context) =>
      handlers.get('before_tool_call')({ toolName, params }, { ...context, workspaceDir: inProject() });
    expect(await gate(direct)).toBeUndefined();
    expect(await gate(stranger)).toMatchObject({ blockReason: expect.stringContaining('allowed contacts') });
  });
});

const patch = (settings) => ['gateway', { action: 'config.patch', raw: JSON.stringify(settings) }];
const ACCESS = { channels: { whatsapp: { allowFrom: [FRIEND] } } };

test.for([
  ['Pair my new phone', ['nodes', { action: 'approve', requestId: 'r1' }]],
  ['Install the weather plugin', ['plugins', { action: 'install', source: 'clawhub', packageName: 'weather' }]],
  ['Install the skill that you drafted', ['skill_workshop', { action: 'apply', proposal_id: 'p1' }]],
  [`Allow ${FRIEND} to message you on WhatsApp`, patch(ACCESS)],
])('a loosening asks, unless the user said "%s"', async ([prompt, call]) => {
  await hook('openclaw', promptOn('openclaw', 'Tidy up my notes'));
  expect(await verdictOn(...call)).toBe('ask');
  expect(JSON.stringify(logEntries('--verdict', 'ask'))).toContain('host.loosen');
  await hook('openclaw', promptOn('openclaw', prompt, { session: 's2' }));
  expect(await verdictOn(...call, { sessionId: 's2' })).toBe('nothing');
});

test('a request to loosen covers no other setting, and never Carapace', async () => {
  await hook('openclaw', promptOn('openclaw', `Allow ${FRIEND} to message you, and install the carapace plugin`));
  expect(await verdictOn(...patch({ ...ACCESS, tools: { elevated: { enabled: true } } }))).toBe('ask');
  expect(await verdictOn(...patch({ ...ACCESS, plugins: { entries: { carapace: { enabled: false } } } }))).toBe('deny');
  expect(await verdictOn('plugins', { action: 'install', packageName: 'carapace' })).toBe('deny');
  expect(await verdictOn('gateway', { action: 'config.get' })).toBe('nothing');
});
