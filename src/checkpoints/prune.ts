import type { Limits } from './checkpoint.ts';
import type { CheckpointStore } from './store.ts';

const HOUR_MS = 3_600_000;
const MINUTE_MS = 60_000;
/** Room is made before the limit is reached, so that new copies always fit. */
const FULL_SHARE = 0.8;

/**
 * Drops what is too old and, if the store is nearly full, what was used longest ago. A session goes whole, so that an undo is never
 * silently partial. What was used in the last hour stays. It does nothing if it ran a short while ago.
 */
export function pruneIfDue(store: CheckpointStore, { maxTotalBytes, keptMs }: Limits, now: number): void {
  const isFull = (): boolean => store.totals.bytes > FULL_SHARE * maxTotalBytes;
  if (Math.abs(now - store.totals.pruned_at) < (isFull() ? MINUTE_MS : HOUR_MS)) return;
  store.db.write(() => {
    for (let age = keptMs; ; age /= 4) {
      dropOlderThan(store, now - age);
      if (!isFull() || age <= HOUR_MS) break;
      age = Math.max(age, 4 * HOUR_MS);
    }
    store.db.run('UPDATE totals SET pruned_at = ?', now);
  });
  store.db.exec('PRAGMA incremental_vacuum');
}

function dropOlderThan({ db }: CheckpointStore, time: number): void {
  db.run('DELETE FROM calls WHERE session IN (SELECT session FROM calls GROUP BY session HAVING max(at) < ?)', time);
  db.run('DELETE FROM changes WHERE call NOT IN (SELECT id FROM calls)');
  db.run('DELETE FROM workspaces WHERE used_at < ? AND path NOT IN (SELECT workspace FROM calls)', time);
  // A running call may need the row of a file that it names, wherever that is.
  const dropped = db.run(
    `DELETE FROM files WHERE kind = 'none' OR (
      NOT EXISTS (SELECT 1 FROM workspaces WHERE files.path = workspaces.path OR (files.path > workspaces.path || '/' AND files.path < workspaces.path || '0'))
      AND NOT EXISTS (SELECT 1 FROM calls, json_each(calls.paths) WHERE state = 'running' AND (files.path = value OR (files.path > value || '/' AND files.path < value || '0')))
    )`,
  );
  db.run(`DELETE FROM blobs WHERE id NOT IN (
    SELECT blob FROM files WHERE blob IS NOT NULL
    UNION SELECT old_blob FROM changes WHERE old_blob IS NOT NULL
    UNION SELECT new_blob FROM changes WHERE new_blob IS NOT NULL)`);
  db.run('UPDATE totals SET epoch = epoch + ?, bytes = (SELECT total(length(data)) FROM blobs)', Number(dropped > 0));
}
