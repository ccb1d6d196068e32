import type { Node } from 'jsonc-parser';
import { splitPrefix } from '../core/policy/scoped-rules.ts';
import { FILE_ACCESSES, type ScopedRule } from '../core/policy/settings.ts';
import { listOf, pick, propertiesOf, type Reading, toNumber } from './fields.ts';
import { formatKey, type KeyPath } from './problem.ts';

const PROPERTIES = {
  command: { type: 'string', description: 'The first words of a command.' },
  path: { type: 'string', description: 'A glob.' },
  access: { enum: FILE_ACCESSES, description: 'With `path`: only this kind of access. `write` covers every change.' },
  tool: { type: 'string', description: 'A tool name; `*` is a wildcard.' },
  argumentBytesOver: { type: 'number', minimum: 0 },
  then: { enum: ['pass', 'ask', 'block'] },
  reason: { type: 'string' },
};

export const scopedRules = listOf(
  { type: 'object', required: ['then'], properties: PROPERTIES, additionalProperties: false },
  'Rules by `command` prefix, `path` glob, `tool` name or `argumentBytesOver`, each with `then`: `pass`, `ask` or `block`.',
  readRule,
);

function readRule(node: Node, path: KeyPath, reading: Reading): ScopedRule | undefined {
  const parts = propertiesOf(node, path, Object.keys(PROPERTIES), reading);
  const text = (key: string): string | undefined =>
    (parts.get(key)?.type === 'string' && parts.get(key)?.value.trim()) || undefined;
  const written = pick(text('then'), ['pass', 'allow', 'ask', 'warn', 'block', 'deny']);
  const then =
    written &&
    ({ pass: 'pass', allow: 'pass', ask: 'ask', warn: 'ask', block: 'block', deny: 'block' } as const)[written];
  const conditions = {
    command: text('command'),
    path: text('path'),
    access: pick(text('access'), FILE_ACCESSES),
    tool: text('tool'),
    argumentBytesOver: toNumber(parts.get('argumentBytesOver')?.value),
  };
  const unread = (Object.keys(conditions) as (keyof typeof conditions)[]).find(
    (key) => parts.has(key) && conditions[key] === undefined,
  );
  const fault = [
    unread &&
      `"${unread}" must be ${unread === 'access' ? FILE_ACCESSES.join(', ') : unread === 'argumentBytesOver' ? 'a number' : 'one piece of text'}`,
    // Dropping a condition that is misspelt would widen a rule that lets things through.
    then === 'pass' && parts.size < (node.children?.length ?? 0) && 'a pass rule must have no unknown key',
    Object.values(conditions).every((value) => value === undefined) &&
      'a rule needs "command", "path", "tool" or "argumentBytesOver"',
    conditions.access && !conditions.path && '"access" needs a "path"',
    splitPrefix(conditions.command ?? '').some((word) => /^(?:&&|\|\|?|;)$/.test(word)) &&
      '"command" is the start of one command, not a chain',
    !then && '"then" must be pass, ask or block',
  ].find(Boolean);
  if (!fault && then) return { ...conditions, then, reason: text('reason') };
  reading.report('error', node, path, String(fault));
  // What can be read of it still asks.
  const reason = `Your rule ${formatKey(path)} may apply, but cannot be read: ${fault}.`;
  return then === 'pass' ? undefined : { ...conditions, then: 'ask', reason };
}
