import { existsSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { createOnce, type Home, readIfPresent, replaceFile } from './home.ts';
import { pause } from './sqlite.ts';

/** A record that the database was found damaged. It is kept in a separate file, so that it outlives the database. */
export interface Damage {
  readonly at: number;
  /** The folder that the damaged files were moved to. */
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

/** Returns the inode number, which changes when another file takes over the path. */
export function inodeOf(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.ino;
}

/**
 * Waits while another process moves the database files. Opening the database during the move would pair it with the
 * wrong write-ahead log.
 */
export function waitForMoveLock(home: Home): void {
  const lock = `${home.database}.moving`;
  for (let waited = 0; existsSync(lock); waited += 10) {
    if (waited > LOCK_STALE_MS) rmSync(lock, { recursive: true, force: true });
    pause(10);
  }
}

function withLock<Result>(home: Home, work: () => Result): Result {
  const lock = `${home.database}.moving`;
  // A recursive mkdirSync returns a path only to the process that created the folder, so it works as a lock.
  while (mkdirSync(lock, { recursive: true }) === undefined) waitForMoveLock(home);
  try {
    return work();
  } finally {
    rmSync(lock, { recursive: true, force: true });
  }
}

/**
 * Creates an empty database. Side files left by a deleted database are removed first, since they do not belong to the
 * new one and a server may still have them open.
 */
export function createDatabase(home: Home): void {
  withLock(home, () => {
    if (existsSync(home.database)) return;
    for (const path of [home.databaseMade, ...SIDE_FILES.map((ending) => home.database + ending)])
      rmSync(path, { force: true });
    // The file is created here to make it private. SQLite gives its side files the mode of the main one.
    createOnce(home.database, () => '');
  });
}

/** Moves the database unchanged to `backups/`, unless another process has already done so. */
export function setAside(
  home: Home,
  inode: number | undefined,
  { at, cause }: Omit<Damage, 'folder'>,
): Damage | undefined {
  return withLock(home, () => {
    if (inode === undefined || inodeOf(home.database) !== inode) return undefined;
    const folder = join(
      home.backups,
      `${new Date(at).toISOString().slice(0, 10)}-damaged-${Math.random().toString(36).slice(2, 8)}`,
    );
    const damage = { at, cause, folder };
    // The note is written first, so that a crash during the move cannot leave an empty ledger that looks valid.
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
