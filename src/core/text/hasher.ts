import { list } from './fold.ts';

/** For a longer word, only this many characters and the word's length are hashed. */
const MAX_HASHED_LENGTH = 256;

/**
 * Words that people write in place of punctuation to get an address past a filter, as in `bob at example dot com`. They
 * are skipped, so both spellings give the same hashes.
 */
const PUNCTUATION_WORDS = list(
  'at dot period dash hyphen underscore slash www http https hxxp hxxps アット アットマーク ドット 点',
);

/**
 * Hashes words to 32-bit numbers that reveal nothing without the session's key. It uses HalfSipHash-1-3 for speed: a
 * megabyte holds some 300,000 words and word pairs, and an HMAC of each would take a second.
 */
export class Hasher {
  readonly #k0: number;
  readonly #k1: number;
  readonly #message = new Int32Array(MAX_HASHED_LENGTH / 2 + 1);
  readonly #punctuationWords: ReadonlySet<number>;
  /** A quick filter on a hash's low bits, which saves the set look-up for nearly every word. */
  readonly #mayBePunctuation = new Uint8Array(1024);

  /** `key` is at least 16 hexadecimal digits. */
  constructor(key: string) {
    this.#k0 = Number.parseInt(key.slice(0, 8), 16) | 0;
    this.#k1 = Number.parseInt(key.slice(8, 16), 16) | 0;
    this.#punctuationWords = new Set(PUNCTUATION_WORDS.map((word) => this.of(word)));
    for (const hash of this.#punctuationWords) this.#mayBePunctuation[hash & 1023] = 1;
  }

  of(text: string, start = 0, end = text.length): number {
    const message = this.#message;
    const last = Math.min(end, start + MAX_HASHED_LENGTH);
    let count = 0;
    for (let at = start; at < last; at += 2)
      message[count++] = text.charCodeAt(at) | (at + 1 < last ? text.charCodeAt(at + 1) << 16 : 0);
    message[count++] = end - start;
    return this.#digest(count);
  }

  /** Combines two hashes into one, and their order matters. Both are already keyed, so a cheap mix is enough. */
  pair(first: number, second: number): number {
    const mixed = Math.imul(first ^ (first >>> 15) ^ this.#k1, 0x85ebca6b);
    const sum = (mixed ^ (mixed >>> 13)) + second;
    return Math.imul(sum ^ (sum >>> 16), 0xc2b2ae35);
  }

  /** Calls `visit` with the hash of each word of folded text. Each Chinese character or hiragana counts as one word. */
  eachWord(text: string, visit: (word: number, start: number, end: number, digits: number) => void): void {
    const { length } = text;
    let start = 0;
    let script = GAP;
    let digits = 0;
    for (let at = 0; at <= length; at++) {
      const code = at < length ? text.charCodeAt(at) : 32;
      const next = code >= 97 && code <= 122 ? SPACED : scriptOf(code);
      if (next !== script || script === UNSPACED) {
        if (script !== GAP) {
          const word = this.of(text, start, at);
          if (this.#mayBePunctuation[word & 1023] === 0 || !this.#punctuationWords.has(word))
            visit(word, start, at, digits);
        }
        start = at;
        script = next;
        digits = 0;
      }
      if (code <= 57 && code >= 48) digits++;
    }
  }

  wordsOf(folded: string): number[] {
    const words: number[] = [];
    this.eachWord(folded, (word) => words.push(word));
    return words;
  }

  #digest(count: number): number {
    const message = this.#message;
    let v0 = this.#k0;
    let v1 = this.#k1;
    let v2 = v0 ^ 0x6c796765;
    let v3 = v1 ^ 0x74656462;
    for (let round = 0; round < count + 3; round++) {
      const block = round < count ? (message[round] as number) : 0;
      v3 ^= block;
      if (round === count) v2 ^= 0xff;
      v0 = (v0 + v1) | 0;
      v1 = rotate(v1, 5) ^ v0;
      v0 = rotate(v0, 16);
      v2 = (v2 + v3) | 0;
      v3 = rotate(v3, 8) ^ v2;
      v0 = (v0 + v3) | 0;
      v3 = rotate(v3, 7) ^ v0;
      v2 = (v2 + v1) | 0;
      v1 = rotate(v1, 13) ^ v2;
      v2 = rotate(v2, 16);
      v0 ^= block;
    }
    return v1 ^ v3;
  }
}

function rotate(value: number, bits: number): number {
  return (value << bits) | (value >>> (32 - bits));
}

const GAP = 0;
const SPACED = 1;
const KATAKANA = 2;
const UNSPACED = 3;

/** Classifies a character for word splitting. The caller handles the letters a to z itself, for speed. */
function scriptOf(code: number): number {
  if (code < 0xc0) return code >= 48 && code <= 57 ? SPACED : GAP;
  if (code < 0x2000 || (code >= 0xac00 && code < 0xd7b0)) return SPACED;
  if (code > 0x30a0 && code < 0x3100) return code === 0x30fb ? GAP : KATAKANA;
  return code > 0x3040 && code < 0xa000 ? UNSPACED : GAP;
}
