import { existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import type { Home, Watcher } from './home.ts';

// The stop switch and the watcher heartbeats are separate files, so that they work when the database does not.

export function isStopped(home: Home): boolean {
  return existsSync(home.stop);
}

export function setStopped(home: Home, stopped: boolean): void {
  if (stopped) writeFileSync(home.stop, '', { mode: 0o600, flush: true });
  else rmSync(home.stop, { force: true });
}

export const HEARTBEAT_MS = 500;
const WATCHER_GONE_AFTER_MS = 3000;

/** Records that a person is watching the approval queue. Call it every `HEARTBEAT_MS`. */
export function markWatched(home: Home, watcher: Watcher): void {
  writeFileSync(home.watchers[watcher], String(process.pid), { mode: 0o600 });
}

export function stopWatching(home: Home, watcher: Watcher): void {
  rmSync(home.watchers[watcher], { force: true });
}

/** Whether a person is watching the approval queue in `watcher`, or in any interface if none is given. */
export function isWatched(home: Home, watcher?: Watcher): boolean {
  return (watcher ? [home.watchers[watcher]] : Object.values(home.watchers)).some((file) => {
    const lastHeartbeat = statSync(file, { throwIfNoEntry: false })?.mtimeMs;
    return lastHeartbeat !== undefined && Math.abs(Date.now() - lastHeartbeat) < WATCHER_GONE_AFTER_MS;
  });
}
