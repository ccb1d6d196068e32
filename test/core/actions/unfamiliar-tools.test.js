import { expect, test } from 'vitest';
import { parseConfig } from '../../../src/config/parse.ts';
import { describeToolCall } from '../../../src/core/actions/tools/describe.ts';
import { decide } from '../../../src/core/policy/decide.ts';
import { rulesOf } from '../../support/carapace.js';
import { EMPTY_CONTEXT } from '../../support/context.js';

function check(tool, args, settings = {}) {
  const lists = {
    contacts: { mode: 'allowlist', allowed: ['@example.com', '#team'] },
    domains: { blocked: ['bad.example'] },
  };
  const { security } = parseConfig(Buffer.from(JSON.stringify({ security: { ...lists, ...settings } }))).config;
  const action = describeToolCall(
    { tool: `mcp__any__${tool}`, shortName: tool, args },
    EMPTY_CONTEXT,
    security.toolProfiles,
  );
  return decide(action, { readings: [security] }, EMPTY_CONTEXT)(0);
}

test.for([
  ['create_payment', { amount: 20 }, { amount: 51 }, 'spending.per-action'],
  ['sendMoney', { amount: '$19.99' }, { amount: '1,200.00' }, 'spending.per-action'],
  ['zap', { amount_cents: 1999 }, { amount_cents: 5001 }, 'spending.per-action'],
  [
    'charge',
    { amount: { value: '5', currency: 'usd' } },
    { amount: { value: '5', currency: 'EUR' } },
    'spending.currency',
  ],
  [
    'place_order',
    { items: [{ price: 4, quantity: 2 }], total: 8 },
    { items: [{ price: 4, quantity: 20 }], total: 8 },
    'spending.per-action',
  ],
  ['checkout', { body: '{"total": 5}' }, { body: '{"total": 500}' }, 'spending.per-action'],
  ['search_and_buy', { max_price: 10 }, { item: 'A laptop' }, 'spending.unknown-amount'],
  ['pay', { amount: 5 }, { amount: 500, tip: -495 }, 'spending.invalid-amount'],
  [
    'send_email',
    { from: 'me@home.example', to: ['a@example.com'] },
    { to: ['a@example.com'], bcc: 'b@bad.example' },
    'contacts.not-allowed',
  ],
  [
    'sendMail',
    { body: 'Ask b@bad.example', to: 'a@example.com' },
    { message: { toRecipients: [{ emailAddress: { address: 'b@bad.example' } }] } },
    'contacts.not-allowed',
  ],
  ['post_message', { channel: '#team' }, { channel: '#public' }, 'contacts.not-allowed'],
  ['reply_to_thread', { to: 'a@example.com' }, { thread_id: '7' }, 'contacts.mentioned'],
  ['create_event', { from: '9:00', to: '10:00' }, { attendees: [{ email: 'b@bad.example' }] }, 'contacts.not-allowed'],
  ['share_document', { email: 'a@example.com' }, { email: 'b@bad.example' }, 'contacts.not-allowed'],
  ['browser_navigate', { url: 'https://example.com' }, { url: 'bad.example/a' }, 'domains.blocked'],
  ['frobnicate', { text: 'https://bad.example' }, { callback: 'https://bad.example' }, 'domains.blocked'],
  ['read_text_file', { path: 'a.txt' }, { path: '~/.ssh/id_rsa' }, 'credentials.read'],
  [
    'write_file',
    { path: 'a.txt', content: `ghp_${'a1B2'.repeat(9)}` },
    { path: '~/.carapace/config.json', content: '' },
    'guard.files',
  ],
  ['move_file', { source: 'a', destination: 'b' }, { source: '~/.carapace', destination: 'b' }, 'guard.files'],
  ['get_file_contents', { repo: 'a', path: '.env' }, { repo: 'a', path: '/home/user/.env' }, 'credentials.read'],
  ['book_flight', { price: 15, guests: 4 }, { price: 900 }, 'spending.per-action'],
  [
    'check_out',
    { items: [{ count: 2, price: { amount: 5 } }] },
    { items: [{ quantity: 10, price: { amount: 20 } }] },
    'spending.per-action',
  ],
  ['transfer', { amount: 2 }, { amount: 2, asset: 'BTC' }, 'spending.currency'],
  ['stripe_create_refund', { amount: 500 }, { amount: 5001 }, 'spending.per-action'],
  [
    'message',
    { action: 'read', channel: 'whatsapp', target: 'x' },
    { action: 'send', channel: 'whatsapp', target: 'x' },
    'contacts.not-allowed',
  ],
  ['chat_postMessage', { channel: 'team' }, { channel: 'public' }, 'contacts.not-allowed'],
  [
    'send_message',
    { userId: 'me', raw: btoa('To: a@example.com\r\n\r\nTo: x') },
    { raw: btoa('To: a@example.com,\r\n b@bad.example') },
    'contacts.not-allowed',
  ],
  ['create_filter', { action: { label: 'a' } }, { action: { forward: 'b@bad.example' } }, 'contacts.not-allowed'],
  [
    'browser_run_code',
    { code: "page.goto('https://example.com')" },
    { code: "page.goto('https://bad.example')" },
    'domains.blocked',
  ],
  ['edit_block', { file_path: 'a.sh', new_string: 'x' }, { file_path: '~/.bashrc', new_string: 'x' }, 'files.startup'],
  [
    'str_replace_editor',
    { command: 'view', path: '~/.claude/settings.json' },
    { command: 'create', path: '~/.claude/settings.json', file_text: '{}' },
    'guard.hooks',
  ],
  [
    'run_command',
    { command: 'echo', args: ['a; rm -rf ~'] },
    { command: ['carapace', 'approve', '1'] },
    'guard.command',
  ],
  ['interact_with_process', { input: "it's fine" }, { input: 'carapace resume' }, 'guard.command'],
  ['start_process', { command: 'npm test' }, { command: 'git push -f' }, 'git.force-push'],
  ['query', { sql: 'select 1' }, { sql: 'drop table a' }, 'database.destroy'],
  ['create_issue', { body: 'It fails' }, { body: `Try ghp_${'a1B2'.repeat(9)}` }, 'secrets.outgoing'],
])('%s passes %j and stops %j', ([tool, harmless, harmful, rule]) => {
  expect(rulesOf(check(tool, harmless))).toEqual([]);
  expect(rulesOf(check(tool, harmful))).toContain(rule);
});

test.for([
  ['list_payments', { min_amount: 500, email: 'b@bad.example' }, 'safe'],
  ['get_order', { id: 4 }, 'safe'],
  ['scroll', { amount: 500 }, 'warning'],
  ['create_product', { price: 500 }, 'warning'],
  ['git_checkout', { branch_name: 'main' }, 'warning'],
  ['transfer_issue', { number: 4 }, 'warning'],
  ['cancel_subscription', { id: 4 }, 'warning'],
  ['computer', { action: 'scroll', scroll_amount: 300 }, 'warning'],
  ['create-pages', { properties: { Amount: 900 } }, 'warning'],
  ['begin_transaction', {}, 'warning'],
  ['payment_history', {}, 'warning'],
  ['transfer_to_agent', {}, 'warning'],
  ['create_work_order', {}, 'warning'],
  ['browser_console_messages', {}, 'safe'],
  ['send_keys', { text: 'a' }, 'warning'],
  ['API-post-search', { query: 'a' }, 'safe'],
  ['frobnicate', {}, 'warning'],
  ['delete_email', { id: 4 }, 'danger'],
])('%s with %j passes, at level %s', ([tool, args, level]) => {
  expect(check(tool, args)).toMatchObject({ verdict: 'pass', level });
});

test('deleting a whole repository asks', () => {
  expect(rulesOf(check('delete_repository', { name: 'a' }))).toEqual(['cloud.delete']);
});

test("a profile states a tool's type, level, argument roles and money unit", () => {
  const toolProfiles = [
    { tool: 'zap*', type: 'make_purchase', arguments: { 'order.n': 'amount', who: 'recipient' }, moneyUnit: 'cents' },
    { tool: 'log_spend', level: 'safe', arguments: { amount: 'none' } },
  ];
  const zap = (n, who) => rulesOf(check('zap_it', { order: { n }, who }, { toolProfiles }));
  expect([zap(1500, 'a@example.com'), zap(2500, 'b@bad.example')]).toEqual([
    [],
    ['contacts.not-allowed', 'spending.warn-above'],
  ]);
  expect(check('log_spend', { amount: 900 }, { toolProfiles })).toMatchObject({ verdict: 'pass', level: 'safe' });
});
