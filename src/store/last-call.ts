import type { Database } from './sqlite.ts';

/** When anything was last recorded through a door. */
export function lastCallThrough(db: Database, door: string): number | undefined {
  return db.get<{ at: number }>('SELECT at FROM events WHERE door = ? ORDER BY id DESC LIMIT 1', door)?.at;
}
