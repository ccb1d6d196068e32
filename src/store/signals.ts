import { existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import type { Home, Watcher } from './home.ts';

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
export function markWatched(home: Home, watcher: Watcher): void {
  writeFileSync(home.watchers[watcher], String(process.pid), { mode: 0o600 });
}

export function stopWatching(home: Home, watcher: Watcher): void {
  rmSync(home.watchers[watcher], { force: true });
}

/** With no watcher named, by any. */
export function isWatched(home: Home, watcher?: Watcher): boolean {
  return (watcher ? [home.watchers[watcher]] : Object.values(home.watchers)).some((file) => {
    const beat = statSync(file, { throwIfNoEntry: false })?.mtimeMs;
    return beat !== undefined && Math.abs(Date.now() - beat) < WATCHER_GONE_AFTER_MS;
  });
}
