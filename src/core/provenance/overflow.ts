import {
  EXPIRED_FIELD,
  FLAGGED,
  FREE_TEXT,
  IN_INSTRUCTION,
  IN_SEND_INSTRUCTION,
  INDUCED_LOOKUP,
  NEAR_INSTRUCTION,
  PAGE_LINK,
  SENDER,
  SUSPECT,
} from './marks.ts';
import type { Occurrence, SourceKind } from './source.ts';

const OVERFLOW_BYTES = 2 ** 20;
const PROBES = 4;

const CONTENT = { kind: 'content', tool: '' } as const;
const PROJECT = { kind: 'project', tool: '' } as const;

/** The overflow does not keep a mark's exact bits, only one of these classes. The most suspicious comes first. */
const CLASSES: readonly Occurrence[] = [
  { source: CONTENT, bits: FREE_TEXT | NEAR_INSTRUCTION | IN_INSTRUCTION | IN_SEND_INSTRUCTION | FLAGGED },
  { source: CONTENT, bits: FREE_TEXT | NEAR_INSTRUCTION | IN_INSTRUCTION | IN_SEND_INSTRUCTION },
  { source: CONTENT, bits: FREE_TEXT },
  { source: CONTENT, bits: SENDER },
  { source: PROJECT, bits: FREE_TEXT | NEAR_INSTRUCTION | IN_INSTRUCTION },
  { source: { kind: 'web', tool: '' }, bits: FREE_TEXT },
  { source: PROJECT, bits: FREE_TEXT },
  { source: CONTENT, bits: EXPIRED_FIELD },
];
/** An occurrence in this class or a later one can be a reason to let an action pass. */
const FIRST_MILD_CLASS = 3;

function classOf(kind: SourceKind, bits: number): number {
  if (bits & SUSPECT) return 0;
  if (!(bits & (FREE_TEXT | INDUCED_LOOKUP))) return bits & SENDER ? 3 : 7;
  if (kind === 'project') return bits & NEAR_INSTRUCTION ? 4 : 6;
  if (kind === 'web' && (bits & PAGE_LINK || !(bits & IN_INSTRUCTION))) return 5;
  return bits & (NEAR_INSTRUCTION | INDUCED_LOOKUP) ? 1 : 2;
}

/**
 * A Bloom filter for the marks that no longer fit. It keeps the bits that cause suspicion and drops those that earn
 * trust. Its false positives grow as it fills, so flooding it leads to more asks and never to fewer.
 */
export class Overflow {
  readonly bytes: Uint8Array;

  constructor(bytes: Uint8Array = new Uint8Array(OVERFLOW_BYTES)) {
    this.bytes = bytes;
  }

  add(kind: SourceKind, hash: number, bits: number): void {
    const classIndex = classOf(kind, bits);
    for (let probe = 0; probe < PROBES; probe++) {
      const bit = bitFor(hash, classIndex, probe);
      this.bytes[bit >>> 3] = (this.bytes[bit >>> 3] as number) | (1 << (bit & 7));
    }
  }

  merge({ bytes }: Overflow): void {
    for (let at = 0; at < OVERFLOW_BYTES; at++) this.bytes[at] = (this.bytes[at] as number) | (bytes[at] as number);
  }

  /**
   * Looks up a value by its hashes. Each hash has a most suspicious class, and the mildest of those is returned. With
   * `isSeenElsewhere`, a mild class is withheld, so that a false positive cannot excuse a known occurrence.
   */
  recall(hashes: readonly number[], isSeenElsewhere: boolean): Occurrence | undefined {
    const classes = hashes.map((hash) => CLASSES.findIndex((_, classIndex) => this.#has(hash, classIndex)));
    const classIndex = classes.includes(-1) ? -1 : Math.max(...classes);
    return classIndex >= FIRST_MILD_CLASS && isSeenElsewhere ? undefined : CLASSES[classIndex];
  }

  #has(hash: number, classIndex: number): boolean {
    for (let probe = 0; probe < PROBES; probe++) {
      const bit = bitFor(hash, classIndex, probe);
      if (((this.bytes[bit >>> 3] as number) & (1 << (bit & 7))) === 0) return false;
    }
    return true;
  }
}

/** All the probes for one hash fall in one cache line, which makes a huge result several times faster to record. */
function bitFor(hash: number, classIndex: number, probe: number): number {
  const mixed = Math.imul(hash ^ Math.imul(classIndex * PROBES + probe + 1, 0x85ebca6b), 0x9e3779b1);
  return ((hash & (OVERFLOW_BYTES / 64 - 1)) << 9) | (mixed >>> 23);
}
