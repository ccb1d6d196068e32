import type { Config } from '../../config/spec.ts';
import type { StreamMask } from '../../core/text/masking.ts';
import type { Channel, Listener } from '../../sandbox/shell.ts';
import { isStopped } from '../../store/signals.ts';
import type { AgentSession } from '../session.ts';
import type { Execution } from './execution.ts';

const TAIL_BYTES = 8000;
const POLL_MS = 250;
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Enforces one command's time limit and output cap, and ends it on cancellation or an emergency stop. */
export class CommandLimit {
  ending: 'timed-out' | 'cancelled' | undefined;
  tail: Buffer = Buffer.alloc(0);
  readonly #controller = new AbortController();
  readonly #execution: Execution;
  readonly #seconds: number;
  readonly #timers: NodeJS.Timeout[];
  readonly #masks: Readonly<Record<Channel, StreamMask>>;
  #bytesLeft: number;
  /** Why Carapace ended the command, if it was not the time limit. */
  #cause: string | undefined;

  constructor(
    { runtime }: AgentSession,
    execution: Execution,
    settings: Config['sandbox'],
    findReplacedPath: () => string | undefined,
  ) {
    this.#execution = execution;
    this.#masks = { stdout: runtime.store.signer.streamMask(), stderr: runtime.store.signer.streamMask() };
    this.#seconds = execution.timeoutSeconds ?? settings.timeoutSeconds;
    this.#bytesLeft = execution.isServer ? Number.POSITIVE_INFINITY : Math.ceil(settings.maxOutputMB * 2 ** 20);
    const lookForCause = (): void => {
      const path = findReplacedPath();
      if (path)
        this.#cause ??= `${path} was replaced from outside the sandbox, which left it unprotected. Start again.`;
      // A server survives an emergency stop. The proxy blocks its calls, and it is needed again after `resume`.
      if (!execution.isServer && isStopped(runtime.home)) this.#cause ??= 'the emergency stop is on.';
      if (this.#cause) this.#cancel();
    };
    this.#timers = [setInterval(lookForCause, POLL_MS)];
    if (!execution.isServer)
      this.#timers.push(setTimeout(() => this.#end('timed-out'), Math.min(this.#seconds * 1000, MAX_TIMER_MS)));
    execution.signal?.addEventListener('abort', this.#cancel);
    if (execution.signal?.aborted) this.#cancel();
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** Output is streamed, so secrets are masked here and cannot wait for the end of the call. */
  readonly output: Listener['output'] = (channel, chunk) => this.#passOn(channel, this.#masks[channel].push(chunk));

  readonly #passOn: Listener['output'] = (channel, chunk) => {
    this.tail = Buffer.concat([this.tail, chunk.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
    const kept = chunk.subarray(0, Math.max(0, Math.min(chunk.length, this.#bytesLeft)));
    this.#bytesLeft -= chunk.length;
    const backpressure = kept.length > 0 ? this.#execution.output(channel, kept) : undefined;
    return this.ending ? undefined : backpressure;
  };

  notes(): string[] {
    return [
      ...(this.#bytesLeft < 0
        ? [`The last ${-this.#bytesLeft} bytes of output were dropped: sandbox.maxOutputMB.`]
        : []),
      ...(this.ending === 'timed-out'
        ? [`The command was ended after ${this.#seconds} seconds: sandbox.timeoutSeconds.`]
        : []),
      ...(this.#cause ? [`The command was ended, because ${this.#cause}`] : []),
    ];
  }

  release(): void {
    for (const channel of ['stdout', 'stderr'] as const) this.#passOn(channel, this.#masks[channel].flush());
    for (const timer of this.#timers) clearTimeout(timer);
    this.#execution.signal?.removeEventListener('abort', this.#cancel);
  }

  readonly #cancel = (): void => this.#end('cancelled');

  #end(ending: 'timed-out' | 'cancelled'): void {
    this.ending ??= ending;
    this.#controller.abort();
  }
}
