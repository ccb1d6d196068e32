// What the doors show of a session's changes, and of an undo. The names are those of `--json`.

export interface FileChange {
  /** An absolute path. */
  readonly path: string;
  readonly change: 'created' | 'changed' | 'deleted';
  readonly kind: 'file' | 'folder' | 'link';
  /** The ids of the log's entries for the actions that did it, the earliest first. */
  readonly actions: readonly number[];
  /** Why undo cannot put it back, or would leave it. Null if it would put it back. */
  readonly obstacle: string | null;
  /** Set if diffs were asked for: the lines of a diff, or a sentence that says why there is none. */
  readonly diff?: string;
}

export interface SessionChanges {
  readonly session: string;
  /** Null if the session has had no checkpoint. */
  readonly workspace: string | null;
  /** What differs from before the session, in order of path. */
  readonly files: readonly FileChange[];
  /** The actions that changed files, undos included, the earliest first. */
  readonly actions: readonly { readonly id: number; readonly summary: string; readonly is_undo: boolean }[];
}

export interface UndoRequest {
  readonly session: string;
  /** Only this action. The id of an undo takes that undo back. */
  readonly action?: number | undefined;
  /** Only these absolute paths, and what is under them. */
  readonly paths?: readonly string[] | undefined;
  /** Also put back files that someone else has changed since. */
  readonly force?: boolean | undefined;
}

export interface UndoStep {
  readonly path: string;
  readonly step: 'restore' | 'remove';
  readonly kind: 'file' | 'folder' | 'link';
  /** Something that the user should know of this step. */
  readonly note: string | null;
}

export interface LeftFile {
  readonly path: string;
  readonly reason: string;
  /** Whether `force` would put it back. */
  readonly can_force: boolean;
}

export interface UndoPlan {
  readonly session: string;
  readonly steps: readonly UndoStep[];
  readonly left: readonly LeftFile[];
  /** Identifies the steps and the files as they were, so that only the plan that a person saw is carried out. */
  readonly digest: string;
}

export interface UndoResult extends UndoPlan {
  /** The id of the log's entry for this undo. Null if there was nothing to do. */
  readonly action: number | null;
}
