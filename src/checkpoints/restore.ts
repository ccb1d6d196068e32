import {
  chmodSync,
  mkdirSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { Refusal } from '../core/text/refusal.ts';
import { type BytePath, parentOf, toFile } from './byte-path.ts';
import { type FileState, statsOf } from './state.ts';
import type { CheckpointStore } from './store.ts';

export const THROUGH_A_LINK = 'a folder above it has become a link';
export const HOLDS_OTHER_FILES = 'it holds other files';
/** The name is fixed, so that an undo that is run again takes over what a killed one left. */
const TEMPORARY_NAME = '.carapace-undo.tmp';

/** Removes what stands at a path. A folder goes only if it is empty. */
export function removePath(path: BytePath): void {
  const stats = statsOf(toFile(path));
  if (!stats) return;
  refuseLinks(parentOf(path));
  try {
    (stats.isDirectory() ? rmdirSync : unlinkSync)(toFile(path));
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === 'ENOTEMPTY' ? new Refusal(HOLDS_OTHER_FILES) : error;
  }
}

/** Puts a file or link in place in one step, or makes a folder. A folder stays writable until `setMode` is called on it. */
export function restorePath(store: CheckpointStore, path: BytePath, { kind, mode, blob }: FileState): void {
  makeFolders(parentOf(path));
  const stats = statsOf(toFile(path));
  if (stats && stats.isDirectory() !== (kind === 'folder')) removePath(path);
  if (kind === 'folder') {
    if (!stats?.isDirectory()) mkdirSync(toFile(path), { mode: 0o700 });
    setMode(path, mode | 0o700);
    return;
  }
  const content = store.readBlob(blob ?? '');
  const temporary = toFile(`${parentOf(path)}/${TEMPORARY_NAME}`);
  rmSync(temporary, { force: true });
  try {
    if (kind === 'link') {
      symlinkSync(content, temporary);
    } else {
      writeFileSync(temporary, content, { flag: 'wx', mode: 0o600 });
      chmodSync(temporary, mode);
    }
    renameSync(temporary, toFile(path));
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

export function setMode(folder: BytePath, mode: number): void {
  refuseLinks(folder);
  chmodSync(toFile(folder), mode);
}

function makeFolders(folder: BytePath): void {
  if (!statsOf(toFile(folder))) {
    makeFolders(parentOf(folder));
    mkdirSync(toFile(folder));
  }
  refuseLinks(folder);
}

/** Checkpoints hold real paths. If one now resolves elsewhere, writing to it would reach a place that the user never saw. */
function refuseLinks(folder: BytePath): void {
  if (realpathSync.native(toFile(folder), 'latin1') !== folder) throw new Refusal(THROUGH_A_LINK);
}
