import type { Database } from './sqlite.ts';

/** Returns the time of the last call through a door. The user's answers to approval requests do not count. */
export function lastCallThrough(db: Database, door: string): number | undefined {
  return db.get<{ at: number }>(
    "SELECT at FROM events WHERE door = ? AND kind <> 'approval' ORDER BY id DESC LIMIT 1",
    door,
  )?.at;
}
