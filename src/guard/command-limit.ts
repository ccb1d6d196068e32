import type { Config } from '../config/spec.ts';
import type { Listener } from '../sandbox/shell.ts';
import { isStopped } from '../store/signals.ts';
import type { Execution } from './sandboxed.ts';
import type { AgentSession } from './session.ts';

const TAIL_BYTES = 8000;
const STOP_POLL_MS = 500;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The time limit, the cap on output and the emergency stop, for one command. */
export class CommandLimit {
  ending: 'timed-out' | 'cancelled' | undefined;
  tail: Buffer = Buffer.alloc(0);
  readonly #controller = new AbortController();
  readonly #execution: Execution;
  readonly #seconds: number;
  readonly #timers: NodeJS.Timeout[];
  #bytesLeft: number;
  #isStopped = false;

  constructor({ runtime }: AgentSession, execution: Execution, settings: Config['sandbox']) {
    this.#execution = execution;
    this.#seconds = execution.timeoutSeconds ?? settings.timeoutSeconds;
    this.#bytesLeft = execution.isServer ? Number.POSITIVE_INFINITY : Math.ceil(settings.maxOutputMB * 2 ** 20);
    const lookForStop = (): void => {
      this.#isStopped ||= isStopped(runtime.home);
      if (this.#isStopped) this.#cancel();
    };
    this.#timers = execution.isServer
      ? []
      : [
          setTimeout(() => this.#end('timed-out'), Math.min(this.#seconds * 1000, LONGEST_TIMER_MS)),
          setInterval(lookForStop, STOP_POLL_MS),
        ];
    execution.signal?.addEventListener('abort', this.#cancel);
    if (execution.signal?.aborted) this.#cancel();
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  readonly output: Listener['output'] = (channel, chunk) => {
    this.tail = Buffer.concat([this.tail, chunk.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
    const kept = chunk.subarray(0, Math.max(0, Math.min(chunk.length, this.#bytesLeft)));
    this.#bytesLeft -= chunk.length;
    const congestion = kept.length > 0 ? this.#execution.output(channel, kept) : undefined;
    return this.ending ? undefined : congestion;
  };

  notes(): string[] {
    return [
      ...(this.#bytesLeft < 0
        ? [`The last ${-this.#bytesLeft} bytes of output were dropped: sandbox.maxOutputMB.`]
        : []),
      ...(this.ending === 'timed-out'
        ? [`The command was ended after ${this.#seconds} seconds: sandbox.timeoutSeconds.`]
        : []),
      ...(this.#isStopped ? ['The command was ended by the emergency stop.'] : []),
    ];
  }

  release(): void {
    for (const timer of this.#timers) clearTimeout(timer);
    this.#execution.signal?.removeEventListener('abort', this.#cancel);
  }

  readonly #cancel = (): void => this.#end('cancelled');

  #end(ending: 'timed-out' | 'cancelled'): void {
    this.ending ??= ending;
    this.#controller.abort();
  }
}
