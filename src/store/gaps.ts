import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Home } from './home.ts';

// When the database cannot take a result, an empty file says so. It needs no room on the disk, and no lock.

/** A session's id is text from a host, so the file is named by its bytes. The end of a long id is enough. */
function fileOf(home: Home, session: string): string {
  return join(home.dir, `gap-${Buffer.from(session).toString('hex').slice(-200)}`);
}

export function noteGap(home: Home, session: string): void {
  writeFileSync(fileOf(home, session), '', { mode: 0o600 });
}

export function hasNotedGap(home: Home, session: string): boolean {
  return existsSync(fileOf(home, session));
}

/** Call once the database holds the gap. */
export function clearNotedGap(home: Home, session: string): void {
  rmSync(fileOf(home, session), { force: true });
}
