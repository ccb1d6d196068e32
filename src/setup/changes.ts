import { accessSync, constants, lstatSync, mkdirSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { type Document, readBytes, readDocument, rewrite } from '../config/documents/document.ts';
import { type Difference, differences, isSame } from '../config/documents/tree.ts';
import { messageOf } from '../core/text/display.ts';
import { Refusal } from '../core/text/refusal.ts';
import { addEntries, removeEntries } from '../hosts/shared/entries.ts';
import type { SettingsFile } from '../hosts/shared/host-settings.ts';
import { hashOf, type Receipt } from './receipts.ts';

/** A file before and after. Undefined stands for no file. */
export interface FileChange {
  readonly path: string;
  readonly before: Buffer | undefined;
  readonly after: Buffer | undefined;
  readonly differences: readonly Difference[];
}

export function planAdding({ path, format, entries }: SettingsFile): FileChange[] {
  const document = readDocument(path, format);
  const value = addEntries(path, document.value, entries);
  const steps = differences(document.value, value);
  if (steps.length === 0) return [];
  return [{ path, before: document.bytes, after: rewrite(document, value), differences: steps }];
}

export function planRemoving(file: SettingsFile, receipt: Receipt | undefined): FileChange[] {
  const { path, format, entries } = file;
  const document = readDocument(path, format);
  const original = readOriginal(file, receipt);
  const value = removeEntries(document.value, entries, original?.value ?? {});
  const steps = differences(document.value, value);
  if (steps.length === 0) return [];
  const isUnedited = original?.bytes && receipt?.written === hashOf(document.bytes) && isSame(value, original.value);
  const after = isUnedited ? original.bytes : rewrite(document, value);
  const shouldDelete = receipt?.backup === null && /^[\s{}]*$/.test(String(after)) && !lstatSync(path).isSymbolicLink();
  return [{ path, before: document.bytes, after: shouldDelete ? undefined : after, differences: steps }];
}

function readOriginal({ format }: SettingsFile, receipt: Receipt | undefined): Document | undefined {
  try {
    return receipt?.backup ? readDocument(receipt.backup, format) : undefined;
  } catch {
    // A damaged backup must not keep the user from disconnecting.
    return undefined;
  }
}

/** Changes every file or none. Returns the outermost folder that it created for each file, if any. */
export function applyChanges(changes: readonly FileChange[]): Map<string, string | undefined> {
  for (const { path, before } of changes) {
    // A running host rewrites its own files, and may have done so while the user was reading the change.
    if (hashOf(readBytes(path)) !== hashOf(before))
      throw new Refusal(`${path} has just been changed by another program. Nothing was changed. Try again.`);
  }
  const madeFolders = new Map<string, string | undefined>();
  for (const [index, { path, before, after }] of changes.entries()) {
    try {
      // The write replaces the file by renaming, which would ignore a read-only mode, so that is checked first.
      if (before) accessSync(path, constants.W_OK);
      madeFolders.set(path, mkdirSync(dirname(path), { recursive: true, mode: 0o700 }));
      writeOrDelete(path, after, before === undefined);
    } catch (error) {
      for (const applied of changes.slice(0, index))
        writeOrDelete(applied.path, applied.before, applied.after === undefined);
      throw new Refusal(`Cannot write ${path}: ${messageOf(error)}. The host's settings are as they were.`);
    }
  }
  return madeFolders;
}

/** Writes or deletes a file. write-file-atomic follows links, and keeps the mode and owner of an existing file. */
function writeOrDelete(path: string, bytes: Buffer | undefined, isNew: boolean): void {
  if (bytes) writeFileAtomic.sync(path, bytes, isNew ? { mode: 0o600 } : {});
  else rmSync(path);
}

/** Removes the folders around a deleted file, out to `outermost`, while they are empty. */
export function removeEmptyFolders(path: string, outermost: string): void {
  for (let folder = dirname(path); folder.startsWith(outermost); folder = dirname(folder)) {
    if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() || readdirSync(folder).length > 0) return;
    rmdirSync(folder);
  }
}
