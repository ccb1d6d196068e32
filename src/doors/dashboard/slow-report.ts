import { type ChildProcess, execFile } from 'node:child_process';
import { CLI_ENTRY } from '../../engine/build.ts';

export interface Checked<Report> {
  /** The last that finished. */
  readonly report: Report | null;
  readonly checked: string | null;
  readonly is_running: boolean;
  readonly error: string | null;
}

/** One of Carapace's own reports that takes seconds. It runs as the command that it is, so that pages stay quick meanwhile. */
export class SlowReport<Report> {
  readonly #args: readonly string[];
  #child: ChildProcess | undefined;
  #state: Omit<Checked<Report>, 'is_running'> = { report: null, checked: null, error: null };

  constructor(...args: string[]) {
    this.#args = args;
  }

  get state(): Checked<Report> {
    return { ...this.#state, is_running: this.#child !== undefined };
  }

  /** Starts it again if its last run is older than this. */
  noOlderThan(ms: number): Checked<Report> {
    const { checked } = this.#state;
    if (!this.#child && (checked === null || Date.now() - Date.parse(checked) >= ms))
      this.#child = execFile(
        process.execPath,
        [CLI_ENTRY, ...this.#args, '--json'],
        { maxBuffer: 2 ** 26 },
        (error, stdout, stderr) => {
          this.#child = undefined;
          const now = new Date().toISOString();
          try {
            // A report of a fault comes with a failing exit code.
            this.#state = { report: JSON.parse(stdout), checked: now, error: null };
          } catch {
            this.#state = {
              report: null,
              checked: now,
              error: stderr.trim() || error?.message || 'It gave no report.',
            };
          }
        },
      );
    return this.state;
  }

  stop(): void {
    this.#child?.kill();
  }
}
