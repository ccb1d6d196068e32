import { statSync } from 'node:fs';
import { Approvals } from './approvals.ts';
import { AuditLog } from './audit-log.ts';
import { type Home, loadSecret } from './home.ts';
import { FileKeeper, type OpenOptions } from './keeper.ts';
import { Ledger } from './ledger.ts';
import { makeTables } from './migrate.ts';
import { Scorecards } from './scorecards.ts';
import { Sessions } from './sessions.ts';
import { Signer } from './signer.ts';
import { Database } from './sqlite.ts';

export interface Store {
  readonly db: Database;
  readonly signer: Signer;
  readonly audit: AuditLog;
  readonly ledger: Ledger;
  readonly sessions: Sessions;
  readonly approvals: Approvals;
  readonly scorecards: Scorecards;
}

/** Opens `logs.db`, and creates, migrates or replaces it as needed. */
export function openStore(home: Home, options: OpenOptions): Store {
  const store = storeOn(new Database(), new Signer(loadSecret(home)));
  new FileKeeper(store, home, options).open();
  return store;
}

/** A store that lives in memory, and leaves nothing behind. */
export function openScratchStore(signer: Signer): Store {
  const store = storeOn(new Database(':memory:'), signer);
  makeTables(store);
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

const MAX_WAL_BYTES_LEFT = 128 * 1024;

/**
 * For a process that is about to exit. Closing folds the write-ahead log into the database and syncs it, which is slow;
 * not closing makes the next process read that log again. So it is done now and then.
 */
export function closeIfWalIsLarge({ db }: Store, home: Home): void {
  if ((statSync(`${home.database}-wal`, { throwIfNoEntry: false })?.size ?? 0) > MAX_WAL_BYTES_LEFT) db.close();
}
