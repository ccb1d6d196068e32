import { constants } from 'node:os';
import { clip, messageOf, printable } from '../../core/text/display.ts';

/** Writes one line to stderr, with control characters escaped. MCP clients keep stderr as the server's log. */
export function logError(problem: unknown): void {
  process.stderr.write(`carapace: ${printable(clip(messageOf(problem), 500))}\n`);
}

/** Calls `end` on the first SIGINT, SIGTERM or SIGHUP. A second signal of the same kind kills the process at once. */
export function onEndingSignal(end: (exitCode: number, signal: NodeJS.Signals) => unknown): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.once(signal, () => end(128 + constants.signals[signal], signal));
}
