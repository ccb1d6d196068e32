import { readSync, writeSync } from 'node:fs';
import { MAX_MESSAGE_BYTES, TOO_LARGE } from '../../core/text/lines.ts';

// A hook lives for a few milliseconds, and Node's streams would take several of them to load.

const STALLED_AFTER_MS = 10_000;

export class EventTooLarge extends Error {
  /** The first part of the event's text. */
  readonly start: string;

  constructor(start: string) {
    super(`it is ${TOO_LARGE}`);
    this.start = start;
  }
}

export function readStdin(): string {
  const chunks: Buffer[] = [];
  for (let size = 0; ; ) {
    const chunk = Buffer.allocUnsafe(65_536);
    const length = retryOnEagain(() => readSync(0, chunk));
    if (length === 0) return Buffer.concat(chunks).toString();
    size += length;
    if (size > MAX_MESSAGE_BYTES) throw new EventTooLarge(Buffer.concat(chunks, 65_536).toString());
    chunks.push(chunk.subarray(0, length));
  }
}

export function writeAll(descriptor: 1 | 2, text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length; ) written += retryOnEagain(() => writeSync(descriptor, bytes, written));
}

/** Retries a read or write on EAGAIN, because a host may pass a non-blocking pipe. */
function retryOnEagain(transfer: () => number): number {
  for (let waited = 0; ; waited++) {
    try {
      return transfer();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN' || waited > STALLED_AFTER_MS) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
