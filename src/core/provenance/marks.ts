import type { Marks } from './source.ts';

const HASH_MULTIPLIER = 2 ** 16;

export function markOf(hash: number, passage: number): number {
  return (hash >>> 0) * HASH_MULTIPLIER + passage;
}

export function hashOfMark(mark: number): number {
  return Math.floor(mark / HASH_MULTIPLIER);
}

export function passageOfMark(mark: number): number {
  return mark - hashOfMark(mark) * HASH_MULTIPLIER;
}

/** The indexes of the passages that hold a hash. */
export function passagesWith(marks: Marks, hash: number): number[] {
  const lowest = markOf(hash, 0);
  const passages: number[] = [];
  for (let at = firstFrom(marks, lowest); (marks[at] ?? Number.POSITIVE_INFINITY) < lowest + HASH_MULTIPLIER; at++)
    passages.push((marks[at] as number) - lowest);
  return passages;
}

export function hasHash(marks: Marks, hash: number): boolean {
  const lowest = markOf(hash, 0);
  const at = firstFrom(marks, lowest);
  return at < marks.length && (marks[at] as number) < lowest + HASH_MULTIPLIER;
}

export function hasMark(marks: Marks, hash: number, passage: number): boolean {
  const mark = markOf(hash, passage);
  return marks[firstFrom(marks, mark)] === mark;
}

export function hasWord(words: Uint32Array, hash: number): boolean {
  return words[firstFrom(words, hash >>> 0)] === hash >>> 0;
}

function firstFrom(sorted: ArrayLike<number>, value: number): number {
  let low = 0;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] as number) < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

const RECENT_SIZE = 2048;
const MIN_RADIX_LENGTH = 4096;

/** Collects numbers into a sorted array of bounded size. Appending and then sorting is faster than a hash table. */
export class SortedSetWriter<Numbers extends Float64Array | Uint32Array> {
  readonly #make: (length: number) => Numbers;
  readonly #limit: number;
  readonly #spill: (value: number) => void;
  #buffer: Numbers;
  /** The numbers that were added lately, by their low bits. Most words of a text are repeats, and this drops them early. */
  readonly #recent = new Float64Array(RECENT_SIZE).fill(-1);
  #count = 0;
  #isFull = false;

  /** `spill` is called with each number that does not fit within `limit`. */
  constructor(make: (length: number) => Numbers, limit: number, spill: (value: number) => void) {
    this.#make = make;
    this.#limit = limit;
    this.#spill = spill;
    this.#buffer = make(256);
  }

  /** `hash` is well mixed, and the same for equal values. */
  add(value: number, hash: number): void {
    if (this.#recent[hash & (RECENT_SIZE - 1)] === value) return;
    this.#recent[hash & (RECENT_SIZE - 1)] = value;
    if (this.#count === this.#buffer.length) this.#makeRoom();
    if (this.#isFull) this.#spill(value);
    else this.#buffer[this.#count++] = value;
  }

  finish(): Numbers {
    if (!this.#isFull) this.#merge();
    return this.#buffer.slice(0, this.#count) as Numbers;
  }

  #makeRoom(): void {
    if (this.#buffer.length >= 2 * this.#limit) {
      this.#merge();
      return;
    }
    const larger = this.#make(Math.min(4 * this.#buffer.length, 2 * this.#limit));
    larger.set(this.#buffer);
    this.#buffer = larger;
  }

  #merge(): void {
    const filled = this.#buffer.subarray(0, this.#count);
    const values =
      filled instanceof Uint32Array && filled.length > MIN_RADIX_LENGTH ? radixSorted(filled) : filled.sort();
    let kept = 0;
    for (let at = 0; at < values.length; at++) {
      const value = values[at] as number;
      if (kept > 0 && value === values[kept - 1]) continue;
      if (kept < this.#limit) values[kept++] = value;
      else this.#spill(value);
    }
    this.#count = kept;
    this.#isFull = kept === this.#limit;
  }
}

/** Sorts in place. On a long text this is three times as fast as the built-in sort. */
function radixSorted(values: Uint32Array): Uint32Array {
  const spare = new Uint32Array(values.length);
  sortByBits(values, spare, 0);
  sortByBits(spare, values, 16);
  return values;
}

function sortByBits(from: Uint32Array, to: Uint32Array, shift: number): void {
  const starts = new Int32Array(2 ** 16 + 1);
  for (let at = 0; at < from.length; at++) (starts[(((from[at] as number) >>> shift) & 0xffff) + 1] as number)++;
  for (let digit = 0; digit < 2 ** 16; digit++) (starts[digit + 1] as number) += starts[digit] as number;
  for (let at = 0; at < from.length; at++) {
    const value = from[at] as number;
    to[(starts[(value >>> shift) & 0xffff] as number)++] = value;
  }
}
