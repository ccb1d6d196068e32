import { existsSync, statSync } from 'node:fs';
import { messageOf } from '../core/text/display.ts';
import { Refusal } from '../core/text/refusal.ts';
import { createDatabase, type Damage, identityOf, setAside, waitForSettingAside } from './damage.ts';
import type { Home } from './home.ts';
import { createHomeDir, loadSecret } from './home.ts';
import { bringUpToDate, isNewer, type LegacyImport, makeTables } from './migrate.ts';
import { isDamaged, isUnavailable, type Keeper } from './sqlite.ts';
import type { Store } from './store.ts';

export interface OpenOptions {
  now(): number;
  /** If the file cannot be used for now, go on with an empty stand-in that takes no write, instead of throwing. */
  readonly allowFallback: boolean;
  onImport(imported: LegacyImport): void;
  /** Called once the new database is open, in the one process that set the old one aside. */
  onDamage(damage: Damage, store: Store): void;
}

const SMALLEST_PAGE = 512;

class Superseded extends Error {}

/** Keeps a store on the file that is at `logs.db` now, and on a sound one. */
export class DatabaseFile implements Keeper {
  readonly #store: Store;
  readonly #home: Home;
  readonly #options: OpenOptions;
  /** Of the file that is open. Undefined while a stand-in is. */
  #identity: number | undefined;
  #walIdentity: number | undefined;

  constructor(store: Store, home: Home, options: OpenOptions) {
    this.#store = store;
    this.#home = home;
    this.#options = options;
  }

  /** `cause`: the file that is open has been found damaged. */
  open(cause?: unknown): void {
    const { db } = this.#store;
    const wasOpen = db.keeper !== undefined;
    db.keeper = undefined;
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
      this.#identity = undefined;
      if (!wasOpen && !(this.#options.allowFallback && isUnavailable(error))) throw db.writeFault;
      db.connect(':memory:');
      makeTables(this.#store);
    }
    db.keeper = this;
    if (damage) this.#options.onDamage(damage, this.#store);
  }

  follow(): void {
    if (this.#store.db.isOpen && (this.#identity === undefined || this.#isStale())) this.#catchUp();
  }

  beforeWrite(): void {
    if (this.#identity === undefined) this.follow();
    if (this.#identity === undefined) throw this.#store.db.writeFault;
  }

  /** A write to a file that has been moved or deleted would be acknowledged, and never seen again. */
  underLock(): void {
    if (this.#isStale() || isNewer(this.#store.db)) throw new Superseded('logs.db has been replaced');
  }

  recover(error: unknown): boolean {
    if (this.#identity === undefined) return false;
    if (error instanceof Superseded || (isUnavailable(error) && this.#isStale())) this.#catchUp();
    else if (isDamaged(error)) this.open(error);
    else return false;
    // A write is tried again even on a stand-in, to fail with the true cause.
    return this.#identity !== undefined || error instanceof Superseded;
  }

  /** The whole home may have been replaced, and a log that is signed with two secrets does not verify. */
  #reloadSecret(): void {
    createHomeDir(this.#home);
    this.#store.signer.useSecret(loadSecret(this.#home));
  }

  #isStale(): boolean {
    const { database } = this.#home;
    return identityOf(database) !== this.#identity || identityOf(`${database}-wal`) !== this.#walIdentity;
  }

  /** Closing saves what is in a write-ahead log that was deleted, unless another process has begun a new one. */
  #catchUp(): void {
    const { database } = this.#home;
    const wal = identityOf(`${database}-wal`);
    const hasForked =
      this.#walIdentity !== undefined &&
      this.#identity !== undefined &&
      identityOf(database) === this.#identity &&
      wal !== undefined &&
      wal !== this.#walIdentity;
    this.open(hasForked ? 'its write-ahead log was deleted while it was in use' : undefined);
  }

  #connectOrSetAside(known: unknown): Damage | undefined {
    let cause = known;
    if (cause === undefined) {
      try {
        cause = this.#connect();
      } catch (error) {
        if (!isDamaged(error)) throw error;
        cause = error;
      }
    }
    if (cause === undefined) return undefined;
    // Before it is closed, since closing a database that is still in its place writes to it.
    const damage = setAside(this.#home, this.#identity, { at: this.#options.now(), cause: messageOf(cause) });
    const stillWrong = this.#connect();
    if (stillWrong) throw new Error(stillWrong);
    return damage;
  }

  /** Returns what is wrong with the file, where SQLite would not notice. */
  #connect(): string | undefined {
    const { database, databaseMade } = this.#home;
    this.#store.db.close();
    waitForSettingAside(this.#home);
    let stats = statSync(database, { throwIfNoEntry: false });
    if (!stats) {
      createDatabase(this.#home);
      stats = statSync(database);
    }
    this.#identity = stats.ino;
    // SQLite takes a file of no byte or one for a new database, and deletes its write-ahead log.
    if (
      stats.size < SMALLEST_PAGE &&
      (stats.size > 0 || existsSync(databaseMade)) &&
      statSync(database).size < SMALLEST_PAGE
    )
      return 'the file is all but empty';
    this.#store.db.connect(database);
    bringUpToDate(this.#store, this.#home, this.#options.onImport);
    this.#walIdentity = identityOf(`${database}-wal`);
    return undefined;
  }
}
