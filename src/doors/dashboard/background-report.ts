import { type ChildProcess, execFile } from 'node:child_process';
import { CLI_ENTRY } from '../../engine/build.ts';

export interface ReportState<Report> {
  /** The result of the latest run that finished. */
  readonly report: Report | null;
  readonly checked: string | null;
  readonly is_running: boolean;
  readonly error: string | null;
}

/** A report that takes seconds, such as `doctor`. It runs as a child process so that pages stay responsive. */
export class BackgroundReport<Report> {
  readonly #args: readonly string[];
  #child: ChildProcess | undefined;
  #state: Omit<ReportState<Report>, 'is_running'> = { report: null, checked: null, error: null };

  constructor(...args: string[]) {
    this.#args = args;
  }

  get state(): ReportState<Report> {
    return { ...this.#state, is_running: this.#child !== undefined };
  }

  /** Starts a new run if the last one is older than `ms`. Returns the current state without waiting. */
  refreshIfOlderThan(ms: number): ReportState<Report> {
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
            // A report that finds a fault exits with an error code, so the output is parsed whatever the code.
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
