import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { SandboxHandle } from './backend.ts';
import { signalGroup } from './process-group.ts';
import { lastErrorLine } from './programs.ts';
import { type Job, jobLine, killLine, shellScript, watchLine } from './shell-script.ts';

export type Channel = 'stdout' | 'stderr';

export interface Listener {
  /** If this returns a promise, the stream is paused until the promise settles. */
  output(channel: Channel, chunk: Buffer): Promise<unknown> | undefined;
  started(pid: number): void;
}

/** The job's exit code, or the reason that the sandbox was lost while it ran. */
export type JobResult = { readonly code: number } | { readonly lost: string };

const GRACE_MS = 3000;

/**
 * A shell that stays open in the sandbox and runs one job at a time. Entering the sandbox takes thirty times as long as
 * running a command in an open shell.
 */
export class Shell {
  readonly closed: Promise<void>;
  isOpen = true;
  readonly #child: ChildProcessWithoutNullStreams;
  #onData: ((channel: Channel, chunk: Buffer) => void) | undefined;
  #onClose: (() => void) | undefined;
  #stderrTail = '';

  constructor(handle: SandboxHandle) {
    this.#child = handle.start(shellScript(handle));
    for (const channel of ['stdout', 'stderr'] as const)
      this.#child[channel].on('data', (chunk: Buffer) => this.#onData?.(channel, chunk));
    this.closed = new Promise((resolve) => {
      const close = (error?: unknown): void => {
        if (error instanceof Error) this.#stderrTail = error.message;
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

  run(job: Omit<Job, 'input'>, input: string | Readable, listener: Listener): Promise<JobResult> {
    const marker = `\u001e${randomBytes(12).toString('hex')}`;
    let hasStarted = false;
    return new Promise((resolve) => {
      const codes: number[] = [];
      const finish = (result: JobResult): void => {
        this.#onData = this.#onClose = undefined;
        if (typeof input !== 'string') input.unpipe(this.#child.stdin);
        resolve(result);
      };
      const readerOf = (channel: Channel): MarkerReader =>
        new MarkerReader(
          marker,
          (chunk) => this.#forward(channel, chunk, listener),
          (kind, number) => {
            if (kind === 'pid') {
              hasStarted = true;
              listener.started(number);
            } else if (codes.push(number) === 2) finish({ code: number });
          },
        );
      const readers = { stdout: readerOf('stdout'), stderr: readerOf('stderr') };
      this.#onData = (channel, chunk) => readers[channel].push(chunk);
      this.#onClose = () => {
        for (const reader of Object.values(readers)) reader.flush();
        finish({
          lost: hasStarted
            ? 'it was stopped, or made again for other settings or protected files, or its engine died'
            : lastErrorLine(this.#stderrTail),
        });
      };
      this.#stderrTail = '';
      this.#child.stdin.write(jobLine({ ...job, input: typeof input === 'string' ? input : true }, marker));
      if (typeof input !== 'string') input.pipe(this.#child.stdin);
    });
  }

  /** Has the shell kill this job if Carapace exits. Undefined cancels that. */
  watch(pid: number | undefined): void {
    this.#child.stdin.write(watchLine(pid));
  }

  kill(pid: number): void {
    this.#child.stdin.write(killLine(pid));
  }

  /** Resumes any paused stream, so that a job's last output gets through. */
  drain(): void {
    this.#child.stdout.resume();
    this.#child.stderr.resume();
  }

  /** Stops a shell whose input has been taken over by a job, and which therefore cannot be sent a line. */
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

  #forward(channel: Channel, chunk: Buffer, listener: Listener): void {
    if (channel === 'stderr') this.#stderrTail = (this.#stderrTail + chunk.subarray(-1000)).slice(-1000);
    const backpressure = listener.output(channel, chunk);
    if (!backpressure) return;
    const stream = this.#child[channel].pause();
    const resume = (): void => void stream.resume();
    backpressure.then(resume, resume);
  }
}

/** Separates the shell's marker lines from the job's output, which may be any bytes. */
class MarkerReader {
  readonly #marker: Buffer;
  readonly #onBytes: (chunk: Buffer) => void;
  readonly #onMarker: (kind: string, number: number) => void;
  #buffered: Buffer = Buffer.alloc(0);

  constructor(marker: string, onBytes: (chunk: Buffer) => void, onMarker: (kind: string, number: number) => void) {
    this.#marker = Buffer.from(marker);
    this.#onBytes = onBytes;
    this.#onMarker = onMarker;
  }

  push(chunk: Buffer): void {
    this.#buffered = this.#buffered.length > 0 ? Buffer.concat([this.#buffered, chunk]) : chunk;
    for (let at = this.#buffered.indexOf(this.#marker); at >= 0; at = this.#buffered.indexOf(this.#marker)) {
      this.#emit(at);
      const end = this.#buffered.indexOf('\n');
      if (end < 0) return;
      const [, kind = '', number] = this.#buffered.subarray(0, end).toString().split(' ');
      this.#buffered = this.#buffered.subarray(end + 1);
      this.#onMarker(kind, Number(number));
    }
    // The last bytes are held back if they could be the start of a marker.
    const last = this.#buffered.lastIndexOf(this.#marker[0] as number);
    const tail = this.#buffered.subarray(last);
    this.#emit(last >= 0 && this.#marker.subarray(0, tail.length).equals(tail) ? last : this.#buffered.length);
  }

  flush(): void {
    this.#emit(this.#buffered.length);
  }

  #emit(length: number): void {
    const bytes = this.#buffered.subarray(0, length);
    this.#buffered = this.#buffered.subarray(length);
    if (length > 0) this.#onBytes(bytes);
  }
}
