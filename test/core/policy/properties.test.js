import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseConfig } from '../../../src/config/parse.ts';
import { defaultConfigText } from '../../../src/config/spec.ts';
import { ACTION_TYPES } from '../../../src/core/actions/action-types.ts';
import { describeDeclared } from '../../../src/core/actions/declared.ts';
import { decide } from '../../../src/core/policy/decide.ts';
import { severity } from '../../../src/core/policy/decision.ts';
import { cliJson, guardWith } from '../../support/carapace.js';
import { EMPTY_CONTEXT } from '../../support/context.js';
import { startFromReadyHome } from '../../support/ready-home.js';

startFromReadyHome();

const SEEDED = { seed: 20_260_310, numRuns: 500 };

const NAMES = [
  'a@example.com',
  'b@bad.example',
  '@example.com',
  'bad.example',
  'https://example.com/x',
  'Ann',
  '+15550100199',
  'pay',
  '$30',
  '*',
  '',
];
const name = fc.constantFrom(...NAMES);
const names = fc.array(name, { maxLength: 3 });
const fragment = fc.oneof(
  name,
  fc.string({ unit: 'binary', maxLength: 6 }),
  fc.constantFrom(...'<>"(),;:@/\\%~[]\0\ud800 \n', 'mailto:', 'file://', 'https://'),
);
const text = fc.array(fragment, { maxLength: 6 }).map((parts) => parts.join(''));
const amount = fc.option(fc.oneof(fc.integer({ min: 0, max: 100 }), fc.double({ noNaN: true })), { nil: undefined });
const fields = fc.record({
  type: fc.constantFrom(...ACTION_TYPES),
  target: fc.oneof(name, text),
  description: text,
  amount,
});
const rule = (then) =>
  fc.record({
    if: fc.oneof(
      fc.record({
        field: fc.constantFrom('target', 'description', 'action_type'),
        operator: fc.constantFrom('equals', 'contains'),
        value: name,
      }),
      fc.record({
        field: fc.constant('amount'),
        operator: fc.constantFrom('greater_than', 'less_than'),
        value: fc.nat(100),
      }),
    ),
    then,
  });
const list = fc.record({
  mode: fc.constantFrom('blocklist', 'allowlist'),
  allowed: fc.array(fc.oneof(name, text), { maxLength: 3 }),
  blocked: names,
});
const security = fc.record({
  mode: fc.constantFrom('balanced', 'strict', 'observe'),
  contacts: list,
  domains: list,
  blockedActions: fc.subarray(ACTION_TYPES, { maxLength: 2 }),
  customRules: fc.array(rule(fc.constantFrom('pass', 'warn', 'block')), { maxLength: 4 }),
});

function severityOf(action, settings) {
  const { config } = parseConfig(Buffer.from(JSON.stringify({ security: settings })));
  const described = describeDeclared(action, EMPTY_CONTEXT);
  return severity(decide(described, { readings: [config.security] }, EMPTY_CONTEXT)(15_000).verdict);
}

test('adding a block rule never loosens a verdict', () => {
  fc.assert(
    fc.property(
      fields,
      security,
      rule(fc.constant('block')),
      name,
      fc.constantFrom(...ACTION_TYPES),
      (action, base, extra, entry, type) => {
        const before = severityOf(action, base);
        for (const addition of [
          { customRules: [extra, ...base.customRules] },
          { contacts: { ...base.contacts, blocked: [...base.contacts.blocked, entry] } },
          { domains: { ...base.domains, blocked: [...base.domains.blocked, entry] } },
          { blockedActions: [...base.blockedActions, type] },
        ]) {
          expect(severityOf(action, { ...base, ...addition })).toBeGreaterThanOrEqual(before);
        }
      },
    ),
    SEEDED,
  );
});

test('the order of rules never changes a verdict', () => {
  const shuffled = (items) => fc.shuffledSubarray(items, { minLength: items.length });
  const shuffledList = ({ mode, allowed, blocked }) =>
    fc.record({ mode: fc.constant(mode), allowed: shuffled(allowed), blocked: shuffled(blocked) });
  const pairs = security.chain((base) =>
    fc.tuple(
      fc.constant(base),
      fc.record({
        customRules: shuffled(base.customRules),
        contacts: shuffledList(base.contacts),
        domains: shuffledList(base.domains),
      }),
    ),
  );
  fc.assert(
    fc.property(fields, pairs, (action, [base, reordered]) => {
      expect(severityOf(action, { ...base, ...reordered })).toBe(severityOf(action, base));
    }),
    SEEDED,
  );
});

test('no action throws or fails to be recorded, and the chain holds whatever was in it', () => {
  const guard = guardWith({
    security: { contacts: { blocked: NAMES.slice(1, 7) }, domains: { blocked: ['casino', 'bad.example'] } },
  });
  fc.assert(
    fc.property(fields, text, ({ type, ...rest }, loggedType) => {
      const { findings, verification_key } = guard.verify({ action_type: type, ...rest });
      expect(findings.map((finding) => finding.rule)).not.toContain('guard.error');
      expect(guard.log({ action_type: loggedType, ...rest, result: 'success', tier: 3, verification_key }).logged).toBe(
        true,
      );
    }),
    SEEDED,
  );
  expect(cliJson('audit', 'verify')).toMatchObject({ ok: true, entries: 2 * SEEDED.numRuns });
});

test('no config throws: each gives rules, or an error', () => {
  const keys = fc.constantFrom(
    'security',
    'anchor',
    'contacts',
    'blocked',
    'customRules',
    'if',
    'value',
    'then',
    'priorities',
    'mode',
    '__proto__',
  );
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof(
      { maxDepth: 5 },
      fc.jsonValue({ maxDepth: 1 }),
      fc.dictionary(keys, tie('tree')),
      fc.array(tie('tree'), { maxLength: 2 }),
    ),
  }));
  fc.assert(
    fc.property(
      fc.oneof(
        fc.uint8Array(),
        tree.map((value) => Buffer.from(JSON.stringify(value))),
      ),
      (bytes) => {
        const { config, problems } = parseConfig(bytes);
        expect(config !== undefined || problems.some((problem) => problem.severity === 'error')).toBe(true);
      },
    ),
    SEEDED,
  );
});

test('a config cut short at any point is an error', () => {
  const whole = Buffer.from(defaultConfigText().trimEnd());
  for (let length = 0; length < whole.length; length++)
    expect(parseConfig(whole.subarray(0, length)).config).toBeUndefined();
  expect(parseConfig(whole).problems).toEqual([]);
});
