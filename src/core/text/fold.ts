import { lazy } from './memo.ts';

const INVISIBLE = lazy(() => /\p{Default_Ignorable_Code_Point}/gu);
// No script stacks this many marks, and sorting a long run of them takes quadratic time.
const PILED_MARKS = lazy(() => /(\p{M}{30})\p{M}+/gu);
const PLAIN_ASCII = /^[\t\n\r -~]*$/;

/** One spelling for text that looks the same: no invisible characters, no full-width or decomposed forms. */
export function normalise(text: string): string {
  return PLAIN_ASCII.test(text) ? text : text.replace(INVISIBLE(), '').replace(PILED_MARKS(), '$1').normalize('NFKC');
}

/** `normalise`, and without case. Look-alikes from other alphabets stay different: they name different things. */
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

/** A table written as text: the items between white space. */
export function list(text: string): string[] {
  return text.trim().split(/\s+/);
}
