import type { Readable } from 'node:stream';
import type { Backend, Confinement, Entrance } from './backend.ts';
import { type Ending, type Listener, Shell } from './shell.ts';

export interface Command {
  readonly text: string;
  /** Within the workspace, as the host names it. */
  readonly folder: string;
  readonly env: Readonly<Record<string, string>>;
  readonly input: string | Readable;
  readonly output: Listener['output'];
  readonly isMerged: boolean;
  /** Ends it, with everything that it started. */
  readonly signal: AbortSignal;
}

const MAX_IDLE_SHELLS = 2;
/** After this, a shell that has not ended its job is given up. */
const END_WAIT_MS = 5000;

/** One backend's sandbox for one workspace, for the life of a door. */
export class Sandbox {
  readonly backend: Backend;
  readonly #progress: (line: string) => void;
  readonly #shells = new Set<Shell>();
  #idle: Shell[] = [];
  #way: { readonly settings: string; readonly entrance: Promise<Entrance> } | undefined;

  constructor(backend: Backend, progress: (line: string) => void) {
    this.backend = backend;
    this.#progress = progress;
  }

  /** Makes it ready for this confinement. With a shell waiting that was opened under the same one, that takes no work. */
  enter(confinement: Confinement): Promise<Entrance> {
    const settings = JSON.stringify(confinement);
    const isSame = this.#way?.settings === settings;
    if (!isSame) for (const shell of this.#idle.splice(0)) void shell.close();
    this.#idle = this.#idle.filter(({ isOpen }) => isOpen);
    if (!this.#way || this.#idle.length === 0)
      this.#way = { settings, entrance: this.backend.enter(confinement, this.#progress) };
    return this.#way.entrance;
  }

  async run(confinement: Confinement, command: Command): Promise<Ending> {
    const entrance = await this.enter(confinement);
    const { text, env, input, output, isMerged, signal } = command;
    if (signal.aborted) return { code: KILLED };
    const settings = JSON.stringify(confinement);
    const isStreamed = typeof input !== 'string';
    // A job that takes over its shell's input needs another shell to end it.
    const control = isStreamed && !entrance.isShared ? undefined : this.#shellFor(entrance, settings);
    const runner = control && !isStreamed ? control : this.#open(entrance);
    let job: number | undefined;
    let timer: NodeJS.Timeout | undefined;
    const end = (): void => {
      runner.drain();
      timer ??= setTimeout(() => void runner.close(), END_WAIT_MS);
      if (!control) runner.terminate();
      else if (job !== undefined) control.end(job);
    };
    const started = (pid: number): void => {
      job = pid;
      control?.watch(pid);
      if (signal.aborted) end();
    };
    signal.addEventListener('abort', end);
    const folder = entrance.workspace + command.folder.slice(confinement.workspace.length);
    const ending = await runner.run({ command: text, folder, env, isMerged }, input, { output, started });
    signal.removeEventListener('abort', end);
    clearTimeout(timer);
    const isSound = 'code' in ending && !signal.aborted;
    if (control && isSound) control.watch(undefined);
    const isKept =
      control?.isOpen && isSound && this.#way?.settings === settings && this.#idle.length < MAX_IDLE_SHELLS;
    if (control && isKept) this.#idle.push(control);
    // Closing a shell that still watches a job sweeps once more.
    await Promise.all(
      [...new Set([runner, control])].map((shell) => (shell === control && isKept ? undefined : shell?.close())),
    );
    return signal.aborted ? { code: KILLED } : ending;
  }

  async close(): Promise<void> {
    this.#idle = [];
    await Promise.all([...this.#shells].map((shell) => shell.close()));
  }

  #shellFor(entrance: Entrance, settings: string): Shell {
    return (this.#way?.settings === settings ? this.#idle.pop() : undefined) ?? this.#open(entrance);
  }

  #open(entrance: Entrance): Shell {
    const shell = new Shell(entrance);
    this.#shells.add(shell);
    void shell.closed.then(() => this.#shells.delete(shell));
    return shell;
  }
}

const KILLED = 137;
