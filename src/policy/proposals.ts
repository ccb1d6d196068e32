import { type Action, type Effect, weightyEffects } from '../actions/action.ts';
import type { Place } from '../actions/place.ts';
import { isKnown } from '../actions/unknown.ts';
import type { Decision } from './decision.ts';
import { nameOf, type Scope } from './grants.ts';

/** Entries for one of the user's lists. */
export interface Proposal {
  readonly label: string;
  readonly key: string;
  readonly entries: readonly unknown[];
}

const MOST_VALUES = 5;
const ALLOWLISTS = { recipient: 'contacts', host: 'domains', command: 'commands', tool: 'tools' } as const;

/** Rules that might settle this action for good, the narrowest first. Whether one does is for `decide` to say. */
export function proposalsFor(
  wanted: 'pass' | 'block',
  action: Action,
  { objections }: Decision,
  place: Place,
): Proposal[] {
  const causes = objections.flatMap(({ effect }) => effect ?? []);
  const effects =
    causes.length > 0 ? causes : weightyEffects(action).length > 0 ? weightyEffects(action) : action.effects;
  const valuesOf = (kind: Scope['kind'], from: readonly Effect[] = effects): string[] =>
    kind === 'tool' ? [action.tool] : [...new Set(from.flatMap((effect) => nameOf(kind, effect, place) ?? []))];
  const propose = (
    what: string,
    values: string[],
    key: string,
    entryOf = (value: string): unknown => value,
  ): Proposal[] => {
    // The log has cut or redacted such a value, so a rule made of it would match nothing.
    const isUsable =
      values.length > 0 &&
      values.length <= MOST_VALUES &&
      values.every((one) => one.trim() !== '' && one.length <= 300 && isKnown(one) && !one.includes('[redacted'));
    return isUsable
      ? [{ label: `${what} ${values.join(', ')}`, key: `security.${key}`, entries: values.map(entryOf) }]
      : [];
  };
  // A wildcard in what an agent wrote must not become one in a rule that lets things through.
  const literal = (values: string[]): string[] =>
    wanted === 'pass' && values.some((value) => /[*?[{]/.test(value)) ? [] : values;
  const then = wanted;
  const exact = propose('Any action on exactly', [action.target], 'customRules', (value) => ({
    if: { field: 'target', operator: 'equals', value },
    then,
    reason: '',
  }));
  const byPath = propose('The path', literal(valuesOf('path')), 'rules', (path) => ({ path, then }));
  const byCommand = propose('Commands that start with', literal(valuesOf('command')), 'rules', (command) => ({
    command,
    then,
  }));
  const byTool = propose('Every use of', literal(valuesOf('tool')), 'rules', (tool) => ({ tool, then }));
  if (wanted === 'block')
    return [
      ...propose('The recipient', valuesOf('recipient', action.effects), 'contacts.blocked'),
      ...propose('The host', valuesOf('host', action.effects), 'domains.blocked'),
      ...byCommand,
      ...byPath,
      ...exact,
      ...byTool,
    ];
  const allowlisted = (Object.keys(ALLOWLISTS) as (keyof typeof ALLOWLISTS)[])
    .filter((kind) => objections.some(({ rule }) => rule === `${ALLOWLISTS[kind]}.not-allowed`))
    .flatMap((kind) => propose(`The ${kind}`, literal(valuesOf(kind)), `${ALLOWLISTS[kind]}.allowed`));
  // Letting a shell or a file tool by would switch the guard off.
  const canDoAnything =
    action.effects.some((effect) => effect.kind === 'run' || 'path' in effect) || action.type === 'shell_command';
  return [...allowlisted, ...exact, ...byPath, ...byCommand, ...(canDoAnything ? [] : byTool)];
}
