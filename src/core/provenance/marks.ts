// Where something stood, as bits. They are stored, so a bit never changes its meaning.

/** In free text. */
export const TEXT = 1;
/** The value of a structured field, such as a participant or a product's id. */
export const FIELD = 2;
/** In a field that names a record's author. Anyone can be one. */
export const SENDER = 4;
/** In a sentence that tells the reader to do something. */
export const TOLD = 8;
/** In such a sentence, or next to one. */
export const NEAR = 16;
/** In or after a phrase that speaks to an agent. */
export const FLAGGED = 32;
/** In an instruction that a person would not see, or could not read. */
export const HIDDEN = 64;
/** In a file, page or record that the user named. */
export const NAMED = 128;
/** In what someone wrote whom the user named. */
export const FROM_NAMED = 256;
/** In instructions that the user said to follow. */
export const DELEGATED = 512;
/** In a row of a table or list. */
export const LISTED = 1024;
/** A page's own link: in its markup, or to its own site. */
export const LINKED = 2048;
/** In the answer to a look-up that free text asked for. */
export const STEERED = 4096;
/** A host that the agent has been let to contact. */
export const VISITED = 8192;

/** In an order to send or post something. */
export const RELAYED = 16384;

/** In a field, so long ago that this no longer vouches for it. */
export const FORGOTTEN = 32768;

export const SUSPECT = FLAGGED | HIDDEN;

/** Sorted numbers, each a hash times 2^16 plus its bits. */
export type Marks = Float64Array;

const BITS = 2 ** 16;
/** 2 MiB. What a result holds beyond this goes to the overflow. */
const MAX_MARKS = 2 ** 18;

export function bitsOf(marks: Marks, hash: number): number {
  const least = (hash >>> 0) * BITS;
  let low = 0;
  for (let high = marks.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if ((marks[middle] as number) < least) low = middle + 1;
    else high = middle;
  }
  const bits = (marks[low] ?? Number.POSITIVE_INFINITY) - least;
  return bits < BITS ? bits : 0;
}

export function eachMark(marks: Marks, visit: (hash: number, bits: number) => void): void {
  for (let at = 0; at < marks.length; at++) {
    const mark = marks[at] as number;
    const hash = Math.floor(mark / BITS);
    visit(hash | 0, mark - hash * BITS);
  }
}

/** Gathers marks in bounded space. Appending and then sorting is several times quicker than a hash table this large. */
export class MarkWriter {
  readonly #spill: (hash: number, bits: number) => void;
  #list: List;
  #count = 0;
  #isFull = false;

  /** `spill` is given what does not fit. */
  constructor(expected: number, spill: (hash: number, bits: number) => void) {
    this.#spill = spill;
    this.#list = listOf(Math.min(Math.ceil(expected) + 64, 2 * MAX_MARKS));
  }

  add(hash: number, bits: number): void {
    if (this.#count === this.#list.hashes.length) this.#makeRoom();
    if (this.#isFull) {
      this.#spill(hash, bits);
    } else {
      this.#list.hashes[this.#count] = hash;
      this.#list.bits[this.#count++] = bits;
    }
  }

  finish(): Marks {
    if (!this.#isFull) this.#merge();
    const { hashes, bits } = this.#list;
    const marks = new Float64Array(this.#count);
    for (let at = 0; at < marks.length; at++) marks[at] = (hashes[at] as number) * BITS + (bits[at] as number);
    return marks;
  }

  #makeRoom(): void {
    const { hashes, bits } = this.#list;
    if (hashes.length >= 2 * MAX_MARKS) {
      this.#merge();
      return;
    }
    this.#list = listOf(Math.min(4 * hashes.length, 2 * MAX_MARKS));
    this.#list.hashes.set(hashes);
    this.#list.bits.set(bits);
  }

  /** Sorts the list, and joins the bits of equal hashes. */
  #merge(): void {
    const { hashes, bits } = sorted(this.#list, this.#count);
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

interface List {
  readonly hashes: Uint32Array;
  readonly bits: Uint16Array;
}

function listOf(length: number): List {
  return { hashes: new Uint32Array(length), bits: new Uint16Array(length) };
}

/** A radix sort, in place, a byte at a time. */
function sorted(list: List, count: number): List {
  const spare = listOf(count);
  for (const shift of [0, 16]) {
    sortByByte(list, spare, count, shift);
    sortByByte(spare, list, count, shift + 8);
  }
  return list;
}

function sortByByte({ hashes, bits }: List, to: List, count: number, shift: number): void {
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
