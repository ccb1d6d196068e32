import { Approvals } from './approvals.ts';
import { AuditLog } from './audit-log.ts';
import { Ledger } from './ledger.ts';
import { Scorecards } from './scorecards.ts';
import { Sessions } from './sessions.ts';
import type { Signer } from './signer.ts';
import type { Database } from './sqlite.ts';

/** The tables of `logs.db`, and the signer of its log. */
export interface Store {
  readonly db: Database;
  readonly signer: Signer;
  readonly audit: AuditLog;
  readonly ledger: Ledger;
  readonly sessions: Sessions;
  readonly approvals: Approvals;
  readonly scorecards: Scorecards;
}

export function storeOn(db: Database, signer: Signer): Store {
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
