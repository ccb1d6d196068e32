import { existsSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { createOnce, type Home, readIfPresent, replaceFile } from './home.ts';
import { pause } from './sqlite.ts';

/** A database was found damaged. The note outlives it, in a file of its own. */
export interface Damage {
  readonly at: number;
  /** Where its files are now. */
  readonly folder: string;
  readonly cause: string;
}

const LOCK_STALE_MS = 5000;
const SIDE_FILES = ['-wal', '-shm', '-journal'];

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

function withLock<Result>(home: Home, work: () => Result): Result {
  const lock = `${home.database}.moving`;
  // This gives a path only to the process that made the folder.
  while (mkdirSync(lock, { recursive: true }) === undefined) waitForSettingAside(home);
  try {
    return work();
  } finally {
    rmSync(lock, { recursive: true, force: true });
  }
}

/** Side files that a deleted database left are not the new one's, though a server may still hold them open. */
export function createDatabase(home: Home): void {
  withLock(home, () => {
    if (existsSync(home.database)) return;
    for (const path of [home.databaseMade, ...SIDE_FILES.map((ending) => home.database + ending)])
      rmSync(path, { force: true });
    // SQLite gives its side files the mode of the main one.
    createOnce(home.database, () => '');
  });
}

/** Moves the database to `backups/`, unless another process has done so. Nothing of it is changed or deleted. */
export function setAside(
  home: Home,
  identity: number | undefined,
  { at, cause }: Omit<Damage, 'folder'>,
): Damage | undefined {
  return withLock(home, () => {
    if (identity === undefined || identityOf(home.database) !== identity) return undefined;
    const folder = join(
      home.backups,
      `${new Date(at).toISOString().slice(0, 10)}-damaged-${Math.random().toString(36).slice(2, 8)}`,
    );
    const damage = { at, cause, folder };
    // First, so that a crash in between cannot leave an empty ledger that looks sound.
    replaceFile(home.damageNote, `${JSON.stringify(damage)}\n`);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const path of [...SIDE_FILES, ''].map((ending) => home.database + ending))
      if (existsSync(path)) renameSync(path, join(folder, basename(path)));
    return damage;
  });
}

export function describeDamage({ cause, folder }: Damage): string {
  return `logs.db was damaged (${cause}), so it was moved to ${folder}, and a new log was begun.`;
}
