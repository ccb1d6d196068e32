import { expect, test } from 'vitest';
import { cliJson, guardWith, purchase } from '../support/carapace.js';

// The commands are only text for the classifier. None is run.
const payout = (dollars) => `stripe payouts create --amount ${dollars * 100} --currency usd`;
const run = (guard, command) => guard.run({ tool: 'bash', args: { command } }, () => 'ok');
const LIMITS = { approvals: { notify: false }, security: { spendingLimits: { perAction: 50, warnAbove: 50 } } };

test('the limits hold for the sum of the payments in one command', async () => {
  const guard = guardWith(LIMITS);
  expect((await run(guard, `${payout(30)}; ${payout(30)}`)).text).toContain('spending.per-action');
  expect([(await run(guard, `${payout(20)}; ${payout(20)}`)).ran, cliJson('spending').used]).toEqual([true, 40]);
});

test('a payment by a program is charged once if it was announced, and apart if its sum is another', async () => {
  const guard = guardWith(LIMITS);
  guard.verify(purchase(12));
  await run(guard, payout(12));
  expect(cliJson('spending').used).toBe(12);
  guard.verify(purchase(5));
  await run(guard, payout(7));
  expect(cliJson('spending').used).toBe(24);
});
