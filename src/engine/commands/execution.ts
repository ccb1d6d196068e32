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

export interface Executed {
  /** `lost`: the sandbox went away under it. */
  readonly ending: 'exited' | 'timed-out' | 'cancelled' | 'lost';
  /** Null unless it exited by itself. */
  readonly exitCode: number | null;
  readonly backend: BackendName;
  /** What Carapace has to say of it, a sentence or two each. */
  readonly notes: readonly string[];
}
