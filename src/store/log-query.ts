import { type Event, type EventRow, fromRow } from './event.ts';
import type { Database, Value } from './sqlite.ts';

export interface LogFilter {
  readonly session?: string | undefined;
  readonly verdict?: string | undefined;
  readonly level?: string | undefined;
  readonly type?: string | undefined;
  readonly since?: number | undefined;
  /** Plain text, sought in the type, target, description and reason. */
  readonly search?: string | undefined;
  readonly afterId?: number | undefined;
  /** Only the newest this many. */
  readonly limit?: number | undefined;
}

const CONDITIONS = {
  session: 'session = ?',
  verdict: 'verdict = ?',
  level: 'level = ?',
  type: 'type = ?',
  since: 'at >= ?',
  search: "instr(lower(type || ' ' || target || ' ' || description || ' ' || reason), lower(?)) > 0",
} as const;

/** Matching events, oldest first. */
export function* findEvents(db: Database, filter: LogFilter): Generator<Event> {
  const used = (Object.keys(CONDITIONS) as (keyof typeof CONDITIONS)[]).filter((name) => filter[name] !== undefined);
  const where = ['id > ?', ...used.map((name) => CONDITIONS[name])].join(' AND ');
  const values = used.map((name) => filter[name] as Value);
  let after = filter.afterId ?? 0;
  if (filter.limit !== undefined) {
    const sql = `SELECT id FROM events WHERE ${where} ORDER BY id DESC LIMIT 1 OFFSET ?`;
    after = db.get<{ id: number }>(sql, after, ...values, filter.limit)?.id ?? after;
  }
  let left = filter.limit ?? Number.POSITIVE_INFINITY;
  for (const row of db.pages<EventRow>(`SELECT * FROM events WHERE ${where} ORDER BY id`, after, ...values)) {
    if (left-- <= 0) return;
    yield fromRow(row);
  }
}
