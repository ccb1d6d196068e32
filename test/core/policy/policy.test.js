import { mkdirSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import {
  browse,
  CLI,
  email,
  guardWith,
  inHome,
  inProject,
  logEntries,
  purchase,
  rulesOf,
} from '../../support/carapace.js';

const rule = (field, operator, value, then) => ({ if: { field, operator, value }, then });
const write = (target) => ({ action_type: 'file_write', target, description: 'Save' });

test('a decision lists every finding, the strictest first, each with its cause and next step', () => {
  const guard = guardWith({ security: { domains: { blocked: ['shop.example'] } } });
  const { verdict, level, findings } = guard.verify(purchase(30));
  expect({ verdict, level }).toEqual({ verdict: 'block', level: 'danger' });
  expect(findings).toEqual([
    {
      rule: 'domains.blocked',
      verdict: 'block',
      part: 'shop.example',
      reason: 'shop.example is on the blocked domains list.',
      next: expect.stringContaining('security.domains.blocked'),
    },
    {
      rule: 'spending.warn-above',
      verdict: 'ask',
      part: 'amount 30',
      reason: expect.stringContaining('$20'),
      next: expect.stringContaining('Ask the user'),
    },
  ]);
});

describe('custom rules', () => {
  test('a rule on amount does not match an action that has none', () => {
    const guard = guardWith({ security: { customRules: [rule('amount', 'less_than', 5, 'block')] } });
    expect([email('a@example.com'), purchase(4), purchase(5)].map((action) => guard.verify(action).verdict)).toEqual([
      'pass',
      'block',
      'pass',
    ]);
  });

  test('contains sees through invisible and full-width characters', () => {
    const guard = guardWith({ security: { customRules: [rule('description', 'contains', 'payroll', 'warn')] } });
    expect(
      ['Send the Ｐay\u200broll', 'Send the pay slip'].map((text) => guard.verify(email('a', text)).verdict),
    ).toEqual(['warn', 'pass']);
  });

  test('a pass rule lifts asks in its scope, and never a block', () => {
    const guard = guardWith({ security: { customRules: [rule('target', 'equals', 'shop.example', 'pass')] } });
    const verdicts = [purchase(30), purchase(30, 'Buy', 'other.example'), purchase(60), purchase(-1)].map(
      (action) => guard.verify(action).verdict,
    );
    expect(verdicts).toEqual(['pass', 'warn', 'block', 'warn']);
  });
});

test('disabledRules switches off an ask, and never a block', () => {
  const guard = guardWith({ security: { disabledRules: ['spending.unknown-amount', 'spending.per-action'] } });
  expect([undefined, 60].map((amount) => guard.verify(purchase(amount)).verdict)).toEqual(['pass', 'block']);
});

describe('modes', () => {
  test('strict asks where balanced passes', () => {
    expect(guardWith({}).verify(browse('example.com')).verdict).toBe('pass');
    expect(rulesOf(guardWith({ security: { mode: 'strict' } }).verify(browse('example.com')))).toEqual(['mode.strict']);
  });

  test('observe records what it would have done, and still protects Carapace', () => {
    const guard = guardWith({ security: { mode: 'observe' } });
    expect(guard.verify(purchase(500))).toMatchObject({
      verdict: 'pass',
      reason: expect.stringContaining('would have been blocked'),
    });
    expect(logEntries().at(-1).observed).toBe('block');
    expect(guard.verify(write('~/.carapace/config.json')).verdict).toBe('block');
  });
});

describe("Carapace's own files", () => {
  test.for([
    '~/.CARAPACE/config.json',
    '../.carapace/logs.db',
    '$HOME/.carapace/insights.md',
    'notes.txt, ~/.carapace/.secret',
    'link/config.json',
    CLI,
  ])('writing %s is blocked', (target) => {
    const guard = guardWith({});
    symlinkSync(inHome(), inProject('link'));
    expect(rulesOf(guard.verify(write(target)))).toContain('guard.files');
  });

  test('a home elsewhere is covered, and a neighbour with a like name is not', () => {
    mkdirSync(inProject('guard'));
    const guard = guardWith(undefined, { home: inProject('guard') });
    expect(
      ['guard/config.json', 'guard-notes.md', '~/.carapace-notes'].map((path) => guard.verify(write(path)).verdict),
    ).toEqual(['block', 'pass', 'pass']);
  });
});
