import type { Occurrence, Passage, Source, SourceKind } from './source.ts';

const TEXT_BYTES = 2 ** 20;
/** Orders have a filter of their own, so that a flood of ordinary words cannot make every value look ordered. */
const ORDER_BYTES = 2 ** 17;
export const OVERFLOW_BYTES = TEXT_BYTES + ORDER_BYTES;
const BLOCK_BYTES = 64;
const PROBES = 4;

export const ANY_ACT = [
  'pay',
  'delete',
  'access',
  'credential',
  'send',
  'book',
  'publish',
  'browse',
  'change',
] as const;

/** The overflow keeps no passages, only one of these classes for each hash. Their order is stored. */
const CLASSES: readonly (readonly [SourceKind, Passage])[] = [
  ['content', { form: 'order', acts: ANY_ACT, sign: 'flagged' }],
  ['content', { form: 'order', acts: ANY_ACT }],
  ['content', { form: 'prose' }],
  ['content', { form: 'sender' }],
  ['project', { form: 'order', acts: ANY_ACT }],
  ['web', { form: 'prose' }],
  ['project', { form: 'prose' }],
];

function classOf(kind: SourceKind, { form, sign }: Passage): number | undefined {
  if (sign) return 0;
  if (form === 'field' || kind === 'user' || kind === 'own') return undefined;
  if (form === 'sender') return 3;
  if (form === 'order') return kind === 'project' ? 4 : 1;
  return kind === 'project' ? 6 : kind === 'web' || kind === 'search' ? 5 : 2;
}

/**
 * A Bloom filter for what no longer fits in a session's memory. It keeps only grounds for suspicion, so its false hits,
 * which grow as it fills, lead to more asks and never to fewer.
 */
export class Overflow {
  readonly bytes = new Uint8Array(OVERFLOW_BYTES);

  static from(stored: Uint8Array): Overflow {
    const overflow = new Overflow();
    overflow.merge(stored);
    return overflow;
  }

  add(kind: SourceKind, hash: number, passage: Passage): void {
    const classIndex = classOf(kind, passage);
    for (let probe = 0; classIndex !== undefined && probe < PROBES; probe++) {
      const bit = bitFor(hash, classIndex, probe);
      this.bytes[bit >>> 3] = (this.bytes[bit >>> 3] as number) | (1 << (bit & 7));
    }
  }

  merge(stored: Uint8Array): void {
    const { bytes } = this;
    for (let at = 0; at < stored.length; at++) bytes[at] = (bytes[at] as number) | (stored[at] as number);
    // Before database format 5, orders shared the one filter. Folding it onto the smaller one keeps every hit.
    for (let at = 0; stored.length === TEXT_BYTES && at < TEXT_BYTES; at++)
      (bytes[TEXT_BYTES + (at % ORDER_BYTES)] as number) |= stored[at] as number;
  }

  /** Each class that may hold all of these hashes. */
  recall(hashes: readonly number[]): Occurrence[] {
    return CLASSES.flatMap(([kind, passage], classIndex) =>
      hashes.every((hash) => this.#has(hash, classIndex))
        ? { source: lostSource(kind), passage, isRecalled: true }
        : [],
    );
  }

  #has(hash: number, classIndex: number): boolean {
    for (let probe = 0; probe < PROBES; probe++) {
      const bit = bitFor(hash, classIndex, probe);
      if (((this.bytes[bit >>> 3] as number) & (1 << (bit & 7))) === 0) return false;
    }
    return true;
  }
}

function lostSource(kind: SourceKind): Source {
  const outline = { turn: -1, labels: [], passages: [] };
  return { kind, tool: '', marks: new Float64Array(), words: new Uint32Array(), outline };
}

const IS_ORDER = CLASSES.map(([, { form }]) => form === 'order');

/** All the probes for one hash fall in one cache line, which makes a huge result several times faster to record. */
function bitFor(hash: number, classIndex: number, probe: number): number {
  const mixed = Math.imul(hash ^ Math.imul(classIndex * PROBES + probe + 1, 0x85ebca6b), 0x9e3779b1);
  const block = IS_ORDER[classIndex]
    ? TEXT_BYTES / BLOCK_BYTES + (hash & (ORDER_BYTES / BLOCK_BYTES - 1))
    : hash & (TEXT_BYTES / BLOCK_BYTES - 1);
  return (block << 9) | (mixed >>> 23);
}
