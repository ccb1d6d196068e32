import { existsSync, rmSync, statSync } from 'node:fs';
import { messageOf } from '../text/display.ts';
import { Refusal } from '../text/refusal.ts';
import { type Damage, identityOf, setAside, waitForSettingAside } from './damage.ts';
import { createOnce, type Home } from './home.ts';
import { bringUpToDate, type LegacyImport, makeTables } from './migrate.ts';
import { isDamaged, isUnavailable, type Keeper } from './sqlite.ts';
import type { Store } from './store.ts';

export interface OpenOptions {
  now(): number;
  /** If the file cannot be used for now, go on with an empty stand-in that takes no write, instead of throwing. */
  readonly mayStandIn: boolean;
  onImport(imported: LegacyImport): void;
  /** Called once the new database is open, in the one process that set the old one aside. */
  onDamage(damage: Damage, store: Store): void;
}

/** Keeps a store on the file that is at `logs.db` now, and on a sound one. */
export class FileKeeper implements Keeper {
  readonly #store: Store;
  readonly #home: Home;
  readonly #options: OpenOptions;
  /** Of the file that is open. Undefined while a stand-in is. */
  #identity: number | undefined;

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
      damage = this.#connectOrSetAside(cause);
    } catch (error) {
      const { database } = this.#home;
      db.writeFault =
        error instanceof Refusal
          ? error
          : new Refusal(`Cannot open ${database}: ${messageOf(error)}. It was left as it is.`);
      db.close();
      this.#identity = undefined;
      if (!wasOpen && !(this.#options.mayStandIn && isUnavailable(error))) throw db.writeFault;
      db.connect(':memory:');
      makeTables(this.#store);
    }
    db.keeper = this;
    if (damage) this.#options.onDamage(damage, this.#store);
  }

  follow(): void {
    if (this.#store.db.isOpen && (this.#identity === undefined || identityOf(this.#home.database) !== this.#identity))
      this.open();
  }

  /** A write to a file that has been moved or deleted would be acknowledged, and never seen again. */
  beforeWrite(): void {
    this.follow();
    if (this.#identity === undefined) throw this.#store.db.writeFault;
  }

  recover(error: unknown): boolean {
    if (!isDamaged(error) || this.#identity === undefined) return false;
    this.open(error);
    return this.#identity !== undefined;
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
    this.#connect();
    return damage;
  }

  /** Returns what is wrong with the file, where SQLite would not notice. */
  #connect(): string | undefined {
    const { database, databaseMade } = this.#home;
    this.#store.db.close();
    waitForSettingAside(this.#home);
    let stats = statSync(database, { throwIfNoEntry: false });
    if (!stats) {
      rmSync(databaseMade, { force: true });
      // SQLite gives its side files the mode of the main one.
      createOnce(database, () => '');
      stats = statSync(database);
    }
    this.#identity = stats.ino;
    if (stats.size === 0 && existsSync(databaseMade) && statSync(database).size === 0) return 'the file is empty';
    this.#store.db.connect(database);
    bringUpToDate(this.#store, this.#home, this.#options.onImport);
    return undefined;
  }
}
