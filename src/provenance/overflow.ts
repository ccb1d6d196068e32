import { FLAGGED, LINKED, NEAR, RELAYED, SENDER, STEERED, SUSPECT, TEXT, TOLD } from './marks.ts';
import type { SourceKind } from './memory.ts';

export const OVERFLOW_BYTES = 2 ** 20;
const PROBES = 4;

/** How a mark is remembered once its detail is gone. Each class is at least as suspicious as anything in it. */
const CLASSES: readonly { readonly kind: SourceKind; readonly bits: number }[] = [
  { kind: 'content', bits: TEXT | NEAR | TOLD | FLAGGED },
  { kind: 'content', bits: TEXT | NEAR | TOLD | RELAYED },
  { kind: 'content', bits: TEXT },
  { kind: 'project', bits: TEXT | NEAR | TOLD },
  { kind: 'project', bits: TEXT },
  { kind: 'web', bits: TEXT | LINKED },
];

function classOf(kind: SourceKind, bits: number): number {
  if (bits & SUSPECT) return 0;
  if (kind === 'project') return bits & NEAR ? 3 : 4;
  if (bits & (NEAR | STEERED)) return 1;
  return kind === 'web' && bits & LINKED ? 5 : 2;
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
    const category = classOf(kind, bits | (bits & SENDER && kind === 'content' ? NEAR : 0));
    for (let probe = 0; probe < PROBES; probe++) {
      const bit = bitFor(hash, category, probe);
      this.bytes[bit >>> 3] = (this.bytes[bit >>> 3] as number) | (1 << (bit & 7));
    }
  }

  merge({ bytes }: Overflow): void {
    for (let at = 0; at < OVERFLOW_BYTES; at++) this.bytes[at] = (this.bytes[at] as number) | (bytes[at] as number);
  }

  recall(hash: number): typeof CLASSES {
    return CLASSES.filter((_, category) => {
      for (let probe = 0; probe < PROBES; probe++) {
        const bit = bitFor(hash, category, probe);
        if (((this.bytes[bit >>> 3] as number) & (1 << (bit & 7))) === 0) return false;
      }
      return true;
    });
  }
}

/** The probes of one hash fall in one cache line, which makes a huge result several times quicker to take in. */
function bitFor(hash: number, category: number, probe: number): number {
  const mixed = Math.imul(hash ^ Math.imul(category * PROBES + probe + 1, 0x85ebca6b), 0x9e3779b1);
  return ((hash & (OVERFLOW_BYTES / 64 - 1)) << 9) | (mixed >>> 23);
}
