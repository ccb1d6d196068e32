import type { Database } from './sqlite.ts';

export interface Charge {
  /** The id of the event that made the charge. */
  readonly id: number;
  readonly day: string;
  readonly session: string;
  readonly cents: number;
  readonly state: 'reserved' | 'settled' | 'released';
}

/** The calendar day in the machine's time zone, as YYYY-MM-DD. */
export function localDay(time: number): string {
  const date = new Date(time);
  const twoDigits = (number: number): string => String(number).padStart(2, '0');
  return `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`;
}

/** What all agents together have spent or reserved. Change it only in the transaction that read it. */
export class Ledger {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  totalOn(day: string): number {
    return this.#db.get<{ cents: number }>('SELECT cents FROM day_totals WHERE day = ?', day)?.cents ?? 0;
  }

  /** Returns a day's total in cents, counting only the charges made by events up to `id`. */
  totalThrough(day: string, id: number): number {
    const sql = "SELECT total(cents) AS cents FROM charges WHERE id > ? AND +day = ? AND state <> 'released'";
    return this.totalOn(day) - (this.#db.get<{ cents: number }>(sql, id, day)?.cents ?? 0);
  }

  last(): Pick<Charge, 'id' | 'day'> | undefined {
    return this.#db.get('SELECT id, day FROM charges ORDER BY id DESC LIMIT 1');
  }

  get(id: number): Charge | undefined {
    return this.#db.get('SELECT * FROM charges WHERE id = ?', id);
  }

  /** Returns a day's charges, oldest first. With `limit`, only the latest ones are returned. */
  chargesOn(day: string, limit = -1): Charge[] {
    return this.#db.all<Charge>('SELECT * FROM charges WHERE day = ? ORDER BY id DESC LIMIT ?', day, limit).reverse();
  }

  /** A session's newest open reservations. */
  reservedBy(session: string, day: string): Charge[] {
    const recent = 'SELECT * FROM charges WHERE day = ? ORDER BY id DESC LIMIT 200';
    return this.#db.all(`SELECT * FROM (${recent}) WHERE session = ? AND state = 'reserved'`, day, session);
  }

  /** Adds a charge, or replaces the one with its id. */
  put(charge: Charge): void {
    const earlier = this.get(charge.id);
    if (earlier) this.#add(earlier, -1);
    this.#db.run(
      'INSERT OR REPLACE INTO charges VALUES (?, ?, ?, ?, ?)',
      charge.id,
      charge.day,
      charge.session,
      charge.cents,
      charge.state,
    );
    this.#add(charge, 1);
  }

  /** Frees a charge if it is still only a reservation. */
  release(id: number): void {
    const charge = this.get(id);
    if (charge?.state === 'reserved') this.put({ ...charge, state: 'released' });
  }

  #add({ day, cents, state }: Charge, sign: 1 | -1): void {
    if (state === 'released') return;
    this.#db.run(
      'INSERT INTO day_totals VALUES (?, ?) ON CONFLICT DO UPDATE SET cents = cents + excluded.cents',
      day,
      sign * cents,
    );
  }
}
