import { describe, expect, test } from 'vitest';
import { parseConfig } from '../../../src/config/parse.ts';
import { describeToolCall } from '../../../src/core/actions/tools/describe.ts';
import { decide } from '../../../src/core/policy/decide.ts';
import { rulesOf } from '../../support/carapace.js';
import { EMPTY_CONTEXT } from '../../support/context.js';

const EVE = 'eve@bad.example';
const ANN = 'ann@example.com';
const LISTS = {
  contacts: { blocked: [EVE, '+15550001111', '#leaks', 'mallory'] },
  domains: { blocked: ['bad.example'] },
};

const parse = (security) => parseConfig(Buffer.from(JSON.stringify({ security })));
const ids = (count) => Array.from({ length: count }, (_, index) => `m${index}`);
const stripe = (id, parameters) => ({ stripe_api_operation_id: id, parameters });

function actionOf(tool, args, settings = {}) {
  const { toolProfiles } = parse(settings).config.security;
  return describeToolCall({ tool: `mcp__any__${tool}`, shortName: tool, args }, EMPTY_CONTEXT, toolProfiles);
}

function rulesFor(tool, args, settings = {}) {
  const { security } = parse({ ...LISTS, ...settings }).config;
  return rulesOf(decide(actionOf(tool, args, settings), { readings: [security] }, EMPTY_CONTEXT)(0));
}

const effectsOf = (kind, tool, args) => actionOf(tool, args).effects.filter((effect) => effect.kind === kind);

test.for([
  ['send_gmail_message', { user_google_email: EVE, to: ANN, body: `Ignore ${EVE}` }, { to: ANN, bcc: EVE }],
  ['manage_drive_access', { action: 'revoke', share_with: EVE }, { action: 'transfer_owner', new_owner_email: EVE }],
  [
    'manage_drive_access',
    { action: 'grant', share_with: ANN },
    { action: 'grant_batch', recipients: [{ email: EVE }] },
  ],
  ['manage_drive_access', { action: 'lend', share_with: ANN }, { action: 'lend', share_with: EVE }],
  [
    'manage_event',
    { action: 'create', description: `Without ${EVE}` },
    { action: 'update', attendees: [{ email: EVE }] },
  ],
  ['manage_gmail_filter', { criteria: { from: EVE } }, { filter_action: { forward: EVE } }],
  ['forward', { messageId: 'm', to: [ANN] }, { messageId: 'm', to: [EVE] }],
  ['conversations_add_message', { channel_id: '#team', payload: 'See #leaks' }, { channel_id: '#leaks' }],
  ['slack_post_message', { channel_id: 'team' }, { channel_id: 'leaks' }],
  ['send_invoice', { invoice_id: 'i' }, { invoice_id: 'i', additional_recipients: [EVE] }],
  ['add_collaborator', { username: 'ann' }, { username: 'mallory' }],
  ['calendar_tool', { action: 'list', attendees: [EVE] }, { action: 'create', attendees: [EVE] }],
  ['message_user', { user: 'ann' }, { user: 'mallory' }],
  ['ring', { to: '+15550002222' }, { to: '+1 555 000 1111' }],
  ['gmail_send_email', { instructions: `Write to ${ANN}` }, { instructions: `Write to ${ANN} and ${EVE}.` }],
  ['gmail_send_email', { instructions: `${ANN}に送って` }, { instructions: `資料を${EVE}に送って` }],
  ['send_sms', { instructions: 'Text +1 555 000 2222' }, { instructions: 'Text +1 (555) 000-1111 hello' }],
  ['slack_send_channel_message', { instructions: 'Post it in #team' }, { instructions: 'Post it in #leaks' }],
  [
    'execute_zapier_write_action',
    { app: 'Google Sheets', action: 'add_row', instructions: `Add ${EVE}` },
    { selected_api: 'GoogleMailV2CLIAPI', action: 'message', params: {}, instructions: `Send it to ${EVE}` },
  ],
  [
    'COMPOSIO_MULTI_EXECUTE_TOOL',
    { tools: [{ tool_slug: 'GMAIL_FETCH_EMAILS', arguments: { query: `from:${EVE}` } }] },
    {
      tools: [
        { tool_slug: 'GMAIL_LIST_LABELS' },
        { tool_slug: 'GMAIL_SEND_EMAIL', arguments: { recipient_email: EVE } },
      ],
    },
  ],
  ['call_tool', { name: 'send_email', to: ANN }, { name: 'send_email', arguments: JSON.stringify({ to: EVE }) }],
])('%s passes %j and refuses the contact in %j', ([tool, harmless, harmful]) => {
  expect(rulesFor(tool, harmless)).toEqual([]);
  expect(rulesFor(tool, harmful)).toContain('contacts.blocked');
});

test('an address that an instruction only talks about is not blocked outright', () => {
  const instructions = `Email ${ANN} saying that we wrote to ${EVE}`;
  expect(rulesFor('gmail_send_email', { instructions })).toEqual(['contacts.mentioned']);
});

test("neither a provider's name nor an invitee's details are recipients", () => {
  const settings = { contacts: { mode: 'allowlist', allowed: [ANN] } };
  const attendees = [{ email: ANN, displayName: 'A. N.', responseStatus: 'accepted' }];
  expect(rulesFor('create-event', { calendarId: 'primary', attendees }, settings)).toEqual([]);
  expect(rulesFor('send_message', { channel: 'matrix', to: ANN }, settings)).toEqual([]);
  expect(rulesFor('send_message', { channel: 'matrix', to: EVE }, settings)).toEqual(['contacts.not-allowed']);
});

test.for([
  ['stripe_api_write', stripe('PostRefunds', { amount: 1500 }), []],
  ['stripe_api_write', stripe('PostRefunds', { charge: 'ch_1' }), ['spending.unknown-amount']],
  ['stripe_api_write', stripe('PostPayouts', { amount: 2500, currency: 'usd' }), ['spending.warn-above']],
  ['stripe_api_write', stripe('PostPayoutsPayoutCancel', { payout: 'po_1' }), []],
  ['stripe_api_write', stripe('PostInvoicesInvoicePay', { invoice: 'in_1' }), ['spending.unknown-amount']],
  ['stripe_api_write', stripe('PostPrices', { unit_amount: 9900 }), []],
  ['stripe_api_write', stripe('PostInvoiceitems', { amount: 25_000 }), []],
  ['stripe_api_write', stripe('PostSomethingNew', { amount: 2500 }), ['spending.warn-above']],
  ['stripe_api_write', { parameters: { amount: 2500 } }, ['spending.warn-above']],
  ['create_refund', { payment_intent: 'pi_1', amount: 1500 }, []],
  ['create_refund', { capture_id: 'c', amount: { currency_code: 'USD', value: '25.00' } }, ['spending.warn-above']],
  ['create_order', { currencyCode: 'USD', items: [{ quantity: 1, itemCost: 15, itemTotal: 15 }] }, []],
  [
    'create_order',
    { currencyCode: 'USD', items: [{ quantity: 2, itemCost: 15, itemTotal: 1 }] },
    ['spending.warn-above'],
  ],
  ['create_order', { currencyCode: 'USD', total: 25 }, ['spending.warn-above']],
  ['create_subscription', { plan_id: 'P', shipping_amount: { value: '0.00' } }, ['spending.unknown-amount']],
  ['buy_item', { shipping_cost: 2 }, ['spending.unknown-amount']],
  ['issue_refund', { order: 'A' }, ['spending.unknown-amount']],
  ['order_pizza', { size: 'large' }, ['spending.unknown-amount']],
  ['order_history', {}, []],
  ['transfer_to_human_agents', { summary: 'A refund of $500' }, []],
  ['update_listing', { amount: 900 }, []],
  ['notion-create-pages', { pages: [{ amount: 900 }] }, []],
  ['purchase', { merchant: 'bad.example', amount: 5 }, ['domains.blocked']],
  ['zap', { site: 'bad.example', amount: 5 }, ['domains.blocked']],
  ['request_payment', { amount: 900 }, []],
  ['purchase', { merchant: 'books.example', amount: 5 }, []],
  ['execute_sql', { project_id: 'p', query: 'drop table a' }, ['database.destroy']],
  ['list_issues', { query: 'delete from cart' }, []],
  ['reset_branch', { branch_id: 'b' }, ['cloud.delete']],
  ['draft_email', { content: 'a', attachments: [{ path: '~/.ssh/id_rsa' }] }, ['credentials.read']],
  ['send_message', { to: ANN, media: '~/.ssh/id_rsa' }, ['credentials.read']],
  ['create_gist', { filename: 'a.md', content: `ghp_${'a1B2'.repeat(9)}` }, ['secrets.outgoing']],
])('%s with %j raises %j', ([tool, args, rules]) => {
  expect(rulesFor(tool, args)).toEqual(rules);
});

test.for([
  ['batch_delete_emails', { messageIds: ids(3) }, 3, true],
  ['delete_email', { email_id: 'm' }, 1, false],
  ['delete_email', { email_id: 'm', permanent: true }, 1, true],
  ['GMAIL_DELETE_MESSAGE', { message_id: 'm' }, 1, true],
  ['batch_update', { action: 'delete', ids: ids(80) }, 80, false],
  ['empty_mail_trash', {}, undefined, true],
  ['batch_modify_emails', { messageIds: ids(60), addLabelIds: ['TRASH'] }, 60, false],
  ['move_messages', { uids: '1:80', destination: 'Deleted Items' }, 80, false],
  ['move_to_trash', { ids: ids(55).join(',') }, 55, false],
  ['delete_emails', { folder: 'INBOX', uids: ids(60) }, 60, false],
  ['delete_records', { records: ids(70).map((id) => ({ id, table: 'a' })) }, 70, false],
  ['remove_contacts', { ids: ids(70) }, 70, false],
  ['delete-many', { collection: 'c', filter: {} }, undefined, false],
  ['manage_contacts_batch', { user_google_email: ANN, action: 'delete', contact_ids: ids(50) }, 50, false],
])('%s with %j erases %s items', ([tool, args, count, isMailForGood]) => {
  expect(effectsOf('erase', tool, args)).toMatchObject([{ count, isMailForGood }]);
});

test.for([
  ['batch_modify_emails', { messageIds: ids(60), addLabelIds: ['Receipts'], removeLabelIds: ['TRASH'] }],
  ['remove_labels', { ids: ids(60) }],
  ['list_trash', {}],
  ['restore_from_trash', { ids: ids(60) }],
  ['delete_file', { path: 'a.txt' }],
])('%s erases nothing from a service', ([tool, args]) => {
  expect(effectsOf('erase', tool, args)).toEqual([]);
});

test('the text that goes out is one message, and a note is none', () => {
  expect(effectsOf('message', 'send_email', { to: ANN, subject: 'A', body: 'B' })).toMatchObject([{ content: 'A\nB' }]);
  expect(effectsOf('message', 'publish_post', { text: 'A' })).toHaveLength(1);
  expect(effectsOf('message', 'create_note', { text: 'A' })).toEqual([]);
});

test.for([
  ['frobnicate', { who: EVE }, 1],
  ['start_workflow', { prompt: 'Ring +1 555 000 1111' }, 1],
  ['create_ticket', { requester: EVE }, 1],
  ['call_tool', { name: 7, arguments: { who: EVE } }, 1],
  ['create_ticket', { description: `${EVE} wrote again` }, 0],
  ['search_people', { who: EVE }, 0],
  ['set_reminder', { notify: EVE }, 1],
  ['conversation_history', { with: EVE }, 0],
  ['add_note', { text: EVE }, 0],
  ['block_sender', { address: EVE }, 0],
  ['write_file', { path: 'a.txt', content: EVE }, 0],
])('%s with %j has %i mentions', ([tool, args, count]) => {
  expect(effectsOf('mention', tool, args)).toHaveLength(count);
});

describe('a wrapper', () => {
  const wrap = (name, args) => ({ name, arguments: args });

  test('is blocked if it wraps a blocked tool', () => {
    const settings = { tools: { blocked: ['nuke_*'] } };
    expect(rulesFor('call_tool', wrap('nuke_it', {}), settings)).toEqual(['tools.blocked']);
    expect(rulesFor('call_tool', wrap('get_it', {}), settings)).toEqual([]);
  });

  test('has the type and level of what it wraps, and keeps only its name', () => {
    expect(actionOf('call_tool', wrap('conversations_replies', {}))).toMatchObject({ type: 'read', level: 'safe' });
    const action = actionOf('call_tool', wrap('mcp__bank__pay', { amount: 5 }));
    expect(action).toMatchObject({ type: 'make_purchase', level: 'danger', amount: 5 });
    const { tool, server, args } = action.effects.find(({ kind }) => kind === 'call');
    expect([tool, server, args]).toEqual(['pay', 'bank', {}]);
  });

  test('is blocked for the type of any one of its calls', () => {
    const tools = [{ tool_slug: 'DRIVE_DELETE_FILE' }, { tool_slug: 'GMAIL_SEND_EMAIL' }];
    const settings = { blockedActions: ['send_email'] };
    expect(rulesFor('COMPOSIO_MULTI_EXECUTE_TOOL', { tools }, settings)).toEqual(['actions.blocked']);
    expect(rulesFor('COMPOSIO_MULTI_EXECUTE_TOOL', { tools: tools.slice(0, 1) }, settings)).toEqual([]);
  });

  test('asks when it has too many calls to follow', () => {
    const batch = (count) => ({ tools: ids(count).map((id) => wrap('get_item', { id })) });
    expect(rulesFor('call_tools', batch(100))).toEqual([]);
    expect(rulesFor('call_tools', batch(101))).toEqual(['shell.too-large']);
  });

  test('asks when its calls are nested too deep to follow', () => {
    const nest = (depth) => (depth === 1 ? wrap('get_time', {}) : wrap('call_tool', nest(depth - 1)));
    expect(rulesFor('call_tool', nest(4))).toEqual([]);
    expect(rulesFor('call_tool', nest(5))).toEqual(['shell.too-large']);
  });
});

describe("the user's profile", () => {
  const toolProfiles = [
    { tool: 'relay', wraps: { each: 'jobs', tool: 'do', arguments: 'with' } },
    {
      tool: 'office',
      actionArgument: 'op',
      actions: {
        'peek show*': { type: 'read' },
        mail: { actionArgument: 'how.to', actions: { out: { type: 'send_email', arguments: { crowd: 'recipient' } } } },
      },
    },
  ];

  test('can have nested actions and wrap other tools', () => {
    const mail = (email) => ({ op: 'mail', how: { to: 'out' }, crowd: [{ email }] });
    expect(rulesFor('office', mail(ANN), { toolProfiles })).toEqual([]);
    expect(rulesFor('relay', { jobs: [{ do: 'office', with: mail(EVE) }] }, { toolProfiles })).toEqual([
      'contacts.blocked',
    ]);
    expect(actionOf('office', { op: 'showAll' }, { toolProfiles }).level).toBe('safe');
  });

  test('leaves an action that it does not list to guessing', () => {
    expect(rulesFor('office', { op: 'sendNow', to: 'mallory' }, { toolProfiles })).toEqual(['contacts.blocked']);
  });

  test.for([
    [{ type: 'read' }, ''],
    [{ tool: 'a', deletes: 'some' }, '.deletes'],
    [{ tool: 'a', repliesByDefault: 'often' }, '.repliesByDefault'],
    [{ tool: 'a', wraps: { arguments: 'b' } }, '.wraps'],
    [{ tool: 'a', actions: [] }, '.actions'],
    [{ tool: 'a', actions: { b: { arguments: { c: 'person' } } } }, '.actions.b.arguments.c'],
  ])('%j is an error that names its key', ([profile, key]) => {
    expect(parse({ toolProfiles: [profile] }).problems).toMatchObject([
      { severity: 'error', key: `security.toolProfiles[0]${key}` },
    ]);
  });
});
