import { statSync } from 'node:fs';
import { DatabaseFile, type OpenOptions } from './database-file.ts';
import { type Home, loadSecret } from './home.ts';
import { makeTables } from './migrate.ts';
import { Signer } from './signer.ts';
import { Database } from './sqlite.ts';
import type { Store } from './store.ts';
import { storeOn } from './store.ts';

/** Opens `logs.db`, and creates, migrates or replaces it as needed. */
export function openStore(home: Home, options: OpenOptions): Store {
  const store = storeOn(new Database(), new Signer(loadSecret(home)));
  new DatabaseFile(store, home, options).open();
  return store;
}

/** A store that lives in memory, and leaves nothing behind. */
export function openScratchStore(signer: Signer): Store {
  const store = storeOn(new Database(':memory:'), signer);
  makeTables(store);
  return store;
}

const MAX_WAL_BYTES_LEFT = 128 * 1024;

/**
 * Call this just before the process exits. Closing checkpoints the write-ahead log and syncs it, which is slow. Not
 * closing makes the next process read that log again. So the database is closed only once the log is large.
 */
export function closeIfWalIsLarge({ db }: Store, home: Home): void {
  if ((statSync(`${home.database}-wal`, { throwIfNoEntry: false })?.size ?? 0) > MAX_WAL_BYTES_LEFT) db.close();
}
