import { lstatSync, type Stats } from 'node:fs';
import type { BytePath } from './byte-path.ts';

/** What stands at a path. A `skipped` folder is one that checkpoints do not look into. */
export interface FileState {
  readonly kind: 'file' | 'link' | 'folder' | 'skipped' | 'none';
  readonly mode: number;
  /** The id of a file's content or a link's target. Null for a file means that it could not be saved. */
  readonly blob: string | null;
}

export const ABSENT: FileState = { kind: 'none', mode: 0, blob: null };

/** A path as the last checkpoint saw it, with the figures that show whether it has changed since. */
export interface Entry extends FileState {
  readonly path: BytePath;
  readonly size: number;
  readonly ino: number;
  readonly mtime: number;
  /** Negative if it was read so soon after a change that a second change could have the same time. */
  readonly ctime: number;
}

export function isUnsaved({ kind, blob }: FileState): boolean {
  return kind === 'file' && blob === null;
}

export function isSameState(a: FileState, b: FileState): boolean {
  return a.kind === b.kind && a.mode === b.mode && a.blob === b.blob;
}

export function isUntouched(entry: Entry, stats: Stats): boolean {
  return (
    entry.ctime === stats.ctimeMs &&
    entry.mtime === stats.mtimeMs &&
    entry.size === stats.size &&
    entry.ino === stats.ino
  );
}

/** Undefined if nothing is there. Throws if that cannot be known. */
export function statsOf(file: string | Buffer): Stats | undefined {
  try {
    return lstatSync(file, { throwIfNoEntry: false });
  } catch (error) {
    if (/^(?:ENOTDIR|ELOOP)$/.test((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}
