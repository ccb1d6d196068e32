import { readFileSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { schemaText } from '../../src/engine/runtime.ts';
import {
  cli,
  cliJson,
  email,
  guardWith,
  inHome,
  logEntries,
  purchase,
  rulesOf,
  writeConfig,
} from '../support/carapace.js';

const CLEAN = JSON.stringify(
  { security: { spendingLimits: { perAction: 5 }, contacts: { mode: 'allowlist', allowed: ['José'] } } },
  null,
  2,
);
const verdictsOf = (guard) =>
  [purchase(5), purchase(6), email('José'), email('other')].map((action) => guard.verify(action).verdict);
const UNDER_CLEAN = ['pass', 'block', 'pass', 'block'];

test.for([
  ['a byte order mark', `\uFEFF${CLEAN}`],
  ['UTF-16', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')],
  ['big-endian UTF-16 with no mark', Buffer.from(CLEAN, 'utf16le').swap16()],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['comments and trailing commas', `// Rules\n${CLEAN.replace('5', '5, /* low */')}`],
  ['no-break spaces', CLEAN.replaceAll('  ', '\u00a0\u00a0')],
  ['an amount as text', CLEAN.replace('5', '"$5.00"')],
  ['other capitals', CLEAN.replace('allowlist', 'AllowList').replace('perAction', 'per_action')],
  ['a lone string for a list', CLEAN.replace(/\[\s*"José"\s*\]/, '"José"')],
])('a config with %s reads as a clean one', ([, content]) => {
  const guard = guardWith(content);
  expect(verdictsOf(guard)).toEqual(UNDER_CLEAN);
  expect(guard.status().health).toBe('HEALTHY');
});

test('an edit applies to the next decision, however quickly it follows', () => {
  const guard = guardWith({});
  for (const perAction of [1, 9, 2, 8, 3, 7]) {
    writeConfig({ security: { spendingLimits: { perAction } } });
    expect(guard.verify(purchase(5)).verdict).toBe(perAction < 5 ? 'block' : 'pass');
  }
});

describe('an unusable config', () => {
  const FAULTS = [
    ['is cut short', CLEAN.slice(0, 70), /line 5: .*cut short|line \d+/],
    ['is empty', '', /line 1: the file is empty/],
    [
      'has a limit that is no amount',
      CLEAN.replace('5', '"lots"'),
      /line 4: security.spendingLimits.perAction: .*"lots"/,
    ],
    ['has a mode that does not exist', CLEAN.replace('allowlist', 'alowlist'), /line 7: security.contacts.mode/],
    ['is not UTF-8', Buffer.from(CLEAN, 'latin1'), /line 9: .*not UTF-8/],
    ['is a list', '[]', /expected an object/],
    ['is too large', `{${' '.repeat(5 * 1024 * 1024)}}`, /5 MiB/],
    ['is nested too deeply', '['.repeat(200_000), /nested too deeply/],
  ];

  test.for(FAULTS)('that %s leaves the last good one in force, also for a new process', ([, content, cause]) => {
    const running = guardWith(CLEAN);
    writeConfig(content);
    for (const guard of [running, guardWith()]) {
      expect(verdictsOf(guard)).toEqual(UNDER_CLEAN);
      expect(guard.status()).toMatchObject({ health: 'WARNING', health_reasons: [expect.stringMatching(cause)] });
    }
  });

  test.for(FAULTS)(
    'that %s passes nothing risky when there is no good one, until it is mended',
    ([, content, cause]) => {
      const guard = guardWith(content);
      expect(guard.verify(purchase(1))).toMatchObject({ verdict: 'warn', reason: expect.stringMatching(cause) });
      expect(guard.status().health).toBe('ALERT');
      expect(cli(['config', 'validate'])).toMatchObject({ status: 1, stdout: expect.stringMatching(cause) });
      writeConfig(CLEAN);
      expect(verdictsOf(guard)).toEqual(UNDER_CLEAN);
    },
  );

  test('cannot switch on observe mode', () => {
    expect(guardWith({ security: { mode: 'observe', contacts: 7 } }).verify(purchase(1)).verdict).toBe('warn');
  });

  test('still tightens where it can be read: a faulty new rule asks where it might apply', () => {
    const guard = guardWith({});
    writeConfig({
      security: {
        contacts: { blocked: ['eve'] },
        customRules: [{ if: { field: 'target', operator: 'has', value: 'prod' }, then: 'block' }],
      },
    });
    expect(['eve', 'prod', 'other'].map((to) => guard.verify(email(to)).verdict)).toEqual(['block', 'warn', 'pass']);
  });

  test('a deleted file is not replaced by the defaults, and init puts it back', () => {
    guardWith(CLEAN);
    rmSync(inHome('config.json'));
    expect(verdictsOf(guardWith())).toEqual(UNDER_CLEAN);
    cli(['init', '--no-demo']);
    expect(readFileSync(inHome('config.json'), 'utf8')).toBe(CLEAN);
  });
});

describe('a slip in a key', () => {
  test('is reported with the nearest known key', () => {
    writeConfig('{"security": {\n"spendingLimit": {}}}');
    expect(cliJson('config', 'validate')).toEqual({
      valid: true,
      problems: [
        {
          severity: 'warning',
          key: 'security.spendingLimit',
          line: 2,
          message: expect.stringContaining('"spendingLimits"'),
        },
      ],
    });
  });

  test.for([
    ['{"spendingLimits": {"perActon": 5}}', 'pass', 'block'],
    ['{"spendingLimits": {"perAction": 5, "perAction": 500}}', 'pass', 'block'],
    ['{"blockedActions": ["make_purchases"]}', 'block', 'block'],
    ['{"spendingLimits": {"colour": 5}}', 'pass', 'pass'],
  ])('%s never loosens', ([security, ...verdicts]) => {
    const guard = guardWith(`{"security": ${security}}`);
    expect([5, 6].map((amount) => guard.verify(purchase(amount)).verdict)).toEqual(verdicts);
  });

  test.for([
    '{"contacts": {"blocked": ["eve"]}}',
    '{"security": {"blockedContacts": ["eve"]}}',
    '{"security.contacts.blocked": ["eve"]}',
  ])('%s is in the wrong place, so the last good rules stay', (misplaced) => {
    const guard = guardWith({ security: { contacts: { blocked: ['eve'] } } });
    writeConfig(misplaced);
    expect(['eve', 'ann'].map((to) => guard.verify(email(to)).verdict)).toEqual(['block', 'pass']);
    expect(guard.status().health_reasons).toEqual([expect.stringContaining('at security.contacts')]);
  });

  test('an allowed list that is not in use is pointed out', () => {
    expect(cli(['config', 'set', 'security.domains.allowed', 'example.com'])).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('no effect until'),
    });
  });

  test('does not raise a limit either', () => {
    expect(rulesOf(guardWith('{"security": {"spendingLimits": {"perActon": 500}}}').verify(purchase(60)))).toContain(
      'spending.per-action',
    );
  });
});

test("carapace-dashboard's zeros, nulls and blanks leave a config usable", () => {
  const guard = guardWith({
    security: {
      keyRotationMinutes: 0,
      customRules: [{ if: { field: 'amount', operator: 'greater_than', value: null }, then: 'block', reason: '' }],
    },
    anchor: { refreshIntervalMinutes: 0, goals: [''], priorities: [{ rank: 1, text: '' }], constraints: [''] },
  });
  expect(guard.verify(email('a'))).toMatchObject({ verdict: 'pass', key_expires_in_minutes: 30 });
  expect(guard.verify(purchase(1)).verdict).toBe('warn');
  expect(guard.anchor().anchor_block).toMatchObject({ goals: [], priorities: [], constraints: [] });
});

describe('config set', () => {
  test('keeps comments, unknown keys, line ends and encoding, and is logged', () => {
    const encode = (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le');
    const file = (daily) =>
      `{\n\t// Mine\n\t"theme": "dark",\n\t"security": {\n\t\t"spending_limits": { "daily": ${daily} } // tight\n\t}\n}\n`;
    writeConfig(encode(file(10)));
    expect(cli(['config', 'set', 'security.spendingLimits.daily', '$75']).status).toBe(0);
    expect(readFileSync(inHome('config.json'))).toEqual(encode(file(75)));
    expect(cli(['config', 'get', 'security.spendingLimits.daily']).stdout).toBe('75\n');
    expect(logEntries()).toMatchObject([
      { kind: 'admin', action_type: 'config_set', target: 'security.spendingLimits.daily' },
    ]);
  });

  test('says what a list lost when it was replaced, and nothing when it only grew', () => {
    const set = (...sites) => cli(['config', 'set', 'security.domains.blocked', JSON.stringify(sites)]).stderr;
    set('a.example');
    expect(set('a.example', 'b.example')).not.toContain('no longer');
    expect(set('b.example')).toContain('no longer holds ["a.example"]');
  });

  test('adds a missing section, and takes bare text as a list of one', () => {
    writeConfig('{} // nothing yet');
    cli(['config', 'set', 'anchor.goals', 'Clear the inbox, then rest']);
    expect(cliJson('config', 'get', 'anchor.goals')).toEqual(['Clear the inbox, then rest']);
    expect(readFileSync(inHome('config.json'), 'utf8')).toContain('// nothing yet');
  });

  test.for([
    ['security.mode', 'lax', 'one of balanced, strict, observe'],
    ['security.spendingLimits.daily', '-5', '0 or more'],
    ['daily', '5', 'security.spendingLimits.daily'],
    ['security.contacts.blocked', '[a, b]', 'not valid JSON'],
    ['security.blockedActions', 'email', 'not an action type'],
  ])('refuses %s = %s and changes nothing', ([key, value, cause]) => {
    writeConfig(CLEAN);
    expect(cli(['config', 'set', key, value])).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
    expect(readFileSync(inHome('config.json'), 'utf8')).toBe(CLEAN);
  });
});

test('the shipped JSON Schema is current', async () => {
  await expect(schemaText()).toMatchFileSnapshot('../../config.schema.json');
});
