import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Event } from './event.ts';
import { eventsBetween, type LogFilter, SEARCHED, VIEWS } from './log-query.ts';
import type { Database } from './sqlite.ts';

/**
 * The number of events that share these fields within one quarter of an hour. Every time zone's day starts on a quarter
 * of an hour, so a tally never spans two days.
 */
export interface Tally extends Pick<Event, 'session' | 'kind' | 'verdict' | 'level'> {
  readonly agent: string | null;
  /** 1 if the event is the first entry of an action, and not a follow-up. */
  readonly isAction: number;
  /** 1 if Carapace saw the real call, and not just the agent's description of it. */
  readonly isEnforced: number;
  readonly brief: number;
  readonly notable: number;
  readonly count: number;
  readonly firstAt: number;
  readonly lastAt: number;
}

interface Block {
  readonly after: number;
  readonly through: number;
  readonly isFull: boolean;
  readonly lastAt: number;
  readonly tallies: readonly Tally[];
  /** The block's searchable texts, without duplicates. */
  text: Buffer;
  isCompressed: boolean;
}

const BLOCK_EVENTS = 512;
/** Above this size the oldest text is compressed, which makes it several times slower to search. */
const MAX_PLAIN_BYTES = 192 * 2 ** 20;

const IN_BLOCK = 'FROM events WHERE id > ? AND id <= ?';
const TALLIES = `SELECT session, (SELECT agent FROM sessions WHERE sessions.id = session) AS agent, kind, verdict, level,
    kind IN ('decision', 'outcome') AND ref IS NULL AS isAction, instr(detail, '"call":') > 0 AS isEnforced,
    ${VIEWS.brief} AS brief, ${VIEWS.notable} AS notable, count(*) AS count, min(at) AS firstAt, max(at) AS lastAt
  ${IN_BLOCK} GROUP BY at / 900000, session, kind, verdict, level, isAction, isEnforced, brief ORDER BY lastAt DESC`;
const TEXTS = `SELECT ${SEARCHED.map((text) => `group_concat(${text}, char(1))`).join(' || char(1) || ')} AS texts ${IN_BLOCK}`;

/**
 * An in-memory summary of the log, which lets a long-lived reader skip blocks of events that cannot match. Database
 * indexes would do the same, but maintaining them would slow every hook.
 */
export class LogIndex {
  readonly #db: Database;
  #blocks: Block[] = [];
  #firstId = 0;
  #generation = 0;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Indexes the events logged since the last call. The log only grows at one end and is only pruned at the other. */
  catchUp(): void {
    this.#db.monitor?.reopenIfReplaced();
    const ends = 'SELECT (SELECT min(id) FROM events) AS first, (SELECT max(id) FROM events) AS last';
    const { first = 0, last = 0 } = this.#db.get<{ first: number; last: number }>(ends) ?? {};
    if (this.#generation !== this.#db.generation) this.#blocks = [];
    this.#generation = this.#db.generation;
    const newest = this.#blocks.at(-1);
    if (first === this.#firstId && last === newest?.through) return;
    if (last < (newest?.through ?? 0) || first < this.#firstId) this.#blocks = [];
    else if (first > this.#firstId) this.#forgetBefore(first);
    this.#firstId = first;
    if (this.#blocks.at(-1)?.isFull === false) this.#blocks.pop();
    let plainBytes = this.#blocks.reduce(
      (sum, { text, isCompressed: isPacked }) => sum + (isPacked ? 0 : text.length),
      0,
    );
    for (let block = this.#next(), oldest = 0; block; block = block.isFull ? this.#next() : undefined) {
      this.#blocks.push(block);
      for (plainBytes += block.text.length; plainBytes > MAX_PLAIN_BYTES; oldest++)
        plainBytes -= compress(this.#blocks[oldest] as Block);
    }
  }

  /** Returns up to `limit` matching events before `beforeId`, newest first. */
  find(filter: LogFilter, limit: number, beforeId = Number.MAX_SAFE_INTEGER): Event[] {
    const found: Event[] = [];
    // Only ASCII letters are lowered, to match SQLite's lower().
    const needle = filter.search && Buffer.from(filter.search.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase()));
    for (const block of this.#blocks.toReversed()) {
      if (found.length >= limit) break;
      const mayMatch =
        block.after < beforeId - 1 &&
        block.tallies.some((tally) => mayMatchFilter(tally, filter)) &&
        (!needle || (block.isCompressed ? inflateRawSync(block.text) : block.text).includes(needle));
      const range: [number, number] = [block.after, Math.min(block.through, beforeId - 1)];
      if (mayMatch) found.push(...eventsBetween(this.#db, filter, range, limit - found.length));
    }
    return found;
  }

  /** Yields the tallies newest first. The order is approximate if the clock was set back. */
  *tallies(since = 0): Generator<Tally> {
    for (const { lastAt, tallies } of this.#blocks.toReversed())
      if (lastAt >= since) for (const tally of tallies) if (tally.lastAt >= since) yield tally;
  }

  #forgetBefore(first: number): void {
    const [cut, ...whole] = this.#blocks.filter(({ through }) => through >= first);
    this.#blocks = cut ? [this.#read(cut.after, cut.through, cut.isFull), ...whole] : [];
  }

  #next(): Block | undefined {
    const after = this.#blocks.at(-1)?.through ?? Number.MIN_SAFE_INTEGER;
    const sql = `SELECT max(id) AS through, count(*) AS size FROM (SELECT id FROM events WHERE id > ? ORDER BY id LIMIT ${BLOCK_EVENTS})`;
    const { through = 0, size = 0 } = this.#db.get<{ through: number; size: number }>(sql, after) ?? {};
    return size > 0 ? this.#read(after, through, size === BLOCK_EVENTS) : undefined;
  }

  #read(after: number, through: number, isFull: boolean): Block {
    const tallies = this.#db.all<Tally>(TALLIES, after, through);
    const texts = this.#db.get<{ texts: string | null }>(TEXTS, after, through)?.texts ?? '';
    const text = Buffer.from([...new Set(texts.split('\x01'))].join('\x01'));
    return { after, through, isFull, lastAt: tallies[0]?.lastAt ?? 0, tallies, text, isCompressed: false };
  }
}

/** Compresses a block's text, and returns its uncompressed size. Returns 0 if it was already compressed. */
function compress(block: Block): number {
  if (block.isCompressed) return 0;
  const { length } = block.text;
  block.text = Buffer.from(deflateRawSync(block.text, { level: 1 }));
  block.isCompressed = true;
  return length;
}

function mayMatchFilter(tally: Tally, { session, agent, verdict, level, since, until, view }: LogFilter): boolean {
  return (
    (verdict === undefined || tally.verdict === verdict) &&
    (level === undefined || tally.level === level) &&
    (session === undefined || tally.session === session) &&
    (agent === undefined || tally.agent === agent) &&
    (since === undefined || tally.lastAt >= since) &&
    (until === undefined || tally.firstAt < until) &&
    (view === undefined || tally[view] === 1)
  );
}
