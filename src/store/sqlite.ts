import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf } from '../text/display.ts';
import { Refusal } from '../text/refusal.ts';

export type Value = string | number | Uint8Array | null;

/** What `node:sqlite` and `better-sqlite3` have in common. */
interface Connection {
  exec(sql: string): unknown;
  prepare(sql: string): Statement;
  close(): unknown;
}

interface Statement {
  run(...values: Value[]): { changes: number | bigint };
  get(...values: Value[]): unknown;
  all(...values: Value[]): unknown[];
}

const LOCK_WAIT_MS = 5000;

export class Database {
  isOpen = true;
  readonly #connection: Connection;
  readonly #statements = new Map<string, Statement>();

  constructor(path: string) {
    this.#connection = connect(path);
    this.exec(`PRAGMA busy_timeout = ${LOCK_WAIT_MS}; PRAGMA cache_size = -2000`);
  }

  exec(sql: string): void {
    this.#connection.exec(sql);
  }

  /** Returns the number of rows changed. */
  run(sql: string, ...values: Value[]): number {
    return Number(this.#prepared(sql).run(...values).changes);
  }

  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.#prepared(sql).get(...values) as Row | undefined;
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#prepared(sql).all(...values) as Row[];
  }

  hasTable(name: string): boolean {
    return this.get("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?", name) !== undefined;
  }

  /** Walks rows a page at a time, in flat memory. `sql` takes the last id seen as its first value, and orders by id. */
  *pages<Row extends { id: number }>(sql: string, after: number, ...values: Value[]): Generator<Row> {
    for (let last: number | undefined = after; last !== undefined; ) {
      const rows: Row[] = this.all<Row>(`${sql} LIMIT 500`, last, ...values);
      yield* rows;
      last = rows.at(-1)?.id;
    }
  }

  /**
   * Runs `work` holding the write lock, so that what it reads stays true until it commits. Every commit survives a killed
   * process. A `durable` one is also synced to disk, and survives a power cut.
   */
  write<Result>(work: () => Result, { durable = false } = {}): Result {
    if (!durable) return this.#transaction('BEGIN IMMEDIATE', work);
    this.exec('PRAGMA synchronous = FULL');
    try {
      return this.#transaction('BEGIN IMMEDIATE', work);
    } finally {
      this.exec('PRAGMA synchronous = NORMAL');
    }
  }

  /** Runs `work` on one unchanging view of the database. */
  snapshot<Result>(work: () => Result): Result {
    return this.#transaction('BEGIN', work);
  }

  close(): void {
    if (this.isOpen) this.#connection.close();
    this.isOpen = false;
  }

  #transaction<Result>(begin: string, work: () => Result): Result {
    this.run(begin);
    try {
      const result = work();
      this.run('COMMIT');
      return result;
    } catch (error) {
      try {
        this.exec('ROLLBACK');
      } catch {
        // SQLite has already rolled back after a full disk or an I/O error, and that error is the one to report.
      }
      throw error;
    }
  }

  #prepared(sql: string): Statement {
    const statement = this.#statements.get(sql) ?? this.#connection.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}

export function isLocked(error: unknown): boolean {
  return /database is (?:locked|busy)|locking protocol/.test(messageOf(error));
}

function connect(path: string): Connection {
  const builtIn = quietly(() => process.getBuiltinModule('node:sqlite'));
  return builtIn ? new builtIn.DatabaseSync(path) : connectThroughAddon(path);
}

interface Addon {
  setErrorConstructor(errorClass: unknown): void;
  Database: new (
    ...settings: unknown[]
  ) => Omit<Connection, 'prepare'> & { prepare(sql: string, owner: object, pragmaMode: false): Statement };
}

let addon: Addon | undefined;

/**
 * Loading better-sqlite3's dozen JavaScript files would add half to a hook's time, so its addon is called as they would
 * call it. That ties this to one version, which package.json pins.
 */
function connectThroughAddon(path: string): Connection {
  addon ??= loadAddon();
  const native = new addon.Database(path, path, false, false, false, LOCK_WAIT_MS, null, null);
  const connection: Connection = {
    exec: (sql) => native.exec(sql),
    prepare: (sql) => native.prepare(sql, connection, false),
    close: () => native.close(),
  };
  return connection;
}

function loadAddon(): Addon {
  const fileUnder = (folder: string): string =>
    `${folder}/node_modules/better-sqlite3/build/Release/better_sqlite3.node`;
  let folder = dirname(dirname(import.meta.filename));
  while (!existsSync(fileUnder(folder)) && folder !== dirname(folder)) folder = dirname(folder);
  const loaded = { exports: {} as Addon };
  try {
    process.dlopen(loaded, fileUnder(folder));
  } catch (error) {
    const cause = existsSync(fileUnder(folder)) ? `did not load (${messageOf(error).split('\n')[0]})` : 'is not built';
    throw new Refusal(
      `Node ${process.versions.node} has no built-in SQLite, and better-sqlite3 ${cause}. ` +
        "Use Node 22.13 or later, or run `npm rebuild better-sqlite3` in Carapace's folder.",
    );
  }
  loaded.exports.setErrorConstructor(Error);
  return loaded.exports;
}

/** Some Node versions announce on stderr that their SQLite is experimental, and hosts show stderr to the user. */
function quietly<Result>(load: () => Result): Result {
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    return load();
  } finally {
    process.emitWarning = emitWarning;
  }
}
