import { constants } from 'node:os';
import { clip, messageOf, printable } from '../../core/text/display.ts';

/** One inert line on stderr, which clients keep as a server's log. */
export function logError(problem: unknown): void {
  process.stderr.write(`carapace: ${printable(clip(messageOf(problem), 500))}\n`);
}

/** Calls `end` for the first of each signal that asks a process to end. A second one of a kind ends it at once. */
export function onEndingSignal(end: (exitCode: number, signal: NodeJS.Signals) => unknown): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.once(signal, () => end(128 + constants.signals[signal], signal));
}
