import { chmodSync, copyFileSync, existsSync, mkdirSync, mkdtempSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Refusal } from '../core/text/refusal.ts';
import { createOnce, type Home, restrictModes } from './home.ts';
import { type ImportCounts, importLegacy } from './legacy.ts';
import { MIGRATIONS } from './schema.ts';
import { Database, retryWhileLocked } from './sqlite.ts';
import type { Store } from './store.ts';

export interface LegacyImport extends ImportCounts {
  readonly backup: string;
}

const OPENING_WAIT_MS = 4000;
/** Long enough for another process to migrate a large database. */
const MIGRATION_WAIT_MS = 60_000;

/** Brings the database to this version's format. `onImport` runs once, in the process that adopts old data. */
export function bringUpToDate(store: Store, home: Home, onImport: (imported: LegacyImport) => void): void {
  const { db } = store;
  // carapace-mcp makes its tables again if it is ever run on a migrated home.
  const isBehind = (): boolean => versionOf(db, home) < MIGRATIONS.length || hasLegacyTables(db);
  // Switching to WAL can fail at once, without SQLite's own wait, when several processes open a new file together.
  if (retryWhileLocked(isBehind, OPENING_WAIT_MS)) {
    retryWhileLocked(() => {
      db.exec('PRAGMA journal_mode = WAL');
      db.write(() => isBehind() && migrate(store, home, onImport), { durable: true });
    }, MIGRATION_WAIT_MS);
    createOnce(home.databaseMade, () => '');
  }
  db.exec('PRAGMA synchronous = NORMAL');
}

export function makeTables({ db, audit }: Store): void {
  for (const statements of MIGRATIONS) db.exec(statements);
  audit.start();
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
  return db.get("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name IN ('actions', 'reviews')") !== undefined;
}

export function isNewer(db: Database): boolean {
  return formatOf(db) > MIGRATIONS.length;
}

function formatOf(db: Database): number {
  return db.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0;
}

function versionOf(db: Database, home: Home): number {
  const version = formatOf(db);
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
