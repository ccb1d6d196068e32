import { hostKey, identifiersIn } from '../actions/identifiers.ts';
import { fold, normalise } from '../text/fold.ts';
import type { Hasher } from '../text/hasher.ts';
import { FUNCTION_WORDS, termsOf } from '../text/terms.ts';
import { isVerb } from './grammar.ts';

const NAME =
  /(?<![A-Za-z])[A-Z][A-Za-z\u00c0-\u024f]+|(?<=\b(?:from|to|with|invite|ask|tell|email|text|message) )[a-z]{2,}|\b[a-z]{2,}(?=['’]s\b)/g;
const NOT_A_NAME =
  /^(?:inbox|mail|team|files?|ai|(?:mon|tues|wednes|thurs|fri|satur|sun)day|january|february|march|july|(?:septem|octo|novem|decem)ber)$/;

/** The words that may be someone's name: capitalised words, and words in a name's position, such as after "to". */
export function namesIn(text: string): string[] {
  const words = normalise(text).replace(/\S+/g, (word) => (/[@/]/.test(word) ? word.replace(/[!-~]+/g, ' ') : word));
  return [...words.matchAll(NAME)].flatMap(({ 0: written, index }) => {
    const name = written.toLowerCase();
    // "Mark" and "Bill" are names, unless they start a sentence or are in lower case.
    const isOrdinary =
      isVerb(name) && (written === name || /(?:^|[.!?:\n])\W{0,3}$/.test(words.slice(Math.max(0, index - 4), index)));
    return isOrdinary || FUNCTION_WORDS().has(name) || NOT_A_NAME.test(name) ? [] : name;
  });
}

/** Mailboxes that every organisation has. They do not identify a person. */
const ROLE_MAILBOX =
  /^(?:info|mail|admin|support|help|team|office|contact|billing|sales|service|security|account\w*|no|reply|noreply|notifications?)$/;
const UNSPACED_NAME =
  /[\u30a1-\u9fff]{1,6}(?=さん|様|くん|ちゃん|先生|[部課社]長)|(?<=[给給诉訴复系繫])[\u4e00-\u9fff]{2}/g;

const nameKey = (name: string): string => `name:${name}`;

/** The hashes of the people that a user's text speaks of, by name or by address. */
export function peopleIn(text: string, hasher: Hasher): number[] {
  const folded = fold(text);
  const keys = [
    ...namesIn(text).map(nameKey),
    ...identifiersIn(folded).flatMap(({ kind, key }) => (kind === 'link' ? [] : key)),
    ...(folded.match(/(?<!\S)#[a-z][\w-]*/g) ?? []),
  ];
  const unspaced = (folded.match(UNSPACED_NAME) ?? []).flatMap((name) => termsOf(name, hasher));
  return [...keys.map((key) => hasher.of(key)), ...unspaced];
}

/** The hashes by which a user's text may point to a file, page, record or person. */
export function mentionsIn(text: string, hasher: Hasher): number[] {
  const folded = fold(text);
  const hosts = identifiersIn(folded).flatMap(({ host }) => (host ? hasher.of(hostKey(host)) : []));
  return [...new Set([...peopleIn(text, hasher), ...hosts, ...termsOf(folded, hasher)])];
}

/** The hashes by which a user may have named the bearer of an address or a display name. Any one of them is enough. */
export function waysToName(person: string, hasher: Hasher): number[] {
  const text = fold(person.slice(0, 300));
  const words = text.replace(/@\S*/g, ' ').match(/[a-z\u00c0-\u1fff]{2,}/g) ?? [];
  const keys = [
    ...identifiersIn(text).flatMap(({ kind, key }) => (kind === 'link' ? [] : key)),
    ...(text.startsWith('#') ? [text] : words.filter((word) => !ROLE_MAILBOX.test(word)).map(nameKey)),
  ];
  const unspaced = /[\u3040-\u9fff]/.test(text) ? termsOf(text.replace(/[!-~]+/g, ' '), hasher) : [];
  return [...keys.map((key) => hasher.of(key)), ...unspaced];
}
