import type { Readable, Writable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { lineSplitter } from '../../core/text/lines.ts';

const LARGE_CHUNK_BYTES = 16_384;

/** Reads lines no faster than their destination takes them. A last line needs no newline. */
export function readLines(
  input: Readable,
  onLine: (line: string | undefined) => void,
  congestion: () => Promise<unknown> | undefined,
  onOversize?: (outline: string) => void,
): void {
  const split = lineSplitter((line) => line?.trim() !== '' && onLine(line), onOversize);
  input.on('data', (chunk: Buffer) => {
    split(chunk);
    // After a large chunk this yields to the event loop, or a flood of input would starve timers and signals.
    const cleared = congestion() ?? (chunk.length > LARGE_CHUNK_BYTES ? setImmediate() : undefined);
    if (!cleared) return;
    input.pause();
    void cleared.then(() => input.resume());
  });
  input.on('end', () => split(Buffer.from('\n')));
}

const draining = new WeakMap<Writable, Promise<void>>();

/** Resolves when a full stream has drained or closed. Undefined if it is not full. */
export function congestionOf(output: Writable): Promise<void> | undefined {
  if (!output.writableNeedDrain) return undefined;
  const drained =
    draining.get(output) ??
    new Promise<void>((resolve) => {
      const done = (): void => {
        output.off('drain', done).off('close', done);
        draining.delete(output);
        resolve();
      };
      output.on('drain', done).on('close', done);
    });
  draining.set(output, drained);
  return drained;
}

/** Waits for `work`, but no longer than `ms`. */
export async function atMost(ms: number, work: Promise<unknown>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  await Promise.race([work, new Promise((resolve) => (timer = setTimeout(resolve, ms)))]);
  clearTimeout(timer);
}
