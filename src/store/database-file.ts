import { existsSync, statSync } from 'node:fs';
import { messageOf } from '../core/text/display.ts';
import { Refusal } from '../core/text/refusal.ts';
import { createDatabase, type Damage, inodeOf, setAside, waitForMoveLock } from './damage.ts';
import type { Home } from './home.ts';
import { createHomeDir, loadSecret } from './home.ts';
import { bringUpToDate, isNewer, type LegacyImport, makeTables } from './migrate.ts';
import { type FileMonitor, isDamaged, isUnavailable } from './sqlite.ts';
import type { Store } from './store.ts';

export interface OpenOptions {
  now(): number;
  /** If the file is temporarily unusable, continue with an empty in-memory database that refuses writes. */
  readonly allowFallback: boolean;
  onImport(imported: LegacyImport): void;
  /** Called once the new database is open, in the one process that set the old one aside. */
  onDamage(damage: Damage, store: Store): void;
}

const SMALLEST_PAGE = 512;

class DatabaseReplacedError extends Error {}

/** Keeps a store connected to the file that is currently at `logs.db`, and replaces that file if it is damaged. */
export class DatabaseFile implements FileMonitor {
  readonly #store: Store;
  readonly #home: Home;
  readonly #options: OpenOptions;
  /** Identifies the open database file. Undefined while the in-memory fallback is in use. */
  #inode: number | undefined;
  #walInode: number | undefined;

  constructor(store: Store, home: Home, options: OpenOptions) {
    this.#store = store;
    this.#home = home;
    this.#options = options;
  }

  /** Opens or reopens the database. Pass `cause` when the open file has been found damaged. */
  open(cause?: unknown): void {
    const { db } = this.#store;
    const wasOpen = db.monitor !== undefined;
    db.monitor = undefined;
    let damage: Damage | undefined;
    try {
      if (wasOpen) this.#reloadSecret();
      damage = this.#connectOrSetAside(cause);
    } catch (error) {
      const { database } = this.#home;
      db.writeFault =
        error instanceof Refusal
          ? error
          : new Refusal(`Cannot open ${database}: ${messageOf(error)}. It was left as it is.`);
      db.close();
      this.#inode = undefined;
      if (!wasOpen && !(this.#options.allowFallback && isUnavailable(error))) throw db.writeFault;
      db.connect(':memory:');
      makeTables(this.#store);
    }
    db.monitor = this;
    if (damage) this.#options.onDamage(damage, this.#store);
  }

  reopenIfReplaced(): void {
    if (this.#store.db.isOpen && (this.#inode === undefined || this.#isStale())) this.#reopen();
  }

  beforeWrite(): void {
    if (this.#inode === undefined) this.reopenIfReplaced();
    if (this.#inode === undefined) throw this.#store.db.writeFault;
  }

  /** Refuses to write to a file that was moved or deleted, since the write would succeed and then be lost. */
  underLock(): void {
    if (this.#isStale() || isNewer(this.#store.db)) throw new DatabaseReplacedError('logs.db has been replaced');
  }

  recover(error: unknown): boolean {
    if (this.#inode === undefined) return false;
    if (error instanceof DatabaseReplacedError || (isUnavailable(error) && this.#isStale())) this.#reopen();
    else if (isDamaged(error)) this.open(error);
    else return false;
    // A write is retried even on the in-memory fallback, so that it fails with the real cause.
    return this.#inode !== undefined || error instanceof DatabaseReplacedError;
  }

  /** The whole home may have been replaced, and a log that is signed with two secrets does not verify. */
  #reloadSecret(): void {
    createHomeDir(this.#home);
    this.#store.signer.useSecret(loadSecret(this.#home));
  }

  #isStale(): boolean {
    const { database } = this.#home;
    return inodeOf(database) !== this.#inode || inodeOf(`${database}-wal`) !== this.#walInode;
  }

  /**
   * Reopens the database. Closing it saves the contents of a deleted write-ahead log, unless another process has
   * started a new log, in which case the file counts as damaged.
   */
  #reopen(): void {
    const { database } = this.#home;
    const wal = inodeOf(`${database}-wal`);
    const hasForked =
      this.#walInode !== undefined &&
      this.#inode !== undefined &&
      inodeOf(database) === this.#inode &&
      wal !== undefined &&
      wal !== this.#walInode;
    this.open(hasForked ? 'its write-ahead log was deleted while it was in use' : undefined);
  }

  #connectOrSetAside(knownCause: unknown): Damage | undefined {
    let cause = knownCause;
    if (cause === undefined) {
      try {
        cause = this.#connect();
      } catch (error) {
        if (!isDamaged(error)) throw error;
        cause = error;
      }
    }
    if (cause === undefined) return undefined;
    // The file is moved before it is closed, because closing a database that is still at its path writes to it.
    const damage = setAside(this.#home, this.#inode, { at: this.#options.now(), cause: messageOf(cause) });
    const remainingDamage = this.#connect();
    if (remainingDamage) throw new Error(remainingDamage);
    return damage;
  }

  /** Connects to the file. Returns a description of any damage that SQLite itself would not notice. */
  #connect(): string | undefined {
    const { database, databaseMade } = this.#home;
    this.#store.db.close();
    waitForMoveLock(this.#home);
    let stats = statSync(database, { throwIfNoEntry: false });
    if (!stats) {
      createDatabase(this.#home);
      stats = statSync(database);
    }
    this.#inode = stats.ino;
    // SQLite treats a file of zero or one byte as a new database, and deletes its write-ahead log.
    if (
      stats.size < SMALLEST_PAGE &&
      (stats.size > 0 || existsSync(databaseMade)) &&
      statSync(database).size < SMALLEST_PAGE
    )
      return 'the file is all but empty';
    this.#store.db.connect(database);
    bringUpToDate(this.#store, this.#home, this.#options.onImport);
    this.#walInode = inodeOf(`${database}-wal`);
    return undefined;
  }
}
