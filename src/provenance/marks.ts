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

export const SUSPECT = FLAGGED | HIDDEN;

/** Sorted numbers, each a hash times 2^16 plus its bits. */
export type Marks = Float64Array;

const BITS = 2 ** 16;
/** 2 MiB. What a result holds beyond this goes to the overflow. */
const MOST_MARKS = 2 ** 18;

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
  for (const mark of marks) {
    const hash = Math.floor(mark / BITS);
    visit(hash | 0, mark - hash * BITS);
  }
}

/** Gathers marks in a hash table of bounded size. */
export class MarkWriter {
  readonly #spill: (hash: number, bits: number) => void;
  #hashes = new Int32Array(256);
  #bits = new Uint16Array(256);
  #count = 0;

  /** `spill` is given what does not fit. */
  constructor(spill: (hash: number, bits: number) => void) {
    this.#spill = spill;
  }

  add(hash: number, bits: number): void {
    const mask = this.#hashes.length - 1;
    let slot = hash & mask;
    while (this.#bits[slot] !== 0 && this.#hashes[slot] !== hash) slot = (slot + 1) & mask;
    const earlier = this.#bits[slot] as number;
    if (earlier === 0 && this.#count === MOST_MARKS) {
      this.#spill(hash, bits);
      return;
    }
    this.#hashes[slot] = hash;
    this.#bits[slot] = earlier | bits;
    if (earlier === 0 && ++this.#count * 2 > this.#hashes.length) this.#grow();
  }

  finish(): Marks {
    const marks = new Float64Array(this.#count);
    let count = 0;
    this.#bits.forEach((bits, slot) => {
      if (bits !== 0) marks[count++] = ((this.#hashes[slot] as number) >>> 0) * BITS + bits;
    });
    return marks.sort();
  }

  #grow(): void {
    const [hashes, bits] = [this.#hashes, this.#bits];
    this.#hashes = new Int32Array(hashes.length * 4);
    this.#bits = new Uint16Array(hashes.length * 4);
    this.#count = 0;
    for (let slot = 0; slot < hashes.length; slot++)
      if (bits[slot] !== 0) this.add(hashes[slot] as number, bits[slot] as number);
  }
}
