import { Refusal } from '../../core/text/refusal.ts';
import type { Runtime } from '../../engine/runtime.ts';
import { changesOf, type FileChange, type SessionChanges } from '../../engine/undo/index.ts';
import { rowsOf } from './change-rows.ts';

interface Query {
  readonly session: string;
  readonly search: string;
  readonly most: number;
  /** Whether the last reading will do. */
  readonly reuse: boolean;
}

interface Reading {
  readonly session: string;
  readonly withDiffs: boolean;
  readonly changes: SessionChanges;
}

/** Reading a session's changes scans its workspace, so the last reading is kept for searches, more rows and diffs. */
export class ChangesReader {
  readonly #runtime: Runtime;
  #last: Reading | undefined;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  list({ session, search, most, reuse }: Query) {
    if (!reuse) this.forget();
    const { workspace, files, actions } = this.#read(session, false);
    const wanted = search.trim().toLowerCase();
    const nameOf = (path: string): string =>
      workspace !== null && path.startsWith(`${workspace}/`) ? path.slice(workspace.length + 1) : path;
    const matching = files
      .filter(({ path }) => nameOf(path).toLowerCase().includes(wanted))
      .map(({ diff: _diff, ...file }) => file);
    const count = (kind: FileChange['change']): number => files.filter(({ change }) => change === kind).length;
    return {
      workspace,
      counts: { created: count('created'), changed: count('changed'), deleted: count('deleted') },
      files: rowsOf(
        matching,
        most,
        ({ change }) => change,
        (earlier, next) => ({
          ...earlier,
          actions: [...new Set([...earlier.actions, ...next.actions])].sort((a, b) => a - b),
          obstacle: earlier.obstacle ?? next.obstacle,
        }),
      ),
      actions,
    };
  }

  diff(session: string, path: string): string {
    const file = this.#read(session, true).files.find((one) => one.path === path);
    if (!file) throw new Refusal('This file is not among the changes of the session.');
    return file.diff ?? '';
  }

  forget(): void {
    this.#last = undefined;
  }

  #read(session: string, withDiffs: boolean): SessionChanges {
    if (this.#last?.session !== session || (withDiffs && !this.#last.withDiffs))
      this.#last = { session, withDiffs, changes: changesOf(this.#runtime, session, { withDiffs }) };
    return this.#last.changes;
  }
}
