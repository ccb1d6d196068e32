import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Home, readIfPresent, replaceFile } from './home.ts';
import { pause } from './sqlite.ts';

/** A database was found damaged. The note outlives it, in a file of its own. */
export interface Damage {
  readonly at: number;
  /** Where its files are now. */
  readonly folder: string;
  readonly cause: string;
}

const LOCK_STALE_MS = 5000;

export function lastDamage(home: Home): Damage | undefined {
  const note = readIfPresent(home.damageNote);
  try {
    return note && { ...JSON.parse(note.toString()) };
  } catch {
    return { at: statSync(home.damageNote).mtimeMs, folder: home.backups, cause: 'its note cannot be read' };
  }
}

/** Names the file itself, whatever comes to be at its path. */
export function identityOf(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.ino;
}

/** A database that is opened while its files are being moved would be paired with the wrong write-ahead log. */
export function waitForSettingAside(home: Home): void {
  const lock = `${home.database}.moving`;
  for (let waited = 0; existsSync(lock); waited += 10) {
    if (waited > LOCK_STALE_MS) rmSync(lock, { recursive: true, force: true });
    pause(10);
  }
}

/** Moves the database to `backups/`, unless another process has done so. Nothing of it is changed or deleted. */
export function setAside(
  home: Home,
  identity: number | undefined,
  { at, cause }: Omit<Damage, 'folder'>,
): Damage | undefined {
  const lock = `${home.database}.moving`;
  // This gives a path only to the process that made the folder.
  while (mkdirSync(lock, { recursive: true }) === undefined) waitForSettingAside(home);
  try {
    if (identity === undefined || identityOf(home.database) !== identity) return undefined;
    mkdirSync(home.backups, { recursive: true, mode: 0o700 });
    const damage = {
      at,
      cause,
      folder: mkdtempSync(join(home.backups, `${new Date(at).toISOString().slice(0, 10)}-damaged-`)),
    };
    // First, so that a crash in between cannot leave an empty ledger that looks sound.
    replaceFile(home.damageNote, `${JSON.stringify(damage)}\n`);
    rmSync(home.databaseMade, { force: true });
    for (const path of ['-wal', '-shm', '-journal', ''].map((ending) => home.database + ending))
      if (existsSync(path)) renameSync(path, join(damage.folder, basename(path)));
    return damage;
  } finally {
    rmSync(lock, { recursive: true, force: true });
  }
}
