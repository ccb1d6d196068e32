import { expect, test } from 'vitest';
import { parseConfig } from '../../src/config/parse.ts';
import { fromMinorUnits } from '../../src/core/text/currencies.ts';
import { browse, cli, cliJson, email, guardWith, purchase, rulesOf, writeConfig } from '../support/carapace.js';
import { callOn, says } from '../support/hooks.js';

const parse = (security) => parseConfig(Buffer.from(JSON.stringify({ security })));

test.each([
  ['Alice Smith, Bob Jones', ['Alice Smith', 'Bob Jones'], 'Carol Smith'],
  ['Alice；Bob', ['Alice', 'Bob'], 'Carol'],
  ['张三，李四、田中', ['张三', '李四', '田中'], '王五'],
  ['*@a.example, +1 555 010 2030; Bob', ['x@a.example', '+15550102030', 'Bob'], 'x@b.example'],
  ['"Smith, Bob" <bob@example.com>', ['bob@example.com'], 'Smith'],
  ['Acme, Inc.; Bob', ['Bob'], 'Acme'],
])('the contacts in "%s" are blocked or allowed one by one', (entry, listed, other) => {
  const verdicts = (contacts) => {
    const guard = guardWith({ security: { contacts } });
    return [...listed, other].map((target) => guard.verify(email(target)).verdict);
  };
  expect(verdicts({ blocked: [entry] })).toEqual([...listed.map(() => 'block'), 'pass']);
  expect(verdicts({ mode: 'allowlist', allowed: [entry] })).toEqual([...listed.map(() => 'pass'), 'block']);
});

test('two names that may be one person block both readings, allow neither half, and draw a warning', () => {
  const verdict = (contacts, target) => guardWith({ security: { contacts } }).verify(email(target)).verdict;
  for (const target of ['Smith, Alice', 'Alice Smith', 'Alice'])
    expect(verdict({ blocked: ['Smith, Alice'] }, target)).toBe('block');
  for (const target of ['Smith', 'Alice', 'Jones'])
    expect(verdict({ mode: 'allowlist', allowed: ['Smith, Alice', 'Jones, Bob <b@example.com>'] }, target)).toBe(
      'block',
    );
  expect(parse({ contacts: { blocked: ['Smith, Alice'] } }).problems[0].message).toContain('one person or two');
});

test('domains are split at full-width separators', () => {
  const guard = guardWith({ security: { domains: { blocked: ['a.example，b.example；c.example'] } } });
  const verdicts = ['b', 'c', 'd'].map((name) => guard.verify(browse(`https://${name}.example`)).verdict);
  expect(verdicts).toEqual(['block', 'block', 'pass']);
});

const YEN = {
  security: { spendingLimits: { currency: 'jpy', perAction: '5000円', daily: '2万円', warnAbove: '¥3,000' } },
};

test('limits in yen hold yen, and are shown in yen', () => {
  const guard = guardWith(YEN);
  expect(guard.verify(purchase(1500, 'チケットを1500円で買う')).verdict).toBe('pass');
  expect(guard.verify(purchase(6000)).reason).toContain('¥6,000 is above the per-action limit of ¥5,000');
  expect(cli(['status']).stdout).toContain('¥1,500 of ¥20,000');
  expect(cli(['log']).stdout).toContain('¥1,500');
  expect(cliJson('spending')).toMatchObject({ currency: 'JPY', used: 1500 });
  expect(rulesOf(guard.verify(purchase(15, 'Pay $15')))).toEqual(['spending.currency']);
});

test.each([
  [{ amount: 2000, currency: 'JPY' }, 'nothing'],
  [{ amount: '¥2,000' }, 'nothing'],
  [{ amount: 2000 }, 'nothing'],
  [{ amount_cents: 6000, currency: 'jpy' }, 'deny'],
  [{ amount_cents: 6000 }, 'ask'],
  [{ amount_usd: 20 }, 'ask'],
  [{ amount: 9000, currency: 'KRW' }, 'ask'],
])('under limits in yen, a payment of %j gets: %s', async (args, answer) => {
  writeConfig(YEN);
  expect(await says('claude-code', callOn('claude-code', 'shop/pay', args))).toBe(answer);
});

test('minor units follow the currency', () => {
  expect(['usd', 'JPY', 'kwd'].map((code) => fromMinorUnits(5000, code).amount)).toEqual([50, 5000, 5]);
});

test.each([
  [{ daily: '€50' }, 'is not in USD'],
  [{ currency: 'EUR', daily: '$50' }, 'is not in EUR'],
  [{ currency: 'EUR', daily: '1.500 €' }, 'expected an amount in EUR'],
  [{ currency: '¥' }, 'ISO currency code'],
  [{ currency: 'ABC' }, 'ISO currency code'],
])('the limits %j are an error', (spendingLimits, message) => {
  expect(parse({ spendingLimits }).problems).toMatchObject([
    { severity: 'error', message: expect.stringContaining(message) },
  ]);
});

test('config set reads an amount in the currency of the file', () => {
  writeConfig({ security: { spendingLimits: { currency: 'EUR', perAction: '€40' } } });
  expect(cli(['config', 'set', 'security.spendingLimits.daily', '€75']).status).toBe(0);
  expect(cliJson('spending').limit).toBe(75);
  expect(cli(['config', 'set', 'security.spendingLimits.currency', 'GBP']).stderr).toContain('is not in GBP');
});

test('a request shows the currency, and a price in another is not counted', async () => {
  writeConfig({ ...YEN, approvals: { notify: false } });
  await says('codex', callOn('codex', 'shop/pay', { amount: 4000 }));
  await says('codex', callOn('codex', 'shop/pay', { amount: 9000, currency: 'KRW' }));
  expect(cli(['approve']).stdout).toMatch(/^ +¥4,000$/m);
  expect(cliJson('spending').used).toBe(4000);
});
