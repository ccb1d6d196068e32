import { closeSync, constants, fstatSync, openSync, readFileSync, readlinkSync, type Stats } from 'node:fs';
import { type BytePath, toFile } from './byte-path.ts';
import { authorAmong, Calls, type Change, type CheckpointedCall } from './calls.ts';
import { ABSENT, type Entry, isSameState, isUnsaved, isUntouched, statsOf } from './state.ts';
import type { CheckpointStore } from './store.ts';
import type { Difference, Tree } from './tree.ts';

export interface Limits {
  readonly maxFileBytes: number;
  readonly maxTotalBytes: number;
  readonly keptMs: number;
}

export interface CheckpointOptions {
  readonly limits: Limits;
  readonly now: number;
  /** On the clock of `performance.now()`. */
  readonly deadline: number;
  readonly excluded: readonly BytePath[];
  readonly maxEntries: number;
  /** The call that has just ended. It comes before any other that is running. */
  readonly ended?: CheckpointedCall | undefined;
}

/** The work so far is kept, so the next checkpoint goes on from there. */
export class OutOfTime extends Error {}

/** The write lock is given up this often, so that a first checkpoint holds up no other. */
const BATCH_MS = 100;
/** File times come from a clock that ticks this seldom, or every two seconds if it gives only whole ones. */
const TICK_MS = { fine: 20, coarse: 2500 };

/** Brings the store up to date with one tree, and puts each change down to the running call that made it. */
export function takeCheckpoint(store: CheckpointStore, tree: Tree, options: CheckpointOptions): void {
  const { limits, deadline, excluded, maxEntries } = options;
  const checkTime = (): void => {
    if (performance.now() > deadline) throw new OutOfTime();
  };
  tree.catchUp();
  const { bytes } = store.totals;
  const isWorthRetrying = (entry: Entry): boolean => isUnsaved(entry) && fits(entry.size, bytes, limits);
  const scannedAt = Date.now();
  const differences = tree.scan({ excluded, maxEntries, checkTime, isWorthRetrying });
  for (let next = 0; next < differences.length; ) {
    if (next > 0) checkTime();
    if (!store.isInPlace) throw new Error('the checkpoints were deleted');
    const { entries, totals, end } = store.db.write(() =>
      storeBatch(store, tree, differences, next, scannedAt, options),
    );
    tree.adopt(entries, totals);
    next = end;
  }
}

function fits(size: number, usedBytes: number, { maxFileBytes, maxTotalBytes }: Limits): boolean {
  return size <= maxFileBytes && usedBytes + size <= maxTotalBytes;
}

function storeBatch(
  store: CheckpointStore,
  tree: Tree,
  differences: readonly Difference[],
  start: number,
  scannedAt: number,
  { limits, now, ended }: CheckpointOptions,
): { entries: Entry[]; totals: { epoch: number; generation: number }; end: number } {
  tree.catchUp();
  const calls = new Calls(store.db);
  const authorOf = authorAmong([...(ended ? [ended] : []), ...calls.running(now)]);
  const { epoch, generation: last, bytes: before } = store.totals;
  const [generation, until] = [last + 1, performance.now() + BATCH_MS];
  const entries: Entry[] = [];
  let [end, bytes] = [start, before];
  for (; end < differences.length && (end === start || performance.now() < until); end++) {
    const { path, kind, stats } = differences[end] as Difference;
    const known = tree.get(path);
    // Another process may have stored it since the scan, or something newer.
    if (known ? stats && isUntouched(known, stats) && !isUnsaved(known) : kind === 'none') continue;
    const content =
      stats && (kind === 'link' || (kind === 'file' && fits(stats.size, bytes, limits)))
        ? contentOf(path, kind)
        : undefined;
    if (stats && content === undefined && hasMovedOn(path, stats) && known) continue;
    const blob = content && store.putBlob(content);
    bytes += blob?.bytes ?? 0;
    const entry = entryOf(path, kind, stats, blob?.id ?? null, scannedAt);
    const call = isChange(known, entry) ? authorOf(path) : undefined;
    if (call !== undefined)
      calls.addChange({ call, path, before: visible(known), after: visible(entry), ...movementOf(known, stats) });
    store.putEntry(entry, generation);
    entries.push(entry);
  }
  store.db.run('UPDATE totals SET generation = ?, bytes = ?', generation, bytes);
  return { entries, totals: { epoch, generation }, end };
}

/** Undefined if it cannot be read, or is no longer what the scan saw. */
function contentOf(path: BytePath, kind: 'file' | 'link'): Buffer | undefined {
  let descriptor: number | undefined;
  try {
    if (kind === 'link') return readlinkSync(toFile(path), 'buffer');
    descriptor = openSync(toFile(path), constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    return fstatSync(descriptor).isFile() ? readFileSync(descriptor) : undefined;
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** Whether a file has gone since the scan. Its last copy must then stay in force, for the next checkpoint to see it go. */
function hasMovedOn(path: BytePath, stats: Stats): boolean {
  try {
    return !stats.isDirectory() && statsOf(toFile(path))?.ino !== stats.ino;
  } catch {
    return false;
  }
}

function entryOf(
  path: BytePath,
  kind: Entry['kind'],
  stats: Stats | undefined,
  blob: string | null,
  scannedAt: number,
): Entry {
  if (!stats || kind === 'none') return { ...ABSENT, path, size: 0, ino: 0, mtime: 0, ctime: 0 };
  const { size, ino, mtimeMs, ctimeMs } = stats;
  const isSettled = scannedAt - ctimeMs > (ctimeMs % 1000 === 0 ? TICK_MS.coarse : TICK_MS.fine);
  return {
    path,
    kind,
    mode: kind === 'link' ? 0 : stats.mode & 0o7777,
    blob,
    size,
    ino,
    mtime: mtimeMs,
    ctime: isSettled ? ctimeMs : -1,
  };
}

function movementOf(known: Entry | undefined, stats: Stats | undefined): Pick<Change, 'departed' | 'arrived'> {
  if (known?.ino === stats?.ino) return {};
  // A file system that keeps no birth times gives zero.
  const isLone = stats?.isFile() && stats.nlink === 1 && stats.birthtimeMs > 0;
  return {
    departed: known?.kind === 'file' && !isUnsaved(known) ? known.ino : undefined,
    arrived: stats && isLone ? { inode: stats.ino, bornAt: stats.birthtimeMs } : undefined,
  };
}

/** To a change, a skipped folder is not there. */
function visible(entry: Entry | undefined): Pick<Entry, 'kind' | 'mode' | 'blob'> {
  return !entry || entry.kind === 'skipped' ? ABSENT : entry;
}

function isChange(known: Entry | undefined, entry: Entry): boolean {
  // Without a copy on both sides, only the figures can tell.
  if (known?.kind === 'file' && entry.kind === 'file' && (isUnsaved(known) || isUnsaved(entry)))
    return known.size !== entry.size || known.mtime !== entry.mtime || known.mode !== entry.mode;
  return !isSameState(visible(known), visible(entry));
}
