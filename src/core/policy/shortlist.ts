import { memoise } from '../text/memo.ts';

const LONG_LIST = 200;
/** A process that looks a list up more often than this is better served by an index of all of it. */
const MAX_SEARCHES = 6;

const searchOf = memoise((entries: readonly string[]) => ({
  left: /[\n\r\u2028\u2029]/.test(entries.join('')) ? 0 : MAX_SEARCHES,
  text: entries.join('\n'),
}));

/**
 * The entries of a long list that may bear on one look-up. Reading 10,000 entries takes longer than the rest of a hook, and
 * searching them as text does not. An entry is left out only if it has the form `simple` and not the form `relevant`.
 */
export function shortlist(entries: readonly string[], simple: string, relevant: () => string): readonly string[] {
  if (entries.length < LONG_LIST || searchOf(entries).left-- <= 0) return entries;
  return searchOf(entries).text.match(new RegExp(`^(?:(?!(?:${simple})$).+|${relevant()})$`, 'gim')) ?? [];
}

/** A pattern for exactly one of these texts. */
export function anyOf(texts: readonly string[]): string {
  return `(?:${texts.map((text) => text.replace(/[^\w-]/g, '\\$&')).join('|')})`;
}

/** Two labels or more, which is no IP address. Such a name is read as it is written. */
export const SIMPLE_HOST = String.raw`(?!.*xn--|.{250})(?:[a-z\d-]+\.)+[a-z]+`;
