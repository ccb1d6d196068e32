import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Entrance } from './backend.ts';
import { signalGroup } from './process-group.ts';
import { lastComplaintIn } from './programs.ts';
import { endLine, type Job, jobLine, shellScript, watchLine } from './shell-script.ts';

export type Channel = 'stdout' | 'stderr';

export interface Listener {
  /** If it returns a promise, that stream waits for it. */
  output(channel: Channel, chunk: Buffer): Promise<unknown> | undefined;
  started(pid: number): void;
}

/** Its exit code, or why the sandbox went away under it. */
export type Ending = { readonly code: number } | { readonly lost: string };

const GRACE_MS = 3000;

/** A shell that is held open in the sandbox, since entering takes thirty times as long as a command. One job at a time. */
export class Shell {
  readonly closed: Promise<void>;
  isOpen = true;
  readonly #child: ChildProcessWithoutNullStreams;
  #onData: ((channel: Channel, chunk: Buffer) => void) | undefined;
  #onClose: (() => void) | undefined;
  #lastWords = '';

  constructor(entrance: Entrance) {
    this.#child = entrance.start(shellScript(entrance));
    for (const channel of ['stdout', 'stderr'] as const)
      this.#child[channel].on('data', (chunk: Buffer) => this.#onData?.(channel, chunk));
    this.closed = new Promise((resolve) => {
      const close = (error?: unknown): void => {
        if (error instanceof Error) this.#lastWords = error.message;
        this.isOpen = false;
        this.#onClose?.();
        resolve();
      };
      this.#child.once('error', close).once('close', close);
      this.#child.once('exit', () => {
        this.isOpen = false;
      });
    });
  }

  run(job: Omit<Job, 'input'>, input: string | Readable, listener: Listener): Promise<Ending> {
    const mark = `\u001e${randomBytes(12).toString('hex')}`;
    let hasStarted = false;
    return new Promise((resolve) => {
      const codes: number[] = [];
      const finish = (ending: Ending): void => {
        this.#onData = this.#onClose = undefined;
        if (typeof input !== 'string') input.unpipe(this.#child.stdin);
        resolve(ending);
      };
      const readerOf = (channel: Channel): MarkReader =>
        new MarkReader(
          mark,
          (chunk) => this.#pass(channel, chunk, listener),
          (kind, number) => {
            if (kind === 'pid') {
              hasStarted = true;
              listener.started(number);
            } else if (codes.push(number) === 2) finish({ code: number });
          },
        );
      const readers = { stdout: readerOf('stdout'), stderr: readerOf('stderr') };
      this.#onData = (channel, chunk) => readers[channel].take(chunk);
      this.#onClose = () => {
        for (const reader of Object.values(readers)) reader.flush();
        finish({
          lost: hasStarted
            ? 'it was stopped, or made again for other settings or protected files, or its engine died'
            : lastComplaintIn(this.#lastWords),
        });
      };
      this.#lastWords = '';
      this.#child.stdin.write(jobLine({ ...job, input: typeof input === 'string' ? input : true }, mark));
      if (typeof input !== 'string') input.pipe(this.#child.stdin);
    });
  }

  watch(pid: number | undefined): void {
    this.#child.stdin.write(watchLine(pid));
  }

  end(pid: number): void {
    this.#child.stdin.write(endLine(pid));
  }

  /** Lets a job's last output through, whoever was holding it up. */
  drain(): void {
    this.#child.stdout.resume();
    this.#child.stderr.resume();
  }

  /** For a shell that is not reading its input. */
  terminate(): void {
    this.#child.kill('SIGTERM');
  }

  async close(): Promise<void> {
    this.#child.stdin.end();
    this.drain();
    const grace = new AbortController();
    await Promise.race([this.closed, sleep(GRACE_MS, undefined, grace).catch(() => {})]);
    grace.abort();
    if (this.isOpen) signalGroup(this.#child.pid, 'SIGKILL');
    this.#child.stdout.destroy();
    this.#child.stderr.destroy();
  }

  #pass(channel: Channel, chunk: Buffer, listener: Listener): void {
    if (channel === 'stderr') this.#lastWords = (this.#lastWords + chunk.subarray(-1000)).slice(-1000);
    const congestion = listener.output(channel, chunk);
    if (!congestion) return;
    const stream = this.#child[channel].pause();
    const resume = (): void => void stream.resume();
    congestion.then(resume, resume);
  }
}

/** Takes the shell's own lines out of a stream of any bytes. */
class MarkReader {
  readonly #mark: Buffer;
  readonly #onBytes: (chunk: Buffer) => void;
  readonly #onMark: (kind: string, number: number) => void;
  #held: Buffer = Buffer.alloc(0);

  constructor(mark: string, onBytes: (chunk: Buffer) => void, onMark: (kind: string, number: number) => void) {
    this.#mark = Buffer.from(mark);
    this.#onBytes = onBytes;
    this.#onMark = onMark;
  }

  take(chunk: Buffer): void {
    this.#held = this.#held.length > 0 ? Buffer.concat([this.#held, chunk]) : chunk;
    for (let at = this.#held.indexOf(this.#mark); at >= 0; at = this.#held.indexOf(this.#mark)) {
      this.#release(at);
      const end = this.#held.indexOf('\n');
      if (end < 0) return;
      const [, kind = '', number] = this.#held.subarray(0, end).toString().split(' ');
      this.#held = this.#held.subarray(end + 1);
      this.#onMark(kind, Number(number));
    }
    // The end may be the start of a mark.
    const last = this.#held.lastIndexOf(this.#mark[0] as number);
    const tail = this.#held.subarray(last);
    this.#release(last >= 0 && this.#mark.subarray(0, tail.length).equals(tail) ? last : this.#held.length);
  }

  flush(): void {
    this.#release(this.#held.length);
  }

  #release(length: number): void {
    const bytes = this.#held.subarray(0, length);
    this.#held = this.#held.subarray(length);
    if (length > 0) this.#onBytes(bytes);
  }
}
