import { LEGACY_DOOR } from './event.ts';
import type { Database } from './sqlite.ts';

/** Each session start looks this far back for one whose end went unreported. */
const RECENT_EVENTS = 5000;

export interface Saved {
  readonly at: number;
  readonly session: string;
  /** The last event that it covers. */
  readonly through: number;
  readonly automatic: boolean;
}

/** Saved reviews, each kept whole as `carapace_review` returned it. */
export class Scorecards {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  add({ at, session, through, automatic }: Saved, report: object): void {
    this.#db.run('DELETE FROM scorecards WHERE session = ? AND automatic = 1', session);
    const sql = 'INSERT INTO scorecards (at, session, report, through, automatic) VALUES (?, ?, ?, ?, ?)';
    this.#db.run(sql, at, session, JSON.stringify(report), through, Number(automatic));
  }

  /** Oldest first. */
  list<Report>(session?: string): Report[] {
    return this.#reports(
      'SELECT report FROM scorecards WHERE session = coalesce(?, session) ORDER BY at, id',
      session ?? null,
    );
  }

  /** The last review of each of the sessions that were reviewed last, newest first. */
  latest<Report>(sessions: number): Report[] {
    const sql = `SELECT report FROM scorecards AS one WHERE id = (SELECT max(id) FROM scorecards WHERE session = one.session)
      ORDER BY id DESC LIMIT ?`;
    return this.#reports(sql, sessions);
  }

  /** The lines of `insights.md` that recent reviews wrote, as opposed to the user. */
  recentInsights(): Set<string> {
    const sql =
      "SELECT value FROM (SELECT report FROM scorecards ORDER BY id DESC LIMIT 100), json_each(report, '$.insights')";
    return new Set(this.#db.all<{ value: string }>(sql).map(({ value }) => value));
  }

  /** Sessions whose last action, made between two times, no review covers. The newest few, oldest first. A lone `carapace run` is no conversation. */
  unreviewed(from: number, until: number, most: number): string[] {
    const sql = `SELECT session FROM (SELECT session, max(id) AS last, max(at) AS at FROM
        (SELECT id, session, at, kind, door FROM events ORDER BY id DESC LIMIT ${RECENT_EVENTS})
        WHERE kind IN ('decision', 'outcome') AND door NOT IN (?, 'run') GROUP BY session) AS recent
      WHERE at BETWEEN ? AND ? AND NOT EXISTS (SELECT 1 FROM scorecards WHERE session = recent.session AND through >= last)
      ORDER BY last DESC LIMIT ?`;
    return this.#db
      .all<{ session: string }>(sql, LEGACY_DOOR, from, until, most)
      .map(({ session }) => session)
      .reverse();
  }

  isCurrent(session: string): boolean {
    const sql = `SELECT 1 FROM (SELECT id FROM events WHERE session = ? AND kind IN ('decision', 'outcome') ORDER BY id DESC LIMIT 1) AS last
      WHERE NOT EXISTS (SELECT 1 FROM scorecards WHERE session = ? AND through >= last.id)`;
    return this.#db.get(sql, session, session) === undefined;
  }

  #reports<Report>(sql: string, value: string | number | null): Report[] {
    return this.#db.all<{ report: string }>(sql, value).map(({ report }) => JSON.parse(report));
  }
}
