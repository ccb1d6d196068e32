import { eachMark } from '../core/provenance/marks.ts';
import type { Source, SourceKind } from '../core/provenance/memory.ts';
import { Overflow } from '../core/provenance/overflow.ts';
import type { Database } from './sqlite.ts';

interface SourceRow {
  readonly id: number;
  readonly kind: SourceKind | 'overflow';
  readonly tool: string;
  readonly marks: Uint8Array | null;
}

export interface SessionSources {
  readonly sources: readonly Source[];
  readonly overflow: Overflow | undefined;
}

/** When a session's sources exceed this size, the older half is moved to its overflow. */
const MAX_BYTES = 4 * 2 ** 20;
/** A fixed cost counted for each source, so that the size limit also bounds their number. */
const ROW_BYTES = 4096;
const MAX_PROMPT_BYTES = 2 ** 20;
const KEPT_FOR_MS = 30 * 86_400_000;

/** What each session has read, shared by every process that serves it. */
export class Sources {
  readonly #db: Database;
  /** Caches the last session read, so that a long-lived door loads only new rows. */
  #cache: (SessionSources & { session: string; version: string; lastId: number }) | undefined;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Call inside a write transaction. */
  add(session: string, at: number, { kind, tool, marks }: Source, overflow?: Overflow): void {
    this.#insert(session, kind, tool, marks ? new Uint8Array(marks.buffer) : null);
    const bytes = ROW_BYTES + (marks?.byteLength ?? 0);
    const total = this.#db.get<{ bytes: number }>(
      `INSERT INTO source_totals (session, at, bytes) VALUES (?, ?, ?)
        ON CONFLICT DO UPDATE SET at = excluded.at, bytes = bytes + excluded.bytes RETURNING bytes`,
      session,
      at,
      bytes,
    )?.bytes;
    if (total === bytes) this.#forgetIdleSince(at - KEPT_FOR_MS);
    if (overflow || (total ?? 0) > MAX_BYTES) this.#makeRoom(session, overflow ?? new Overflow());
  }

  /** Returns a session's prompts without loading its tool results, which most calls in a coding session do not need. */
  prompts(session: string): SessionSources {
    if (this.#cache?.session === session) return this.all(session);
    return fromRows(
      this.#db.all<SourceRow>("SELECT * FROM sources WHERE session = ? AND kind = 'user' ORDER BY id", session),
    );
  }

  all(session: string): SessionSources {
    // The generation is read first. If rows are evicted meanwhile, the next call sees a new generation and reloads.
    const generation = this.#db.get<{ generation: number }>(
      'SELECT generation FROM source_totals WHERE session = ?',
      session,
    )?.generation;
    if (generation === undefined) return { sources: [], overflow: undefined };
    const version = `${this.#db.generation} ${generation}`;
    const cache = this.#cache?.session === session && this.#cache.version === version ? this.#cache : undefined;
    const rows = this.#rowsAfter(session, cache?.lastId ?? 0);
    const fresh = fromRows(rows);
    this.#cache = {
      session,
      version,
      lastId: rows.at(-1)?.id ?? cache?.lastId ?? 0,
      sources: [...(cache?.sources ?? []), ...fresh.sources],
      overflow: fresh.overflow ?? cache?.overflow,
    };
    return this.#cache;
  }

  #rowsAfter(session: string, id: number): SourceRow[] {
    return this.#db.all<SourceRow>('SELECT * FROM sources WHERE session = ? AND id > ? ORDER BY id', session, id);
  }

  #insert(session: string, kind: SourceRow['kind'], tool: string, marks: Uint8Array | null): void {
    this.#db.run('INSERT INTO sources (session, kind, tool, marks) VALUES (?, ?, ?, ?)', session, kind, tool, marks);
  }

  /** Keeps the newest prompts and results. Older results go to the overflow; older prompts are forgotten. */
  #makeRoom(session: string, overflow: Overflow): void {
    const room = { prompts: MAX_PROMPT_BYTES, results: MAX_BYTES / 2 };
    let kept = 0;
    for (const { id, kind, marks } of this.#rowsAfter(session, 0).reverse()) {
      const bytes = ROW_BYTES + (marks?.length ?? 0);
      const share = kind === 'user' ? 'prompts' : 'results';
      if (kind !== 'overflow' && (bytes <= room[share] || !marks)) {
        room[share] -= bytes;
        kept += bytes;
        continue;
      }
      if (kind === 'overflow') overflow.merge(new Overflow(marks ?? undefined));
      else if (kind !== 'user' && marks) eachMark(asMarks(marks), (hash, bits) => overflow.add(kind, hash, bits));
      this.#db.run('DELETE FROM sources WHERE id = ?', id);
    }
    this.#insert(session, 'overflow', '', overflow.bytes);
    this.#db.run('UPDATE source_totals SET bytes = ?, generation = generation + 1 WHERE session = ?', kept, session);
  }

  #forgetIdleSince(time: number): void {
    this.#db.run('DELETE FROM sources WHERE session IN (SELECT session FROM source_totals WHERE at < ?)', time);
    this.#db.run('DELETE FROM source_totals WHERE at < ?', time);
  }
}

function fromRows(rows: readonly SourceRow[]): SessionSources {
  const overflow = rows.findLast(({ kind }) => kind === 'overflow')?.marks;
  return {
    sources: rows.flatMap(({ kind, tool, marks }) =>
      kind === 'overflow' ? [] : { kind, tool, marks: marks ? asMarks(marks) : undefined },
    ),
    overflow: overflow ? new Overflow(overflow) : undefined,
  };
}

/** Copies the bytes if needed, because a Float64Array must be 8-byte aligned and a driver's buffer may not be. */
function asMarks(bytes: Uint8Array): Float64Array {
  const aligned = bytes.byteOffset % 8 === 0 ? bytes : Uint8Array.from(bytes);
  return new Float64Array(aligned.buffer, aligned.byteOffset, aligned.length >>> 3);
}
