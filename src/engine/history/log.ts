import { TIER_OF } from '../../core/actions/action-types.ts';
import { Refusal } from '../../core/text/refusal.ts';
import type { ChainReport } from '../../store/audit-log.ts';
import { describeDamage } from '../../store/damage.ts';
import type { Event } from '../../store/event.ts';
import { findEvents, type LogFilter } from '../../store/log-query.ts';
import { recordAdmin } from '../admin-log.ts';
import { databaseDamage } from '../damage.ts';
import type { Runtime } from '../runtime.ts';

export type { LogFilter };
export type LogEntry = ReturnType<typeof toEntry>;

/** Matching entries, oldest first. */
export function* readLog({ store }: Runtime, filter: LogFilter): Generator<LogEntry> {
  for (const event of findEvents(store.db, filter)) yield toEntry(event);
}

/** The public form of an event. Fields that carapace-mcp's rows had keep their names. */
export function toEntry({
  id,
  at,
  session,
  door,
  kind,
  type,
  target,
  description,
  amount,
  level,
  verdict,
  reason,
  verified,
  ref,
  detail,
}: Event) {
  return {
    id,
    timestamp: new Date(at).toISOString(),
    session_id: session,
    door,
    kind,
    tool: detail.tool ?? null,
    action_type: type,
    target,
    description,
    amount,
    level,
    tier: kind === 'outcome' && level ? TIER_OF[level] : 0,
    verdict,
    reason,
    key_was_valid: verified,
    key_fault: detail.keyFault ?? null,
    decision_id: ref,
    approval: detail.approval ?? null,
    observed: detail.observed ?? null,
    findings: detail.findings ?? [],
  };
}

export function verifyLog(runtime: Runtime): ChainReport {
  const report = runtime.store.audit.verify();
  const damage = databaseDamage(runtime);
  // If this process has just replaced a damaged database, the new log verifies, but the user asked about the old one.
  const wasJustReplaced = damage !== undefined && damage.at >= performance.timeOrigin && damage.at <= runtime.now();
  return wasJustReplaced ? { ...report, ok: false, problems: [{ id: null, problem: describeDamage(damage) }] } : report;
}

/** Deletes the entries before a time, and returns how many. The log records that it was pruned, and still verifies. */
export function pruneLog(runtime: Runtime, before: number): number {
  const { db, audit, sessions } = runtime.store;
  return db.write(() => {
    const count = audit.pruneBefore(before);
    if (count === undefined)
      throw new Refusal(
        'The entries to delete fail `carapace audit verify`, so they are evidence. Nothing was deleted.',
      );
    if (count === 0) return 0;
    sessions.forgetCounts();
    runtime.store.approvals.forgetPruned();
    recordAdmin(runtime, 'log_prune', new Date(before).toISOString(), `Deleted the ${count} oldest entries.`);
    return count;
  });
}

/** Prunes if, and only if, the user has opted in. */
export function applyRetention(runtime: Runtime): void {
  const { config, source } = runtime.config();
  const days = config.monitoring.deleteLogsAfterDays;
  if (days > 0 && source === 'file') pruneLog(runtime, runtime.now() - days * 86_400_000);
}
