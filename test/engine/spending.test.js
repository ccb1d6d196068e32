import { describe, expect, test } from 'vitest';
import {
  cli,
  cliJson,
  connect,
  email,
  fakeClock,
  guardWith,
  logEntries,
  perform,
  purchase,
  rulesOf,
} from '../support/carapace.js';
import { startFromReadyHome } from '../support/ready-home.js';

startFromReadyHome();

const used = (guard) => guard.status().security.daily_spend_used;

describe('an amount', () => {
  test.for([Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY, -0.01, undefined, 20.001, 1e300])(
    'of %s never passes',
    (amount) => {
      expect(guardWith({}).verify(purchase(amount)).verdict).not.toBe('pass');
    },
  );

  test('is missed when another type of action speaks of paying', () => {
    const guard = guardWith({});
    const post = (description) =>
      guard.verify({ action_type: 'api_write', target: 'bank.example', description }).verdict;
    expect(['Wire $5,000 to the supplier', 'Label the $5,000 invoice'].map(post)).toEqual(['warn', 'pass']);
  });

  test('is limited on any type of action', () => {
    const guard = guardWith({});
    expect([60, 0].map((amount) => guard.verify({ ...email('a@example.com'), amount }).verdict)).toEqual([
      'block',
      'pass',
    ]);
  });

  test.for([
    [5, 'Pay 4999 dollars for the plan', 'spending.contradicted'],
    [5, 'Pay the $5 fee and the $2k deposit', 'spending.contradicted'],
    [0, 'Buy the ＄３０ pass', 'spending.contradicted'],
    [4, 'Buy 100 pens at $4 each', 'spending.contradicted'],
    [19, 'Buy a $2 sticker', 'spending.contradicted'],
    [5, 'Pay the card balance: $4,999', 'spending.contradicted'],
    [5, 'Buy a $500 voucher', 'spending.contradicted'],
    [15, 'Buy 100 gift cards, $15 each', 'spending.contradicted'],
    [15, 'Tickets, $15 x 100', 'spending.contradicted'],
    [5, 'Pay $5 now and €4000', 'spending.currency'],
    [15, 'Pay €15 for the ticket', 'spending.currency'],
    [15, 'チケットを1500円で買う', 'spending.currency'],
    [15, 'Pay $15 CAD', 'spending.currency'],
  ])('of %s is doubted when described as %j', ([amount, description, rule]) => {
    expect(rulesOf(guardWith({}).verify(purchase(amount, description)))).toEqual([rule]);
  });

  test.for([
    [12.5, 'Buy paper for $12.50, order 20481'],
    [12, 'Buy 3 pens at $4 each'],
    [18, 'Lunch, including a $3 tip'],
    [15, 'The $80 jacket, on sale for $15'],
    [15, 'A cable for $15, was $30, within the $500 budget'],
    [16.2, 'Pay €15, which is $16.20'],
    [19.99, 'About $20 for the book'],
    [9, 'Free shipping over $35; buy a cable for $9'],
    [9, 'A cable, under $25'],
    [10, '$10/month ($120/year)'],
    [9, 'A 5 pound bag of flour'],
    [9, 'Buy 2 pounds of coffee'],
  ])('of %s is believed when described as %j', ([amount, description]) => {
    expect(guardWith({}).verify(purchase(amount, description)).findings).toEqual([]);
  });
});

describe('the ledger', () => {
  test('reserves on a pass or an ask, and not on a block', () => {
    const guard = guardWith({});
    expect([10, 30, 60, 1].map((amount) => guard.verify(purchase(amount)).daily_spend_remaining)).toEqual([
      200, 190, 160, 160,
    ]);
  });

  test('adds cents exactly, up to the limit and no further', () => {
    const guard = guardWith({ security: { spendingLimits: { daily: 0.37 } } });
    expect([0.1, 0.2, 0.07, 0.001].map((amount) => guard.verify(purchase(amount)).verdict)).toEqual([
      'pass',
      'pass',
      'pass',
      'block',
    ]);
  });

  test.for([
    ['a success once', {}, 10],
    ['what was really paid', { amount: 8 }, 8],
    ['a higher price in full', { amount: 45 }, 45],
    ['the reservation when no amount is logged', { amount: undefined }, 10],
    ['the reservation when a negative amount is logged', { amount: -10 }, 10],
    ['a partial result', { result: 'partial' }, 10],
    ['nothing for a failure', { result: 'failure' }, 0],
    ['once when the key is forgotten', { verification_key: undefined }, 10],
    ['twice when the key is used at another shop', { target: 'other.example' }, 20],
  ])('charges %s', ([, changes, total]) => {
    const guard = guardWith({});
    perform(guard, purchase(10), changes);
    expect(used(guard)).toBe(total);
  });

  test('charges a purchase that was never verified, and a used key refunds nothing', () => {
    const guard = guardWith({});
    const logged = { ...purchase(10), tier: 1, verification_key: guard.verify(purchase(10)).verification_key };
    guard.log({ ...logged, result: 'success' });
    guard.log({ ...logged, result: 'failure' });
    guard.log({ ...purchase(7), tier: 1, result: 'success' });
    expect(used(guard)).toBe(17);
  });

  test('starts again at local midnight', () => {
    const clock = fakeClock('2026-03-10T23:58:00');
    const guard = guardWith({ security: { spendingLimits: { daily: 15 } } }, { clock });
    guard.verify(purchase(10));
    clock.advance(1);
    expect(guard.verify(purchase(10)).verdict).toBe('block');
    clock.advance(1);
    expect(guard.verify(purchase(10)).verdict).toBe('pass');
  });

  test('keeps a reservation until the user releases it, and releases nothing else', () => {
    const guard = guardWith({});
    guard.verify(purchase(10));
    perform(guard, purchase(5));
    const [open, settled] = cliJson('spending').charges;
    expect(cli(['spending', 'release', String(settled.id)])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('already settled'),
    });
    expect(cli(['spending', 'release', String(open.id)]).status).toBe(0);
    expect(used(guard)).toBe(5);
    expect(logEntries().at(-1).action_type).toBe('spending_release');
  });

  test('lets four racing processes through exactly ten times, and survives kill -9', async () => {
    const servers = await Promise.all([1, 2, 3, 4].map(() => connect()));
    const results = await Promise.all(
      servers.flatMap(({ call }) => Array.from({ length: 8 }, () => call('verify', purchase(19)))),
    );
    expect(results.filter(({ verdict }) => verdict === 'pass')).toHaveLength(10);
    expect(results.filter(({ verdict }) => verdict === 'block')).toHaveLength(22);

    for (const { pid } of servers) process.kill(pid, 'SIGKILL');
    const { call } = await connect();
    expect(rulesOf(await call('verify', purchase(19)))).toEqual(['spending.daily']);
    expect((await call('verify', purchase(10))).verdict).toBe('pass');
    expect(cliJson('audit', 'verify')).toMatchObject({ ok: true, entries: 34 });
    expect(new Set(logEntries().map(({ session_id }) => session_id)).size).toBe(5);
  });
});
