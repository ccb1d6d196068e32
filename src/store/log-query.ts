import { type Event, type EventDetail, type EventRow, fromRow, parseDetail } from './event.ts';
import type { Database, Value } from './sqlite.ts';

export interface LogFilter {
  readonly session?: string | undefined;
  readonly verdict?: string | undefined;
  readonly level?: string | undefined;
  readonly type?: string | undefined;
  readonly agent?: string | undefined;
  readonly since?: number | undefined;
  readonly until?: number | undefined;
  /**
   * `brief` shows one entry per action, plus later blocks and unverified outcomes. `notable` shows only blocks, asks
   * and anchors.
   */
  readonly view?: keyof typeof VIEWS | undefined;
  /** Plain text to find in the type, target, description and reason. */
  readonly search?: string | undefined;
  readonly afterId?: number | undefined;
  /** Keeps only this many of the newest matches. */
  readonly limit?: number | undefined;
}

export const VIEWS = {
  brief: "(ref IS NULL OR verdict = 'block' OR (kind = 'outcome' AND verified = 0))",
  notable: "(verdict IN ('ask', 'block') OR kind = 'anchor')",
} as const;

/**
 * The SQL for the searched text. It is in two parts because each part repeats far more often than the pair, which keeps
 * `LogIndex` small.
 */
export const SEARCHED = ["lower(type || ' ' || target || ' ' || description)", 'lower(reason)'] as const;

const CONDITIONS = {
  session: 'session = ?',
  verdict: 'verdict = ?',
  level: 'level = ?',
  type: 'type = ?',
  since: 'at >= ?',
  until: 'at < ?',
  agent: '(SELECT agent FROM sessions WHERE sessions.id = session) = ?',
  search: `instr(${SEARCHED.join(' || char(0) || ')}, lower(?)) > 0`,
} as const;

function conditionsOf(filter: LogFilter): { where: string; values: Value[] } {
  const used = (Object.keys(CONDITIONS) as (keyof typeof CONDITIONS)[]).filter((name) => filter[name] !== undefined);
  const view = filter.view ? [VIEWS[filter.view]] : [];
  return {
    where: ['id > ?', ...view, ...used.map((name) => CONDITIONS[name])].join(' AND '),
    values: used.map((name) => filter[name] as Value),
  };
}

/** The matching events after one id and up to another, newest first. */
export function eventsBetween(
  db: Database,
  filter: LogFilter,
  [after, through]: [number, number],
  limit: number,
): Event[] {
  const { where, values } = conditionsOf(filter);
  const sql = `SELECT * FROM events WHERE ${where} AND id <= ? ORDER BY id DESC LIMIT ?`;
  return db.all<EventRow>(sql, after, ...values, through, limit).map(fromRow);
}

/** Matching events, oldest first. */
export function* findEvents(db: Database, filter: LogFilter): Generator<Event> {
  const { where, values } = conditionsOf(filter);
  let after = filter.afterId ?? 0;
  if (filter.limit !== undefined) {
    const sql = `SELECT id FROM events WHERE ${where} ORDER BY id DESC LIMIT 1 OFFSET ?`;
    after = db.get<{ id: number }>(sql, after, ...values, filter.limit)?.id ?? after;
  }
  let remaining = filter.limit ?? Number.POSITIVE_INFINITY;
  for (const row of db.pages<EventRow>(`SELECT * FROM events WHERE ${where} ORDER BY id`, after, ...values)) {
    if (remaining-- <= 0) return;
    yield fromRow(row);
  }
}

const BRIEF_PAGE = 2000;
const BRIEF_SQL = `SELECT json_group_array(json_array(id, at, kind, type, substr(target, 1, 500), substr(description, 1, 500), amount, level,
    verdict, iif(verdict = 'block', substr(reason, 1, 200), ''), verified, ref, detail, subject)) AS page
  FROM (SELECT * FROM events WHERE session = ? AND id > ? ORDER BY id LIMIT ${BRIEF_PAGE})`;

/**
 * Yields a session's events with long texts truncated, without the stored action, and with a reason only for blocks.
 * SQLite packs each page into one JSON value, which is several times faster to read than rows.
 */
export function* briefEvents(db: Database, session: string): Generator<Event> {
  for (let after = 0, count = BRIEF_PAGE; count === BRIEF_PAGE; ) {
    const rows = JSON.parse(db.get<{ page: string }>(BRIEF_SQL, session, after)?.page ?? '[]');
    count = rows.length;
    const details = new Map<string, EventDetail>();
    for (const [
      id,
      at,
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
      subject,
    ] of rows) {
      after = id;
      const parsed = details.get(detail) ?? parseDetail(detail);
      details.set(detail, parsed);
      yield {
        id,
        at,
        session,
        door: '',
        kind,
        type,
        target,
        description,
        amount,
        level,
        verdict,
        reason,
        verified: verified === 1,
        ref,
        detail: parsed,
        action: null,
        subject,
      };
    }
  }
}
