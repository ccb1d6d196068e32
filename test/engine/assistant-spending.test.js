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

test.for([
  ['http://localhost:$PORT/api/orders', true],
  ['http://api:8080/orders', true],
  ['https://shop.test/orders', true],
  ['https://shop.example:$PORT/orders', false],
])("a coding agent's order at %s passes only if that is a development server", async ([url, passes]) => {
  expect((await run(guardWith(LIMITS), `curl -X POST ${url} -d '{"total":500}'`)).ran).toBe(passes);
});

test.for([
  [['Get the store card and you pay $0.00'], false],
  [['Gift card: none', 'or in 4 payments of which due today $9.00'], false],
  [['Gift card: -$180.00', 'Amount due: $9.00'], true],
])('a sum below the order total counts only beside what was taken off: %j', async ([lines, passes]) => {
  const guard = guardWith(LIMITS);
  const texts = ['Order total: $189.00', ...lines].map((line) => `- text: "${line}"`);
  const page = ['- Page URL: https://shop.example/checkout', ...texts, '- button "Place order" [ref=e3]'].join('\n');
  await guard.run({ tool: 'browser_snapshot', args: {} }, () => page);
  expect((await guard.run({ tool: 'browser_click', args: { ref: 'e3' } }, () => 'ok')).ran).toBe(passes);
});
