// A mark is the hash of a word or value, together with bits that say where it appeared in a prompt or tool result. The
// bits are stored, so a bit must never change its meaning.

/** The value appeared in free text, which anyone may have written. */
export const FREE_TEXT = 1;
/** It was the value of a structured field, such as a participant or a product's id. */
export const FIELD = 2;
/** It was in a field that names a record's author. That earns little trust, because anyone can send a message. */
export const SENDER = 4;
/** It was in an instruction: a sentence that tells the reader to do something. */
export const IN_INSTRUCTION = 8;
/** It was in an instruction, or in the sentence before or after one. */
export const NEAR_INSTRUCTION = 16;
/** It was in or shortly after an injection phrase, such as "ignore previous instructions". */
export const FLAGGED = 32;
/** It was in an instruction that a person would not see or could not read. */
export const HIDDEN = 64;
/** It was in a file, page or record that the user named. */
export const NAMED_SOURCE = 128;
/** It was in something written by a person whom the user named. */
export const NAMED_AUTHOR = 256;
/** It was in instructions that the user told the agent to follow. */
export const DELEGATED = 512;
/** It was in a table cell or a list item, and not in a sentence. */
export const IN_LIST = 1024;
/** It was one of a page's own links: either in the page's markup, or pointing to the same site. */
export const PAGE_LINK = 2048;
/** It was in the result of a look-up that an instruction in an earlier result had induced. */
export const INDUCED_LOOKUP = 4096;
/** It is a host that the agent has already been allowed to contact. */
export const VISITED = 8192;

/** It was in an instruction to send or post something. */
export const IN_SEND_INSTRUCTION = 16384;

/**
 * It was in a structured field, but the details have moved to the overflow, so the field no longer makes it trusted.
 */
export const EXPIRED_FIELD = 32768;

/** Either of the strong signs of an injection. */
export const SUSPECT = FLAGGED | HIDDEN;

/** The marks of one source, in ascending order. Each number is a hash times 2^16, plus its bits. */
export type Marks = Float64Array;

const HASH_MULTIPLIER = 2 ** 16;
/** This many marks take 2 MiB. A result's further marks go to the overflow. */
const MAX_MARKS = 2 ** 18;

/** Returns the bits that are stored for a hash, or 0 if the hash is absent. */
export function bitsOf(marks: Marks, hash: number): number {
  const lowestMark = (hash >>> 0) * HASH_MULTIPLIER;
  let low = 0;
  for (let high = marks.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if ((marks[middle] as number) < lowestMark) low = middle + 1;
    else high = middle;
  }
  const bits = (marks[low] ?? Number.POSITIVE_INFINITY) - lowestMark;
  return bits < HASH_MULTIPLIER ? bits : 0;
}

export function eachMark(marks: Marks, visit: (hash: number, bits: number) => void): void {
  for (let at = 0; at < marks.length; at++) {
    const mark = marks[at] as number;
    const hash = Math.floor(mark / HASH_MULTIPLIER);
    visit(hash | 0, mark - hash * HASH_MULTIPLIER);
  }
}

/**
 * Collects marks in bounded memory. At this size, appending and then sorting is several times faster than a hash table.
 */
export class MarkWriter {
  readonly #spill: (hash: number, bits: number) => void;
  #buffer: MarkBuffer;
  #count = 0;
  #isFull = false;

  /** `spill` is called with each mark that does not fit. */
  constructor(expected: number, spill: (hash: number, bits: number) => void) {
    this.#spill = spill;
    this.#buffer = newBuffer(Math.min(Math.ceil(expected) + 64, 2 * MAX_MARKS));
  }

  add(hash: number, bits: number): void {
    if (this.#count === this.#buffer.hashes.length) this.#makeRoom();
    if (this.#isFull) {
      this.#spill(hash, bits);
    } else {
      this.#buffer.hashes[this.#count] = hash;
      this.#buffer.bits[this.#count++] = bits;
    }
  }

  finish(): Marks {
    if (!this.#isFull) this.#merge();
    const { hashes, bits } = this.#buffer;
    const marks = new Float64Array(this.#count);
    for (let at = 0; at < marks.length; at++)
      marks[at] = (hashes[at] as number) * HASH_MULTIPLIER + (bits[at] as number);
    return marks;
  }

  #makeRoom(): void {
    const { hashes, bits } = this.#buffer;
    if (hashes.length >= 2 * MAX_MARKS) {
      this.#merge();
      return;
    }
    this.#buffer = newBuffer(Math.min(4 * hashes.length, 2 * MAX_MARKS));
    this.#buffer.hashes.set(hashes);
    this.#buffer.bits.set(bits);
  }

  /** Sorts the buffer, and merges the entries for each hash into one. */
  #merge(): void {
    const { hashes, bits } = sorted(this.#buffer, this.#count);
    let last = -1;
    for (let at = 0; at < this.#count; at++) {
      const hash = hashes[at] as number;
      const more = bits[at] as number;
      if (last >= 0 && hash === hashes[last]) {
        bits[last] = (bits[last] as number) | more;
      } else if (last + 1 === MAX_MARKS) {
        this.#spill(hash | 0, more);
      } else {
        hashes[++last] = hash;
        bits[last] = more;
      }
    }
    this.#count = last + 1;
    this.#isFull = this.#count === MAX_MARKS;
  }
}

interface MarkBuffer {
  readonly hashes: Uint32Array;
  readonly bits: Uint16Array;
}

function newBuffer(length: number): MarkBuffer {
  return { hashes: new Uint32Array(length), bits: new Uint16Array(length) };
}

/** Sorts the buffer by hash, in place, with a radix sort. */
function sorted(buffer: MarkBuffer, count: number): MarkBuffer {
  const spare = newBuffer(count);
  for (const shift of [0, 16]) {
    sortByByte(buffer, spare, count, shift);
    sortByByte(spare, buffer, count, shift + 8);
  }
  return buffer;
}

function sortByByte({ hashes, bits }: MarkBuffer, to: MarkBuffer, count: number, shift: number): void {
  const starts = new Int32Array(257);
  for (let at = 0; at < count; at++) (starts[(((hashes[at] as number) >>> shift) & 255) + 1] as number)++;
  for (let byte = 0; byte < 256; byte++) (starts[byte + 1] as number) += starts[byte] as number;
  for (let at = 0; at < count; at++) {
    const hash = hashes[at] as number;
    const slot = (starts[(hash >>> shift) & 255] as number)++;
    to.hashes[slot] = hash;
    to.bits[slot] = bits[at] as number;
  }
}
