import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withValue } from '../../src/config/edit.ts';
import { parseConfig } from '../../src/config/parse.ts';

const edited = (text, key, value) => withValue(Buffer.from(text), key, JSON.stringify(value)).toString();

test('whatever becomes of a list, the comments in it stay', () => {
  const names = fc.shuffledSubarray([...'abcdef']);
  const layout = fc.record({
    eol: fc.constantFrom('\n', '\r\n'),
    isInline: fc.boolean(),
    hasTrailingComma: fc.boolean(),
  });
  const property = fc.property(names, names, layout, (before, after, { eol, isInline, hasTrailingComma }) => {
    const items = before.map((name, index) => {
      const comma = index < before.length - 1 || hasTrailingComma ? ',' : '';
      return isInline ? `"${name}" /* of ${name}, */${comma} ` : `${eol}    "${name}"${comma} // of ${name},`;
    });
    const result = edited(
      `{ "anchor": { "goals": [ /* first */ ${items.join('')}${isInline ? '' : `${eol}  `}] } }`,
      'anchor.goals',
      after,
    );
    expect(parseConfig(Buffer.from(result)).config.anchor.goals).toEqual(after);
    for (const comment of ['first', ...before.map((name) => `of ${name},`)]) expect(result).toContain(comment);
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
});

test('a rule that is edited keeps its comments, its spelling and its unknown keys, and so do its neighbours', () => {
  const text = `{ "security": { "rules": [
  // Never on Fridays.
  { "Command": "make deploy", "then": "deny", "ticket": 7 },
  { "path": "notes/**", "then": "ask" },
  { "tool": "pay", /* for now */ "then": "ask", "owner": "ops" }
] } }`;
  const rules = [
    { command: 'make deploy', then: 'block' },
    { tool: 'pay', then: 'block' },
    { tool: 'send', then: 'ask' },
  ];
  expect(edited(text, 'security.rules', rules)).toBe(`{ "security": { "rules": [
  // Never on Fridays.
  { "Command": "make deploy", "then": "deny", "ticket": 7 },
  { "tool": "pay", /* for now */ "then": "block", "owner": "ops" },
  { "tool": "send", "then": "ask" }
] } }`);
});

test.for([
  ['a blank entry', 'security.domains.blocked', '["a.example", /* keep */ ""]', ['a.example', 'b.example'], /keep/],
  [
    'a lone rule',
    'security.rules',
    '{ /* keep */ "tool": "a", "then": "ask" }',
    [
      { tool: 'a', then: 'ask' },
      { tool: 'b', then: 'ask' },
    ],
    /keep/,
  ],
  [
    'ranks that move up',
    'anchor.priorities',
    '[{"rank":1,"text":"one","note":"N1"},{"rank":2,"text":"two","note":"N2"}]',
    [{ rank: 1, text: 'two' }],
    /^(?!.*N1).*N2/s,
  ],
])('a list with %s keeps what belongs to its items', ([, key, written, value, kept]) => {
  const text = key.split('.').reduceRight((inner, name) => `{ "${name}": ${inner} }`, written);
  expect(edited(text, key, value)).toMatch(kept);
});
