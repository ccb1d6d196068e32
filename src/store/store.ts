import { chmodSync, copyFileSync, existsSync, mkdirSync, mkdtempSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { messageOf } from '../text/display.ts';
import { Refusal } from '../text/refusal.ts';
import { Approvals } from './approvals.ts';
import { AuditLog } from './audit-log.ts';
import { createOnce, type Home, loadSecret, restrictModes } from './home.ts';
import { Ledger } from './ledger.ts';
import { type Imported, importLegacy } from './legacy.ts';
import { MIGRATIONS } from './schema.ts';
import { Scorecards } from './scorecards.ts';
import { Sessions } from './sessions.ts';
import { Signer } from './signer.ts';
import { Database, isLocked } from './sqlite.ts';

export interface Store {
  readonly db: Database;
  readonly signer: Signer;
  readonly audit: AuditLog;
  readonly ledger: Ledger;
  readonly sessions: Sessions;
  readonly approvals: Approvals;
  readonly scorecards: Scorecards;
}

export interface LegacyImport extends Imported {
  readonly backup: string;
}

/** Long enough for another process to migrate a large database. */
const MIGRATION_WAIT_MS = 60_000;

/** Opens `logs.db`, creating or migrating it as needed. `onImport` runs once, in the process that adopts old data. */
export function openStore(home: Home, onImport: (imported: LegacyImport) => void): Store {
  const signer = new Signer(loadSecret(home));
  // SQLite gives its side files the mode of the main one.
  createOnce(home.database, () => '');
  let db: Database | undefined;
  try {
    db = new Database(home.database);
    const store = storeOn(db, signer);
    untilUnlocked(() => prepare(store, home, onImport));
    return store;
  } catch (error) {
    db?.close();
    throw error instanceof Refusal
      ? error
      : new Refusal(`Cannot open ${home.database}: ${messageOf(error)}. It was left as it is.`);
  }
}

/** A store that lives in memory, and leaves nothing behind. */
export function openScratchStore(signer: Signer): Store {
  const store = storeOn(new Database(':memory:'), signer);
  for (const statements of MIGRATIONS) store.db.exec(statements);
  store.audit.start();
  return store;
}

function storeOn(db: Database, signer: Signer): Store {
  return {
    db,
    signer,
    audit: new AuditLog(db, signer),
    ledger: new Ledger(db),
    sessions: new Sessions(db),
    approvals: new Approvals(db),
    scorecards: new Scorecards(db),
  };
}

function prepare(store: Store, home: Home, onImport: (imported: LegacyImport) => void): void {
  const { db } = store;
  // carapace-mcp makes its tables again if it is ever run on a migrated home.
  const isBehind = (): boolean => versionOf(db, home) < MIGRATIONS.length || hasLegacyTables(db);
  if (isBehind()) {
    db.exec('PRAGMA journal_mode = WAL');
    db.write(() => isBehind() && migrate(store, home, onImport), { durable: true });
  }
  db.exec('PRAGMA synchronous = NORMAL');
}

function migrate(store: Store, home: Home, onImport: (imported: LegacyImport) => void): void {
  const { db } = store;
  const version = versionOf(db, home);
  const isLegacy = hasLegacyTables(db);
  restrictModes(home);
  const backup = version > 0 || isLegacy ? backUp(home, version) : '';
  for (const statements of MIGRATIONS.slice(version)) db.exec(statements);
  if (version === 0) store.audit.start();
  if (isLegacy) onImport({ ...importLegacy(store), backup });
  db.exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
}

function hasLegacyTables(db: Database): boolean {
  return db.hasTable('actions') || db.hasTable('reviews');
}

function versionOf(db: Database, home: Home): number {
  const version = db.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0;
  if (version <= MIGRATIONS.length) return version;
  throw new Refusal(
    `${home.database} was written by a newer Carapace (format ${version}), and was left as it is. Upgrade Carapace.`,
  );
}

/** Copies through a second connection, while the first holds the write lock, so the copy is exactly what gets migrated. */
function backUp(home: Home, version: number): string {
  mkdirSync(home.backups, { recursive: true, mode: 0o700 });
  const folder = mkdtempSync(join(home.backups, `${new Date().toISOString().slice(0, 10)}-format-${version}-`));
  const copyOf = (file: string): string => join(folder, basename(file));
  const reader = new Database(home.database);
  try {
    reader.run('VACUUM INTO ?', copyOf(home.database));
  } finally {
    reader.close();
  }
  chmodSync(copyOf(home.database), 0o600);
  for (const file of [home.config, home.insights].filter((path) => existsSync(path))) copyFileSync(file, copyOf(file));
  return folder;
}

/** Switching to WAL can fail at once, without SQLite's own wait, when several processes open a new file together. */
function untilUnlocked(work: () => void): void {
  const deadline = process.uptime() * 1000 + MIGRATION_WAIT_MS;
  for (;;) {
    try {
      work();
      return;
    } catch (error) {
      if (!isLocked(error) || process.uptime() * 1000 > deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5 + Math.random() * 20);
    }
  }
}

const MOST_WAL_BYTES_LEFT = 128 * 1024;

/**
 * For a process that is about to exit. Closing folds the write-ahead log into the database and syncs it, which is slow;
 * not closing makes the next process read that log again. So it is done now and then.
 */
export function closeIfDue({ db }: Store, home: Home): void {
  if ((statSync(`${home.database}-wal`, { throwIfNoEntry: false })?.size ?? 0) > MOST_WAL_BYTES_LEFT) db.close();
}
