import { existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import type { Home } from './home.ts';

// Files of their own, so that they work when the database does not.

export function isStopped(home: Home): boolean {
  return existsSync(home.stop);
}

export function setStopped(home: Home, stopped: boolean): void {
  if (stopped) writeFileSync(home.stop, '', { mode: 0o600, flush: true });
  else rmSync(home.stop, { force: true });
}

export const HEARTBEAT_MS = 500;
const WATCHER_GONE_AFTER_MS = 3000;

/** Says that a person has the queue in front of them. Call it every `HEARTBEAT_MS`. */
export function beatHeart(home: Home): void {
  writeFileSync(home.watcher, String(process.pid), { mode: 0o600 });
}

export function stopWatching(home: Home): void {
  rmSync(home.watcher, { force: true });
}

export function isWatched(home: Home): boolean {
  const beat = statSync(home.watcher, { throwIfNoEntry: false })?.mtimeMs;
  return beat !== undefined && Math.abs(Date.now() - beat) < WATCHER_GONE_AFTER_MS;
}
