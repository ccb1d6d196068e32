import { lazy } from './memo.ts';

const INVISIBLE = lazy(() => /\p{Default_Ignorable_Code_Point}/gu);
// No script stacks this many combining marks, and normalising a long run of them takes quadratic time.
const EXCESS_COMBINING_MARKS = lazy(() => /(\p{M}{30})\p{M}+/gu);
const PLAIN_ASCII = /^[\t\n\r -~]*$/;

/**
 * Gives text that looks the same a single spelling, with no invisible characters and no full-width or decomposed forms.
 */
export function normalise(text: string): string {
  return PLAIN_ASCII.test(text)
    ? text
    : text.replace(INVISIBLE(), '').replace(EXCESS_COMBINING_MARKS(), '$1').normalize('NFKC');
}

/**
 * Normalises text and lowers its case. Look-alike letters from other alphabets stay distinct, because they name
 * different things.
 */
export function fold(text: string): string {
  return normalise(text).toLowerCase();
}

export function wordsOf(text: string): string[] {
  if (PLAIN_ASCII.test(text)) return text.toLowerCase().match(/[a-z\d]+/g) ?? [];
  return fold(text).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

/** True for scripts that put no spaces between words, where whole-word matching cannot work. */
export function isUnspaced(text: string): boolean {
  return /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/u.test(text);
}

/** Splits on white space, so that a long list of words can be written as one string. */
export function list(text: string): string[] {
  return text.trim().split(/\s+/);
}
