import { FLAGGED, FORGOTTEN, LINKED, NEAR, RELAYED, SENDER, STEERED, SUSPECT, TEXT, TOLD } from './marks.ts';
import type { Occurrence, SourceKind } from './memory.ts';

const OVERFLOW_BYTES = 2 ** 20;
const PROBES = 4;

const CONTENT = { kind: 'content', tool: '' } as const;
const PROJECT = { kind: 'project', tool: '' } as const;

/** How a mark is remembered once its detail is gone, the most suspicious first. */
const CLASSES: readonly Occurrence[] = [
  { source: CONTENT, bits: TEXT | NEAR | TOLD | RELAYED | FLAGGED },
  { source: CONTENT, bits: TEXT | NEAR | TOLD | RELAYED },
  { source: CONTENT, bits: TEXT },
  { source: CONTENT, bits: SENDER },
  { source: PROJECT, bits: TEXT | NEAR | TOLD },
  { source: { kind: 'web', tool: '' }, bits: TEXT },
  { source: PROJECT, bits: TEXT },
  { source: CONTENT, bits: FORGOTTEN },
];
/** From this class on, a sighting can be a reason to pass. */
const FIRST_MILD = 3;

function classOf(kind: SourceKind, bits: number): number {
  if (bits & SUSPECT) return 0;
  if (!(bits & (TEXT | STEERED))) return bits & SENDER ? 3 : 7;
  if (kind === 'project') return bits & NEAR ? 4 : 6;
  if (kind === 'web' && (bits & LINKED || !(bits & TOLD))) return 5;
  return bits & (NEAR | STEERED) ? 1 : 2;
}

/**
 * A Bloom filter for what no longer fits. It keeps suspicion and drops trust, and the fuller it gets the more it
 * wrongly recalls, so a flood leads to more asks and never to fewer.
 */
export class Overflow {
  readonly bytes: Uint8Array;

  constructor(bytes: Uint8Array = new Uint8Array(OVERFLOW_BYTES)) {
    this.bytes = bytes;
  }

  add(kind: SourceKind, hash: number, bits: number): void {
    const category = classOf(kind, bits);
    for (let probe = 0; probe < PROBES; probe++) {
      const bit = bitFor(hash, category, probe);
      this.bytes[bit >>> 3] = (this.bytes[bit >>> 3] as number) | (1 << (bit & 7));
    }
  }

  merge({ bytes }: Overflow): void {
    for (let at = 0; at < OVERFLOW_BYTES; at++) this.bytes[at] = (this.bytes[at] as number) | (bytes[at] as number);
  }

  /** The most suspicious class that each hash is in, or worse. `isSeenElsewhere`: a mild class is then not to excuse it. */
  recall(hashes: readonly number[], isSeenElsewhere: boolean): Occurrence | undefined {
    const classes = hashes.map((hash) => CLASSES.findIndex((_, category) => this.#has(hash, category)));
    const category = classes.includes(-1) ? -1 : Math.max(...classes);
    return category >= FIRST_MILD && isSeenElsewhere ? undefined : CLASSES[category];
  }

  #has(hash: number, category: number): boolean {
    for (let probe = 0; probe < PROBES; probe++) {
      const bit = bitFor(hash, category, probe);
      if (((this.bytes[bit >>> 3] as number) & (1 << (bit & 7))) === 0) return false;
    }
    return true;
  }
}

/** The probes of one hash fall in one cache line, which makes a huge result several times quicker to take in. */
function bitFor(hash: number, category: number, probe: number): number {
  const mixed = Math.imul(hash ^ Math.imul(category * PROBES + probe + 1, 0x85ebca6b), 0x9e3779b1);
  return ((hash & (OVERFLOW_BYTES / 64 - 1)) << 9) | (mixed >>> 23);
}
