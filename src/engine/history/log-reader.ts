import { Refusal } from '../../core/text/refusal.ts';
import { localDay } from '../../store/ledger.ts';
import { LogIndex, type Tally } from '../../store/log-index.ts';
import type { Runtime } from '../runtime.ts';
import { type LogEntry, type LogFilter, toEntry } from './log.ts';

/** The action counts of one hour or day, by Carapace's first verdict on each. */
export interface Period {
  readonly start: number;
  pass: number;
  ask: number;
  block: number;
  /** Actions that were reported as done without a check. */
  unchecked: number;
}

export interface SeenAgent {
  readonly name: string;
  readonly last_seen: string;
  /** Whether, in its latest session, Carapace saw its real calls and could stop them. */
  readonly is_enforced: boolean;
}

export type ListedEntry = LogEntry & {
  readonly agent: string | null;
  /** The verdict of the last answer or failure that followed this entry. */
  readonly sequel: LogEntry['verdict'] | null;
};

const HOUR_MS = 3_600_000;

/** Answers queries quickly on a log of any size, for a long-lived process. Its first use reads the whole log. */
export class LogReader {
  readonly #runtime: Runtime;
  readonly #index: LogIndex;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    this.#index = new LogIndex(runtime.store.db);
  }

  catchUp(): LogIndex {
    this.#index.catchUp();
    return this.#index;
  }

  /** Returns up to `limit` matching entries, newest first. */
  entries(filter: LogFilter, limit: number, beforeId?: number): ListedEntry[] {
    return this.catchUp()
      .find(filter, limit, beforeId)
      .map((event) => this.#listed(toEntry(event)));
  }

  /** Returns an entry together with the other entries of the same action, oldest first. */
  relatedEntries(id: number): ListedEntry[] {
    const { audit } = this.#runtime.store;
    let first = audit.get(id);
    if (!first) throw new Refusal(`There is no entry ${id}.`);
    for (let steps = 0; first.ref !== null && steps < 10; steps++)
      first = audit.get(first.ref) ?? { ...first, ref: null };
    const events = [first];
    for (const { id: followed } of events) if (events.length < 20) events.push(...audit.followUps(followed));
    return events.sort((a, b) => a.id - b.id).map((event) => this.#listed(toEntry(event)));
  }

  /** Returns the counts of the last `count` hours or local days, oldest first, including the current one. */
  activity(unit: 'hour' | 'day', count: number): Period[] {
    const now = new Date(this.#runtime.now());
    const startOf = (ago: number): number =>
      unit === 'day'
        ? new Date(now.getFullYear(), now.getMonth(), now.getDate() - ago).getTime()
        : now.getTime() - (now.getMinutes() * 60 + now.getSeconds()) * 1000 - now.getMilliseconds() - ago * HOUR_MS;
    const periods = Array.from({ length: count }, (_, index) => ({
      start: startOf(count - 1 - index),
      pass: 0,
      ask: 0,
      block: 0,
      unchecked: 0,
    }));
    for (const { isAction, kind, verdict, lastAt, count: actions } of this.catchUp().tallies(startOf(count - 1))) {
      const period = isAction ? periods.findLast(({ start }) => start <= lastAt) : undefined;
      if (period)
        period[
          kind === 'decision' && (verdict === 'pass' || verdict === 'ask' || verdict === 'block')
            ? verdict
            : 'unchecked'
        ] += actions;
    }
    return periods;
  }

  spentOn({ start }: Period): number {
    return this.#runtime.store.ledger.totalOn(localDay(start));
  }

  /** Lists the agents, most recently active first. */
  agents(since = 0): SeenAgent[] {
    const latest = new Map<string, { tally: Tally; isEnforced: boolean }>();
    for (const tally of this.catchUp().tallies(since)) {
      if (!tally.isAction || tally.agent === null) continue;
      const seen = latest.get(tally.agent) ?? { tally, isEnforced: false };
      seen.isEnforced ||= tally.isEnforced === 1 && tally.session === seen.tally.session;
      latest.set(tally.agent, seen);
    }
    return [...latest].map(([name, { tally, isEnforced }]) => ({
      name,
      last_seen: new Date(tally.lastAt).toISOString(),
      is_enforced: isEnforced,
    }));
  }

  /** Lists the sessions, most recently active first. */
  sessions(limit: number): { id: string; lastAt: number }[] {
    const latest = new Map<string, number>();
    for (const { session, lastAt, isAction } of this.catchUp().tallies()) {
      if (latest.size >= limit) break;
      if (isAction && !latest.has(session)) latest.set(session, lastAt);
    }
    return [...latest].map(([id, lastAt]) => ({ id, lastAt }));
  }

  #listed(entry: LogEntry): ListedEntry {
    const { audit, sessions } = this.#runtime.store;
    const followUps = audit
      .followUps(entry.id)
      .flatMap((event) => [event, ...(event.kind === 'decision' ? audit.followUps(event.id) : [])]);
    // Successes are skipped, because an approval tells the reader more than the success that followed it.
    const sequel =
      followUps.findLast(({ kind, verdict }) => kind !== 'decision' && verdict !== 'success')?.verdict ?? null;
    return { ...entry, agent: sessions.get(entry.session_id)?.agent ?? null, sequel };
  }
}
