import type { Readable } from 'node:stream';
import type { Backend, Confinement, SandboxHandle } from './backend.ts';
import { type JobResult, type Listener, Shell } from './shell.ts';

export interface Command {
  readonly text: string;
  /** The working folder, as a host path inside the workspace. */
  readonly folder: string;
  readonly env: Readonly<Record<string, string>>;
  readonly input: string | Readable;
  readonly output: Listener['output'];
  /** Whether stderr is sent to stdout. */
  readonly isMerged: boolean;
  /** Aborting kills the command and every process that it started. */
  readonly signal: AbortSignal;
}

const MAX_IDLE_SHELLS = 2;
/** How long a shell gets to kill its job before the shell itself is closed. */
const END_WAIT_MS = 5000;

/** Runs commands for one workspace on one backend, and keeps a few idle shells for reuse. */
export class Sandbox {
  readonly backend: Backend;
  readonly #progress: (line: string) => void;
  readonly #shells = new Set<Shell>();
  #idle: Shell[] = [];
  #current: { readonly settings: string; readonly handle: Promise<SandboxHandle> } | undefined;

  constructor(backend: Backend, progress: (line: string) => void) {
    this.backend = backend;
    this.#progress = progress;
  }

  /** Prepares the sandbox for this confinement. If an idle shell was opened under the same one, nothing needs doing. */
  enter(confinement: Confinement): Promise<SandboxHandle> {
    const settings = JSON.stringify(confinement);
    const isSame = this.#current?.settings === settings;
    if (!isSame) for (const shell of this.#idle.splice(0)) void shell.close();
    this.#idle = this.#idle.filter(({ isOpen }) => isOpen);
    if (!this.#current || this.#idle.length === 0)
      this.#current = { settings, handle: this.backend.enter(confinement, this.#progress) };
    return this.#current.handle;
  }

  async run(confinement: Confinement, command: Command): Promise<JobResult> {
    const handle = await this.enter(confinement);
    const { text, env, input, output, isMerged, signal } = command;
    if (signal.aborted) return { code: KILLED_EXIT_CODE };
    const settings = JSON.stringify(confinement);
    const isStreamed = typeof input !== 'string';
    // A job with streamed input takes over its shell's stdin, so in a shared container a second shell is needed to kill
    // it.
    const control = isStreamed && !handle.isShared ? undefined : this.#shellFor(handle, settings);
    const runner = control && !isStreamed ? control : this.#open(handle);
    let job: number | undefined;
    let timer: NodeJS.Timeout | undefined;
    const end = (): void => {
      runner.drain();
      timer ??= setTimeout(() => void runner.close(), END_WAIT_MS);
      if (!control) runner.terminate();
      else if (job !== undefined) control.kill(job);
    };
    const started = (pid: number): void => {
      job = pid;
      control?.watch(pid);
      if (signal.aborted) end();
    };
    signal.addEventListener('abort', end);
    const folder = handle.workspace + command.folder.slice(confinement.workspace.length);
    const ending = await runner.run({ command: text, folder, env, isMerged }, input, { output, started });
    signal.removeEventListener('abort', end);
    clearTimeout(timer);
    const endedNormally = 'code' in ending && !signal.aborted;
    if (control && endedNormally) control.watch(undefined);
    const isReused =
      control?.isOpen && endedNormally && this.#current?.settings === settings && this.#idle.length < MAX_IDLE_SHELLS;
    if (control && isReused) this.#idle.push(control);
    // Closing a shell that still watches a job kills any processes that the job has left.
    await Promise.all(
      [...new Set([runner, control])].map((shell) => (shell === control && isReused ? undefined : shell?.close())),
    );
    return signal.aborted ? { code: KILLED_EXIT_CODE } : ending;
  }

  async close(): Promise<void> {
    this.#idle = [];
    await Promise.all([...this.#shells].map((shell) => shell.close()));
  }

  #shellFor(handle: SandboxHandle, settings: string): Shell {
    return (this.#current?.settings === settings ? this.#idle.pop() : undefined) ?? this.#open(handle);
  }

  #open(handle: SandboxHandle): Shell {
    const shell = new Shell(handle);
    this.#shells.add(shell);
    void shell.closed.then(() => this.#shells.delete(shell));
    return shell;
  }
}

const KILLED_EXIT_CODE = 137;
