import type { Database } from './sqlite.ts';

/** When a call last came through a door. The user's answers to its requests are not calls. */
export function lastCallThrough(db: Database, door: string): number | undefined {
  return db.get<{ at: number }>(
    "SELECT at FROM events WHERE door = ? AND kind <> 'approval' ORDER BY id DESC LIMIT 1",
    door,
  )?.at;
}
