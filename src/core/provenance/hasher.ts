import { list } from '../text/fold.ts';

/** Longer words are told apart by their start and their length. */
const MAX_HASHED_LENGTH = 256;

/** What people write in place of punctuation to get an address past a filter: `bob at example dot com`. */
const JOINERS = list(
  'at dot period dash hyphen underscore slash www http https hxxp hxxps アット アットマーク ドット 点',
);

/**
 * Turns words into 32-bit numbers that say nothing without the session's key. It is HalfSipHash-1-3: a megabyte holds
 * some 300,000 words and pairs, and an HMAC of each would take a second.
 */
export class Hasher {
  readonly #k0: number;
  readonly #k1: number;
  readonly #message = new Int32Array(MAX_HASHED_LENGTH / 2 + 1);
  readonly #joiners: ReadonlySet<number>;
  /** Spares nearly every word the look-up in that set. */
  readonly #mayJoin = new Uint8Array(1024);

  /** `key` is at least 16 hexadecimal digits. */
  constructor(key: string) {
    this.#k0 = Number.parseInt(key.slice(0, 8), 16) | 0;
    this.#k1 = Number.parseInt(key.slice(8, 16), 16) | 0;
    this.#joiners = new Set(JOINERS.map((word) => this.of(word)));
    for (const joiner of this.#joiners) this.#mayJoin[joiner & 1023] = 1;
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

  /** One number for two, in this order. Both are keyed already, so mixing them is enough. */
  pair(first: number, second: number): number {
    const mixed = Math.imul(first ^ (first >>> 15) ^ this.#k1, 0x85ebca6b);
    const sum = (mixed ^ (mixed >>> 13)) + second;
    return Math.imul(sum ^ (sum >>> 16), 0xc2b2ae35);
  }

  /** Visits the words of folded text. A Chinese character or a hiragana is a word of its own. */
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
          if (this.#mayJoin[word & 1023] === 0 || !this.#joiners.has(word)) visit(word, start, at, digits);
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

/** For any character but a Latin letter. */
function scriptOf(code: number): number {
  if (code < 0xc0) return code >= 48 && code <= 57 ? SPACED : GAP;
  if (code < 0x2000 || (code >= 0xac00 && code < 0xd7b0)) return SPACED;
  if (code > 0x30a0 && code < 0x3100) return code === 0x30fb ? GAP : KATAKANA;
  return code > 0x3040 && code < 0xa000 ? UNSPACED : GAP;
}
