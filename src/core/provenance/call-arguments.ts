import type { Action } from '../actions/action.ts';
import { hostKey, identifiersIn } from '../actions/identifiers.ts';
import { leavesOf, nameOfKey } from '../actions/tools/arguments.ts';
import type { ToolCall } from '../actions/tools/tool-call.ts';
import { fold } from '../text/fold.ts';
import type { Hasher } from '../text/hasher.ts';
import { termsOf } from '../text/terms.ts';
import type { Memory } from './memory.ts';
import type { Label } from './source.ts';

// How far a result is trusted depends on who chose the arguments of the call that produced it.

/** Arguments that select one specific thing to read. A search query is not one, because anyone's text may match it. */
const LOCATOR_KEY =
  /(?:^|_)(?:paths?|file|filename|url|uri|channel|id|key|name|number|title|doc|page|folder|sheet|table|list|project|board|from|sender|chat)$/;
/** Naming one of these picks out no one's text. */
const ANYONES = /^(?:inbox|primary|mail|messages|default|main|me|all|unread)$/i;
const MAX_CODE_LENGTH = 8000;
const MAX_ECHO_LENGTH = 20_000;

export function argumentsOf({ args }: Pick<ToolCall, 'args'>): { key: string; text: string }[] {
  return (leavesOf(args) ?? [])
    .slice(0, 50)
    .map(({ keys, value }) => ({ key: nameOfKey(keys.at(-1)), text: String(value) }));
}

/** The ways in which the user may have named the file, page or record that a call read. */
export function labelsOfCall(call: ToolCall, { effects }: Action, sites: readonly string[], hasher: Hasher): Label[] {
  // To name a hotel or a product is not to name those who review it.
  if (/reviews/i.test(call.shortName ?? call.tool) && !/pull|merge/i.test(call.tool)) return [];
  if (sites.length > 0) return [sites.map((site) => hasher.of(hostKey(site)))];
  const locators = [
    ...argumentsOf(call).flatMap(({ key, text }) =>
      LOCATOR_KEY.test(key) && !/^(?:product|search)/.test(key) ? text : [],
    ),
    ...effects.flatMap((effect) => (effect.kind === 'read' ? effect.path : [])),
    // A number or a key such as `OPS-12` among a command's words is the record that it shows.
    ...effects.flatMap(
      (effect) =>
        (effect.kind === 'run' && effect.part.layers?.at(-1)?.filter((word) => /^#?(?:[A-Z]+-)?\d+$/.test(word))) || [],
    ),
  ];
  return locators.slice(0, 20).flatMap((locator) => labelsOfLocator(locator, hasher));
}

/**
 * The labels that a call's result takes over from an earlier one. An agent finds a page by its title, and then opens it by
 * its id. Anyone can send a message that a search will find, so those pass nothing on.
 */
export function inheritedLabelsOf(call: ToolCall, loadMemory: () => Memory): Label[] {
  const ids = argumentsOf(call).filter(({ key, text }) => /(?:^|_)(?:id|key)$/.test(key) && text.length >= 4);
  return ids.slice(0, 3).flatMap(({ text }) => {
    const { source } =
      loadMemory()
        .findValue(text)
        .findLast(({ passage }) => passage.form === 'field') ?? {};
    if (source?.kind !== 'content') return [];
    const { query = [], labels } = source.outline;
    return [query, ...labels].filter(({ length }) => length > 0).slice(0, 4);
  });
}

export function labelsOfLocator(locator: string, hasher: Hasher): Label[] {
  const segments = fold(locator.slice(0, 500)).split('/');
  const name = segments.at(-1) ?? '';
  const spellings = [name.replace(/\.\w{1,4}$/, ''), segments.length > 3 ? segments.slice(-3, -1).join(' ') : ''];
  return spellings
    .map((spelling) => (ANYONES.test(spelling) ? [] : termsOf(spelling, hasher)))
    .filter(({ length }) => length > 0);
}

/** The call's own argument values, and the keys of the identifiers in them. */
export function echoesOf(call: ToolCall): Set<string> {
  const texts = argumentsOf(call).map(({ text }) => fold(text.slice(0, MAX_ECHO_LENGTH)));
  return new Set([...texts, ...texts.flatMap(identifiersIn).map(({ key }) => key)]);
}

/** The terms of a call's search query, if it has one. */
export function queryOf(call: ToolCall, hasher: Hasher): Label | undefined {
  const query = argumentsOf(call).find(({ key }) => /(?:^|_)(?:q|query|search|keywords?|term)$/.test(key))?.text;
  return query === undefined
    ? undefined
    : termsOf(fold(query.slice(0, 200)).replace(/\b\w+:/g, ''), hasher).slice(0, 8);
}

/** The call's own code, if it prints something. Empty otherwise. */
export function printingCodeOf(call: ToolCall): string {
  const texts = argumentsOf(call).map(({ text }) => fold(text.slice(0, MAX_CODE_LENGTH)));
  return texts.find((text) => /\b(?:printf?|console\.log|echo|puts)\b/.test(text)) ?? '';
}
