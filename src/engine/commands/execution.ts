import type { Readable } from 'node:stream';
import type { BackendName } from '../../sandbox/backend.ts';
import type { Listener } from '../../sandbox/shell.ts';

export interface Execution {
  readonly command: string;
  readonly input: string | Readable;
  readonly output: Listener['output'];
  /** Both outputs arrive as stdout, in the order in which they were written. */
  readonly isMerged?: boolean;
  readonly signal?: AbortSignal | undefined;
  /** Default: `sandbox.timeoutSeconds`. */
  readonly timeoutSeconds?: number | undefined;
  /** A server has no time limit, and no cap on its output. */
  readonly isServer?: boolean;
}

export interface ExecutionResult {
  /** `lost` means that the sandbox ended while the command was running. */
  readonly ending: 'exited' | 'timed-out' | 'cancelled' | 'lost';
  /** Null unless the command exited by itself. */
  readonly exitCode: number | null;
  readonly backend: BackendName;
  /** Carapace's remarks on the run, each a sentence or two. */
  readonly notes: readonly string[];
}
