import type { Database } from './sqlite.ts';

/** Saved reviews, each kept whole as `carapace_review` returned it. */
export class Scorecards {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  add(at: number, session: string, report: object): void {
    this.#db.run('INSERT INTO scorecards (at, session, report) VALUES (?, ?, ?)', at, session, JSON.stringify(report));
  }

  /** Oldest first. */
  list<Report>(session?: string): Report[] {
    const sql = 'SELECT report FROM scorecards WHERE session = coalesce(?, session) ORDER BY at, id';
    return this.#db.all<{ report: string }>(sql, session ?? null).map(({ report }) => JSON.parse(report));
  }

  /** Whether a review wrote this line of `insights.md`, as opposed to the user. */
  hasInsight(line: string): boolean {
    const sql = "SELECT 1 FROM scorecards, json_each(report, '$.insights') WHERE json_each.value = ? LIMIT 1";
    return this.#db.get(sql, line) !== undefined;
  }
}
