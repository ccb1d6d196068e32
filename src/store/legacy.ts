import { LEVEL_OF, type Tier } from '../core/actions/action-types.ts';
import { CALL_STATUSES } from '../core/actions/tools/tool-call.ts';
import { DRIFT_LEVELS } from '../core/focus/drift.ts';
import { chargeFor } from '../core/policy/spending.ts';
import { type Event, LEGACY_DOOR, type NewEvent } from './event.ts';
import { localDay } from './ledger.ts';
import type { Database } from './sqlite.ts';
import type { Store } from './store.ts';

interface LegacyRow {
  readonly id: number;
  readonly timestamp: string;
  readonly session_id: string;
  readonly created_at: string | null;
}

interface LegacyAction extends LegacyRow {
  readonly action_type: string;
  readonly target: string;
  readonly amount: number | null;
  readonly description: string;
  readonly verdict: string;
  readonly reason: string | null;
  readonly key_was_valid: number | null;
  readonly tier: number | null;
}

type LegacyReview = LegacyRow & Readonly<Record<string, string | number>>;

export interface ImportCounts {
  readonly actions: number;
  readonly reviews: number;
}

/** Moves carapace-mcp's rows into the current tables. Call inside a write transaction, after a backup. */
export function importLegacy(store: Store): ImportCounts {
  const { db } = store;
  const sessions = new Set<string>();
  let actions = 0;
  let reviews = 0;
  for (const row of rowsOf<LegacyAction>(db, 'actions')) {
    importAction(store, row);
    sessions.add(String(row.session_id));
    actions++;
  }
  for (const row of rowsOf<LegacyReview>(db, 'reviews')) {
    store.scorecards.add(
      { at: timeOf(row), session: String(row.session_id), through: 0, automatic: false },
      reportOf(row, store),
    );
    reviews++;
  }
  for (const session of sessions) store.sessions.saveCounts(session);
  db.exec('DROP TABLE IF EXISTS actions; DROP TABLE IF EXISTS reviews');
  return { actions, reviews };
}

function rowsOf<Row extends LegacyRow>(db: Database, table: 'actions' | 'reviews'): Iterable<Row> {
  return db.hasTable(table) ? db.pages<Row>(`SELECT * FROM ${table} WHERE id > ? ORDER BY id`, -1) : [];
}

function importAction({ audit, ledger, sessions, signer }: Store, row: LegacyAction): void {
  const at = timeOf(row);
  const session = String(row.session_id);
  const kind = kindOf(row);
  const event: NewEvent = {
    at,
    session,
    door: LEGACY_DOOR,
    kind,
    type: signer.scrub(String(row.action_type)),
    target: signer.scrub(String(row.target)),
    description: signer.scrub(String(row.description)),
    amount: Number.isFinite(row.amount) ? row.amount : null,
    level: LEVEL_OF[row.tier as Tier] ?? null,
    verdict: (row.verdict === 'warn' ? 'ask' : String(row.verdict)) as Event['verdict'],
    reason: signer.scrub(String(row.reason ?? '')),
    verified: row.key_was_valid === 1,
    ref: null,
    detail: { legacy: { id: row.id, timestamp: row.timestamp, created_at: row.created_at } },
  };
  const id = audit.append(event, row.id);
  sessions.add(session, LEGACY_DOOR, Date.parse(session) || at);
  if (kind === 'anchor') {
    sessions.markAnchored(
      session,
      at,
      DRIFT_LEVELS.find((level) => event.description.includes(`Drift: ${level}.`)),
    );
  }
  // What was spent today still counts toward today's limit.
  const cents = chargeFor(event.amount ?? undefined);
  if (kind === 'outcome' && row.verdict !== 'failure' && cents)
    ledger.put({ id, day: localDay(at), session, cents, state: 'settled' });
}

function kindOf({ verdict, action_type }: LegacyAction): Event['kind'] {
  if (CALL_STATUSES.some((result) => result === verdict)) return 'outcome';
  return action_type === 'anchor_refresh' ? 'anchor' : 'decision';
}

function timeOf({ timestamp, created_at }: LegacyRow): number {
  return Date.parse(timestamp) || Date.parse(`${created_at?.replace(' ', 'T')}Z`) || 0;
}

function reportOf(row: LegacyReview, { signer, sessions }: Store): object {
  const parseScrubbed = (json: unknown): unknown => {
    try {
      return JSON.parse(String(json), (_, value) => (typeof value === 'string' ? signer.scrub(value) : value));
    } catch {
      return signer.scrub(String(json));
    }
  };
  const { tier1, tier2, tier3 } = sessions.counts(String(row.session_id));
  return {
    session_id: row.session_id,
    overall_grade: row.overall_grade,
    overall_score: row.overall_score,
    scores: {
      goal_alignment: row.goal_alignment_score,
      security_compliance: row.security_compliance_score,
      constraint_adherence: row.constraint_adherence_score,
    },
    action_summary: {
      total: row.total_actions,
      verified: row.verified_actions,
      blocked: row.blocked_actions,
      tier_breakdown: { tier1, tier2, tier3 },
    },
    highlights: parseScrubbed(row.highlights),
    insights: [parseScrubbed(row.insights)].flat(),
    message: 'Graded by carapace-mcp.',
    timestamp: row.timestamp,
  };
}
