import { type Action, type Effect, mayUpload, weightyEffects } from '../actions/action.ts';
import type { Place } from '../actions/place.ts';
import { mailboxOf } from '../actions/recipients.ts';
import { findSecrets } from '../actions/secrets.ts';
import { isKnown } from '../actions/unknown.ts';
import { hasWildcard } from '../actions/wildcards.ts';
import { builtInRule } from './catalogue.ts';
import type { Decision, Objection } from './decision.ts';
import { realPathOf } from './files/spellings.ts';

const SCOPE_KINDS = ['path', 'recipient', 'host', 'command', 'tool'] as const;

/** What "always allow" covers: these rules' asks, for these things. It lifts no other rule, and never a block. */
export interface Scope {
  readonly kind: (typeof SCOPE_KINDS)[number];
  readonly values: readonly string[];
  readonly rules: readonly string[];
}

const MOST_VALUES = 5;

/** The scopes that would let this action through, the narrowest first. */
export function scopesFor({ objections }: Decision, action: Action, place: Place): Scope[] {
  if (objections.some(({ rule }) => builtInRule(rule)?.firm)) return [];
  const rules = [...new Set(objections.map(({ rule }) => rule))];
  return SCOPE_KINDS.flatMap((kind) => {
    const needed = objections.map((objection) => valuesOf(kind, objection, action, place));
    const values = [...new Set(needed.flatMap((some) => some ?? []))];
    const isUsable =
      !needed.includes(undefined) &&
      values.length <= MOST_VALUES &&
      values.every((value) => value.length <= 300 && findSecrets(value).length === 0);
    return isUsable ? { kind, values, rules } : [];
  });
}

export function isGranted(objection: Objection, scopes: readonly Scope[], action: Action, place: Place): boolean {
  const applicable = scopes.filter(({ rules }) => rules.includes(objection.rule));
  return SCOPE_KINDS.some((kind) => {
    const granted = applicable.flatMap((scope) => (scope.kind === kind ? scope.values : []));
    const covers = (value: string): boolean =>
      granted.some(
        (one) =>
          value === one ||
          (kind === 'path' && value.startsWith(`${one}/`)) ||
          (kind === 'command' && value.startsWith(`${one} `)),
      );
    return granted.length > 0 && (valuesOf(kind, objection, action, place)?.every(covers) ?? false);
  });
}

/** The things of this kind that an objection is about. Undefined if they do not account for all of it. */
function valuesOf(
  kind: Scope['kind'],
  { effect, rule }: Objection,
  action: Action,
  place: Place,
): string[] | undefined {
  if (kind === 'tool') return [action.tool];
  if (kind === 'path' && effect && mayUpload(effect, action)) return undefined;
  // What is at stake there is the file or the host, which the same command could name any other of.
  const isAboutAHost = effect?.kind === 'secret' || rule === 'download.run' || rule === 'network.delete';
  if (kind === 'command' && effect && ('path' in effect || isAboutAHost)) return undefined;
  if (kind === 'host' && isAboutAHost)
    return namesOf(
      action.effects.filter((one) => one.kind === 'contact'),
      kind,
      place,
    );
  const isAboutMoney = effect?.kind === 'spend';
  const causes =
    effect && !isAboutMoney
      ? [effect]
      : weightyEffects(action).filter(({ kind }) => kind !== 'spend' && kind !== 'type');
  return namesOf(causes, kind, place);
}

function namesOf(causes: readonly Effect[], kind: Scope['kind'], place: Place): string[] | undefined {
  const values = causes.map((cause) => nameOf(kind, cause, place));
  return values.length > 0 && values.every((value) => value !== undefined && isKnown(value))
    ? (values as string[])
    : undefined;
}

export function nameOf(kind: Scope['kind'], effect: Effect, place: Place): string | undefined {
  if (kind === 'command') return prefixOf(effect.part.layers?.at(-1));
  if (kind === 'host') return effect.kind === 'contact' ? effect.host : undefined;
  if (kind === 'path')
    return 'path' in effect && !effect.remote && !hasWildcard(effect.path) ? realPathOf(effect, place) : undefined;
  if (effect.kind !== 'send') return undefined;
  const { recipient } = effect;
  return recipient.kind === 'email'
    ? mailboxOf(recipient)
    : recipient.kind === 'phone'
      ? recipient.digits
      : recipient.name || undefined;
}

/** The program, its first operand, and the options around that: `git push --force`. */
function prefixOf(words: readonly string[] | undefined): string | undefined {
  if (!words) return undefined;
  const operands = words.flatMap((word, index) => (index > 0 && !word.startsWith('-') ? index : []));
  return words
    .slice(0, operands[1])
    .map((word) => (/\s/.test(word) ? JSON.stringify(word) : word))
    .join(' ');
}
