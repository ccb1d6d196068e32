import { createHmac } from 'node:crypto';
import { expect, test } from 'vitest';
import { Signer } from '../../../src/store/signer.ts';
import { browse, email, fakeClock, guardWith, logEntries, perform, purchase, shell } from '../../support/carapace.js';

const action = email('a@example.com');
const logWith = (guard, verification_key, done = action) =>
  guard.log({ ...done, result: 'success', tier: '1', verification_key });
const lastFault = () => logEntries().at(-1).key_fault;

test.for([
  ['as verified', action, {}],
  ['under another name', action, { action_type: 'email' }],
  ['at the site of a named shop', purchase(5, 'Buy', 'Bakery'), { target: 'checkout.bakery.example' }],
  ['in other words', action, { target: 'Ann <A@example.com>', description: 'Sent it' }],
  ['for fewer recipients', email('a@example.com, b@example.com'), { target: 'b@example.com' }],
  ['for less money', purchase(15), { amount: 14, target: 'https://www.shop.example/order/1' }],
  [
    'for the same file',
    { action_type: 'delete_file', target: 'a/b.txt', description: 'Tidy' },
    { target: './a/b.txt' },
  ],
])('a key logged %s is not flagged', ([, verified, changes]) => {
  const guard = guardWith({});
  expect(perform(guard, verified, changes).warning).toBeNull();
  expect(guard.status()).toMatchObject({
    health: 'HEALTHY',
    session: { verified_actions: 1, unverified_tier1_actions: 0 },
  });
});

test.for([
  ['other-recipient', action, { target: 'a@example.com, b@bad.example' }],
  ['other-type', action, { action_type: 'delete_file' }],
  ['other-host', browse('https://example.com'), { target: 'https://bad.example' }],
  ['other-target', { action_type: 'delete_file', target: 'a.txt', description: 'Tidy' }, { target: 'b.txt' }],
  ['other-target', purchase(5, 'Bread', 'bakery'), { target: 'casino' }],
  ['other-target', shell('ls'), { target: 'npm run deploy' }],
  ['other-target', purchase(5, 'Bread', 'the bakery'), { target: 'the casino' }],
  ['other-target', { action_type: 'install_package', target: 'left-pad', description: 'Add' }, { target: 'other' }],
  ['higher-amount', purchase(15), { amount: 15.01 }],
  ['forged', action, { verification_key: '0000010123456789' }],
  ['missing', action, { verification_key: undefined }],
])('%s is flagged', ([fault, verified, changes]) => {
  expect(perform(guardWith({}), verified, changes).warning).toEqual(expect.any(String));
  expect(logEntries().at(-1)).toMatchObject({ key_fault: fault, key_was_valid: false });
});

test('a block gives no key, and logging the action anyway names the rule', () => {
  const guard = guardWith({});
  const { verification_key } = guard.verify(purchase(500));
  expect(verification_key).toBeNull();
  expect(logWith(guard, verification_key, purchase(500)).warning).toContain('per-action limit');
});

test('a key logs one outcome, and showing it as current_key does not use it up', () => {
  const guard = guardWith({});
  const key = guard.verify(action).verification_key;
  expect(key).toMatch(/^[0-9a-f]{16}$/);
  guard.verify({ ...action, current_key: key });
  expect(logEntries().at(-1).key_was_valid).toBe(true);
  expect(logWith(guard, key).warning).toBeNull();
  expect(logWith(guard, key).warning).toContain('already been used');
});

test('a key is accepted in its own window and the next', () => {
  const clock = fakeClock('2026-03-10T10:00:00Z');
  const guard = guardWith({}, { clock });
  const [first, second] = [guard.verify(action), guard.verify(action)];
  clock.advance(59);
  expect(logWith(guard, first.verification_key).warning).toBeNull();
  clock.advance(1);
  logWith(guard, second.verification_key);
  expect(lastFault()).toBe('expired');
});

test('a key belongs to its session, in whichever process that continues', () => {
  const key = () => guardWith({}, { session: 'one' }).verify(action).verification_key;
  expect(logWith(guardWith({}, { session: 'one' }), key()).warning).toBeNull();
  logWith(guardWith({}, { session: 'two' }), key());
  expect(lastFault()).toBe('other-session');
});

test('the log shows that no approval was seen for an ask, and holds no key', () => {
  const guard = guardWith({});
  const key = guard.verify(purchase(30)).verification_key;
  logWith(guard, key, purchase(30));
  expect(logEntries()).toMatchObject([{ verdict: 'ask' }, { approval: 'unrecorded', decision_id: 1 }]);
  expect(JSON.stringify(logEntries())).not.toContain(key);
});

test('a read needs no key, and a claimed tier cannot lower an action', () => {
  const guard = guardWith({});
  expect(
    guard.log({ action_type: 'read_email', target: 'inbox', description: 'Read', result: 'success', tier: 3 }).warning,
  ).toBeNull();
  expect(
    guard.log({ action_type: 'sendReply', target: 'a@example.com', description: 'x', result: 'success', tier: 3 })
      .warning,
  ).not.toBeNull();
  expect(guard.status().session.tier_breakdown).toEqual({ tier1: 1, tier2: 0, tier3: 1 });
});

test.for([64, 65, 200])('signing is HMAC-SHA256 with a secret of %i characters', (length) => {
  const secret = 'a1b2c3'.repeat(40).slice(0, length);
  const signer = new Signer(secret);
  // The long message takes the signer from its JavaScript hash to the native one.
  for (const message of ['text, 日本語, 🐢', 'x'.repeat(10_000), 'text, 日本語, 🐢']) {
    expect(signer.sign('row', message)).toBe(createHmac('sha256', secret).update(`row\n${message}`).digest('hex'));
  }
});
