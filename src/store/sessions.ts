import type { DriftLevel } from '../core/focus/drift.ts';
import type { Goals } from '../core/focus/goals.ts';
import type { PromptSubject } from '../core/focus/scope-tracker.ts';
import type { Database } from './sqlite.ts';

export interface Session {
  readonly id: string;
  readonly agent: string;
  readonly started_at: number;
  /** The folder where the session began. It stays the workspace even if the agent changes directory. */
  readonly folder: string | null;
  readonly anchored_at: number | null;
  /** The session's action count when it was last anchored. */
  readonly total_when_anchored: number;
  readonly drift: DriftLevel;
}

export type StoredPrompt = PromptSubject & { readonly afterEvent: number };

/** The SQL condition for each count. The tier counts cover outcomes only. */
const COUNTS = {
  total: "kind <> 'approval'",
  // A retry is the same action as its first try, unless that was in another session.
  actions: `kind IN ('decision', 'outcome') AND (ref IS NULL
    OR kind = 'decision' AND session <> (SELECT session FROM events AS tried WHERE tried.id = events.ref))`,
  verified: 'verified = 1',
  blocked: "verdict = 'block'",
  unverifiedTier1: "kind = 'outcome' AND level = 'danger' AND verified = 0 AND verdict <> 'failure'",
  tier1: "kind = 'outcome' AND level = 'danger'",
  tier2: "kind = 'outcome' AND level = 'warning'",
  tier3: "kind = 'outcome' AND level = 'safe'",
} as const;

export type SessionCounts = Record<keyof typeof COUNTS, number>;

const COUNT_NAMES = Object.keys(COUNTS) as (keyof SessionCounts)[];
const COUNT_SQL = `SELECT max(id) AS last, ${COUNT_NAMES.map((name) => `total(${COUNTS[name]}) AS ${name}`).join(', ')}
  FROM events WHERE session = ? AND id > ?`;

/**
 * Roughly how many events may pile up before the counts are saved. Saving them on every event would slow every check.
 */
export const MAX_UNCOUNTED = 64;

export class Sessions {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Returns false if the session exists. */
  add(id: string, agent: string, startedAt: number, folder: string | null = null): boolean {
    return (
      this.#db.run(
        'INSERT OR IGNORE INTO sessions (id, agent, started_at, folder) VALUES (?, ?, ?, ?)',
        id,
        agent,
        startedAt,
        folder,
      ) > 0
    );
  }

  leaveHandoff(digest: string, session: string, at: number, staleBefore: number): void {
    this.#db.run('DELETE FROM handoffs WHERE at < ?', staleBefore);
    this.#db.run('INSERT INTO handoffs VALUES (?, ?, ?)', digest, session, at);
  }

  takeHandoff(digest: string, since: number): string | undefined {
    const sql = 'SELECT rowid, session FROM handoffs WHERE digest = ? AND at >= ? ORDER BY rowid DESC LIMIT 1';
    const found = this.#db.get<{ rowid: number; session: string }>(sql, digest, since);
    if (found) this.#db.run('DELETE FROM handoffs WHERE rowid = ?', found.rowid);
    return found?.session;
  }

  get(id: string): Session | undefined {
    return this.#db.get('SELECT * FROM sessions WHERE id = ?', id);
  }

  /** Returns the id of the session that acted last. */
  latestId(): string | undefined {
    return this.#db.get<{ session: string }>("SELECT session FROM events WHERE session <> '' ORDER BY id DESC LIMIT 1")
      ?.session;
  }

  /** Returns the id of the session that acted last, of those that began in a folder or under it. */
  latestIn(folder: string): string | undefined {
    const sql = `SELECT id, (SELECT max(id) FROM events WHERE session = sessions.id) AS last FROM sessions
      WHERE instr(folder || '/', ?) = 1 AND last IS NOT NULL ORDER BY last DESC LIMIT 1`;
    return this.#db.get<{ id: string }>(sql, folder.replace(/\/?$/, '/'))?.id;
  }

  /** The ids of a session's first and last events, as a text that changes whenever its log grows or is pruned. */
  extent(id: string): string {
    const sql = `SELECT (SELECT min(id) FROM events WHERE session = ?) || '-' ||
      (SELECT max(id) FROM events WHERE session = ?) AS extent`;
    return this.#db.get<{ extent: string | null }>(sql, id, id)?.extent ?? '';
  }

  /** Returns the id of the session's last decision or outcome, or 0 if it has none. */
  lastAction(id: string): number {
    const sql = "SELECT id FROM events WHERE session = ? AND kind IN ('decision', 'outcome') ORDER BY id DESC LIMIT 1";
    return this.#db.get<{ id: number }>(sql, id)?.id ?? 0;
  }

  counts(id: string): SessionCounts {
    return this.#count(id).counts;
  }

  saveCounts(id: string): void {
    const { counts, through } = this.#count(id);
    this.#db.run(
      'UPDATE sessions SET counts = ?, counted_through = ? WHERE id = ?',
      JSON.stringify(counts),
      through,
      id,
    );
  }

  /** Call after pruning. Resets the counts to describe what is left, and deletes pruned sessions' prompts and goals. */
  forgetCounts(): void {
    this.#db.run("UPDATE sessions SET counts = '{}', counted_through = 0");
    for (const table of ['prompts', 'session_goals'])
      this.#db.run(
        `DELETE FROM ${table} WHERE after_event < (SELECT min(id) FROM events) AND session NOT IN (SELECT session FROM events)`,
      );
  }

  markAnchored(id: string, at: number, drift: DriftLevel | undefined): void {
    const sql = 'UPDATE sessions SET anchored_at = ?, total_when_anchored = ?, drift = coalesce(?, drift) WHERE id = ?';
    this.#db.run(sql, at, this.counts(id).actions, drift ?? null, id);
  }

  /** Makes the anchor due again. Call this when the agent's context has been cleared. */
  markUnanchored(id: string): void {
    this.#db.run('UPDATE sessions SET anchored_at = NULL WHERE id = ?', id);
  }

  setDrift(id: string, drift: DriftLevel): void {
    this.#db.run('UPDATE sessions SET drift = ? WHERE id = ?', drift, id);
  }

  addPrompt(id: string, afterEvent: number, subject: PromptSubject): void {
    this.#db.run(
      'INSERT INTO prompts (session, after_event, subject) VALUES (?, ?, ?)',
      id,
      afterEvent,
      JSON.stringify(subject),
    );
  }

  /** Returns the subjects of a session's prompts, oldest first. With `limit`, only the latest ones are returned. */
  prompts(id: string, limit = -1): StoredPrompt[] {
    const sql = 'SELECT after_event, subject FROM prompts WHERE session = ? ORDER BY id DESC LIMIT ?';
    const rows = this.#db.all<{ after_event: number; subject: string }>(sql, id, limit).reverse();
    return rows.map(({ after_event, subject }) => ({ ...JSON.parse(subject), afterEvent: after_event }));
  }

  /** Records the goals in force from `afterEvent` on, unless they have not changed. */
  noteGoals(id: string, afterEvent: number, project: string | null, goals: Goals): void {
    const json = JSON.stringify(goals);
    const last = this.#db.get<{ project: string | null; goals: string }>(
      'SELECT project, goals FROM session_goals WHERE session = ? ORDER BY id DESC LIMIT 1',
      id,
    );
    if (last?.goals === json && last.project === project) return;
    const sql = 'INSERT INTO session_goals (session, after_event, project, goals) VALUES (?, ?, ?, ?)';
    this.#db.run(sql, id, afterEvent, project, json);
  }

  /** Returns each set of goals that the session ran under, oldest first. */
  goals(id: string): { afterEvent: number; goals: Goals }[] {
    const sql = 'SELECT after_event, goals FROM session_goals WHERE session = ? ORDER BY id';
    return this.#db
      .all<{ after_event: number; goals: string }>(sql, id)
      .map(({ after_event, goals }) => ({ afterEvent: after_event, goals: JSON.parse(goals) }));
  }

  #count(id: string): { counts: SessionCounts; through: number } {
    const saved = this.#db.get<{ counts: string; counted_through: number }>(
      'SELECT counts, counted_through FROM sessions WHERE id = ?',
      id,
    );
    const earlier: Partial<SessionCounts> = JSON.parse(saved?.counts ?? '{}');
    const through = saved?.counted_through ?? 0;
    const later = this.#db.get<SessionCounts & { last: number | null }>(COUNT_SQL, id, through);
    const counts = Object.fromEntries(COUNT_NAMES.map((name) => [name, (earlier[name] ?? 0) + (later?.[name] ?? 0)]));
    return { counts: counts as SessionCounts, through: later?.last ?? through };
  }
}
