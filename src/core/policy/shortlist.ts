import { memoise } from '../text/memo.ts';

const LONG_LIST = 200;
/** After this many searches of one list, it is cheaper for the process to index the whole list. */
const MAX_SEARCHES = 6;

const searchStateOf = memoise((entries: readonly string[]) => ({
  searchesLeft: /[\n\r\u2028\u2029]/.test(entries.join('')) ? 0 : MAX_SEARCHES,
  text: entries.join('\n'),
}));

/**
 * Narrows a long list to the entries that may match one look-up. Parsing 10,000 entries takes longer than the rest of a
 * hook, whereas one search of their text is fast. An entry is dropped only if it matches the pattern `simple` and not
 * the pattern `relevant`.
 */
export function shortlist(entries: readonly string[], simple: string, relevant: () => string): readonly string[] {
  if (entries.length < LONG_LIST || searchStateOf(entries).searchesLeft-- <= 0) return entries;
  return searchStateOf(entries).text.match(new RegExp(`^(?:(?!(?:${simple})$).+|${relevant()})$`, 'gim')) ?? [];
}

/** Builds a pattern that matches any one of these texts literally. */
export function anyOf(texts: readonly string[]): string {
  return `(?:${texts.map((text) => text.replace(/[^\w-]/g, '\\$&')).join('|')})`;
}

/** A host name of two or more labels that needs no normalising: it is neither an IP address nor punycode. */
export const SIMPLE_HOST = String.raw`(?!.*xn--|.{250})(?:[a-z\d-]+\.)+[a-z]+`;
