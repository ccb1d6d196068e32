import type { Node } from 'jsonc-parser';
import { splitPrefix } from '../core/policy/scoped-rules.ts';
import { FILE_ACCESSES, type ScopedRule } from '../core/policy/settings.ts';
import { listOf, matchChoice, propertiesOf, type ReadContext, toNumber } from './fields.ts';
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

function readRule(node: Node, path: KeyPath, context: ReadContext): ScopedRule | undefined {
  const properties = propertiesOf(node, path, Object.keys(PROPERTIES), context);
  const text = (key: string): string | undefined =>
    (properties.get(key)?.type === 'string' && properties.get(key)?.value.trim()) || undefined;
  const written = matchChoice(text('then'), ['pass', 'allow', 'ask', 'warn', 'block', 'deny']);
  const then =
    written &&
    ({ pass: 'pass', allow: 'pass', ask: 'ask', warn: 'ask', block: 'block', deny: 'block' } as const)[written];
  const conditions = {
    command: text('command'),
    path: text('path'),
    access: matchChoice(text('access'), FILE_ACCESSES),
    tool: text('tool'),
    argumentBytesOver: toNumber(properties.get('argumentBytesOver')?.value),
  };
  const unreadableKey = (Object.keys(conditions) as (keyof typeof conditions)[]).find(
    (key) => properties.has(key) && conditions[key] === undefined,
  );
  const error = [
    unreadableKey &&
      `"${unreadableKey}" must be ${unreadableKey === 'access' ? FILE_ACCESSES.join(', ') : unreadableKey === 'argumentBytesOver' ? 'a number' : 'one piece of text'}`,
    // Ignoring a misspelt condition would make a pass rule match more than the user intended.
    then === 'pass' && properties.size < (node.children?.length ?? 0) && 'a pass rule must have no unknown key',
    Object.values(conditions).every((value) => value === undefined) &&
      'a rule needs "command", "path", "tool" or "argumentBytesOver"',
    conditions.access && !conditions.path && '"access" needs a "path"',
    splitPrefix(conditions.command ?? '').some((word) => /^(?:&&|\|\|?|;)$/.test(word)) &&
      '"command" is the start of one command, not a chain',
    !then && '"then" must be pass, ask or block',
  ].find(Boolean);
  if (!error && then) return { ...conditions, then, reason: text('reason') };
  context.report('error', node, path, String(error));
  // An invalid ask or block rule still asks, on whichever of its conditions could be read.
  const reason = `Your rule ${formatKey(path)} may apply, but cannot be read: ${error}.`;
  return then === 'pass' ? undefined : { ...conditions, then: 'ask', reason };
}
