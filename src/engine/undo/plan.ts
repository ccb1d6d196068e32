import { readdirSync } from 'node:fs';
import { type BytePath, isUnderAny, parentOf, toFile } from '../../checkpoints/byte-path.ts';
import type { Change } from '../../checkpoints/calls.ts';
import { HOLDS_OTHER_FILES, THROUGH_A_LINK } from '../../checkpoints/restore.ts';
import { type FileState, isSameState, isUnsaved, statsOf } from '../../checkpoints/state.ts';
import type { History } from './history.ts';

/** What an undo does to one path. */
export interface Move {
  readonly path: BytePath;
  readonly from: FileState;
  readonly to: FileState;
  readonly note?: string | undefined;
}

/** A path that an undo leaves as it is. */
export interface Obstacle {
  readonly path: BytePath;
  readonly reason: string;
  readonly canForce: boolean;
}

type Outcome = Move | Obstacle;

export interface Selection {
  readonly action?: number | undefined;
  readonly paths?: ReadonlySet<BytePath> | undefined;
  readonly force?: boolean | undefined;
}

const CHANGED_SINCE = 'it has been changed since';
const IMPORTED = 'it was moved here from a place that checkpoints do not cover, so this may be its only copy';

/** Works out how to put back the selected changes, in order of path. */
export function movesFor(history: History, selection: Selection): { moves: Move[]; obstacles: Obstacle[] } {
  const { action, paths, force = false } = selection;
  const selected = [...history.changes]
    .filter(([path]) => !paths || isUnderAny(path, paths))
    .flatMap(([path, all]) => {
      const changes = all.filter(({ call }) => action === undefined || history.calls.get(call)?.action === action);
      return outcomeFor(path, changes, history, force) ?? [];
    });
  const outcomes = [...selected, ...missingFoldersAbove(selected, history)].sort((a, b) => (a.path < b.path ? -1 : 1));
  const moving = new Set(outcomes.flatMap((one) => ('to' in one ? one.path : [])));
  // Half of a repository's records, put back, would be worse than none.
  const blockedRepositories = new Set(
    outcomes.flatMap((one) => ('reason' in one && /^.*?\/\.git(?=\/)/.exec(one.path)?.[0]) || []),
  );
  const isLink = new Map<BytePath, boolean>();
  const leadsThroughLink = (folder: BytePath): boolean => {
    if (folder === '/' || moving.has(folder)) return folder !== '/' && leadsThroughLink(parentOf(folder));
    if (!isLink.has(folder))
      isLink.set(folder, statsOf(toFile(folder))?.isSymbolicLink() === true || leadsThroughLink(parentOf(folder)));
    return isLink.get(folder) === true;
  };
  const checked = outcomes.map((one): Outcome => {
    const { path } = one;
    if (leadsThroughLink(parentOf(path))) return { path, reason: THROUGH_A_LINK, canForce: false };
    return 'to' in one && isUnderAny(path, blockedRepositories)
      ? { path, reason: 'its repository cannot be put back whole', canForce: true }
      : one;
  });
  const final = keepingOccupiedFolders(checked);
  return { moves: final.filter((one) => 'to' in one), obstacles: final.filter((one) => 'reason' in one) };
}

/** A file that comes back brings the deleted folders above it, with their own modes, so that a private folder stays private. */
function missingFoldersAbove(outcomes: readonly Outcome[], history: History): Move[] {
  const seen = new Set(outcomes.map(({ path }) => path));
  const folders: Move[] = [];
  for (const one of outcomes) {
    if (!('to' in one) || one.to.kind === 'none') continue;
    for (let path = parentOf(one.path); !seen.has(path); path = parentOf(path)) {
      seen.add(path);
      const from = history.stateOf(path);
      const to = history.changes.get(path)?.findLast(({ before }) => before.kind === 'folder')?.before;
      if (to && from.kind === 'none') folders.push({ path, from, to });
    }
  }
  return folders;
}

/** A folder goes only if all that it holds goes too. `outcomes` are in order of path. */
function keepingOccupiedFolders(outcomes: readonly Outcome[]): Outcome[] {
  const removed = new Set<BytePath>();
  return outcomes
    .toReversed()
    .map((one): Outcome => {
      const { path } = one;
      if (!('to' in one) || one.to.kind !== 'none') return one;
      if (namesIn(path, one.from).some((name) => !removed.has(`${path}/${name}`)))
        return { path, reason: HOLDS_OTHER_FILES, canForce: false };
      removed.add(path);
      return one;
    })
    .reverse();
}

function namesIn(path: BytePath, { kind }: FileState): string[] {
  try {
    return kind === 'folder' || kind === 'skipped' ? readdirSync(toFile(path), 'latin1') : [];
  } catch {
    // The undo opens up a locked folder first, and then reports what it could not remove.
    return [];
  }
}

function outcomeFor(path: BytePath, changes: readonly Change[], history: History, force: boolean): Outcome | undefined {
  const [first, last] = [changes[0], changes.at(-1)];
  const from = history.stateOf(path);
  if (!first || !last || (isSameState(from, first.before) && !isUnsaved(from))) return undefined;
  const left = (reason: string, canForce: boolean): Obstacle => ({ path, reason, canForce });
  const hasEnded = ({ call }: Change): boolean => {
    const { state, is_undo } = history.calls.get(call) ?? {};
    return state === 'finished' || is_undo === 1;
  };
  // A call that never reported its end may not have run, so its changes may be the user's. Bringing a file back harms nothing.
  const isCertain = (change: Change): boolean => hasEnded(change) || change.after.kind === 'none';
  let start = changes.length - 1;
  while (
    start > 0 &&
    isCertain(changes[start - 1] as Change) &&
    isSameState((changes[start - 1] as Change).after, (changes[start] as Change).before)
  )
    start--;
  const to = force ? first.before : (changes[start] as Change).before;
  if (isUnsaved(to)) return left('no copy of it was kept', false);
  if (isUnsaved(from)) return left('no copy of it can be kept, so this could not be taken back', false);
  const isImported = changes.some((change) => history.imports.has(change));
  const isShared = start > 0 || !isSameState(from, last.after);
  if (force)
    return {
      path,
      from,
      to,
      note: isShared ? 'discards what someone else changed' : isImported ? IMPORTED : undefined,
    };
  if (isSameState(first.before, last.after) && start === 0) return undefined;
  if (!isSameState(from, last.after)) return left(CHANGED_SINCE, true);
  if (!isCertain(last))
    return left('it changed during a call that never reported its end, so the change may be yours', true);
  if (isSameState(from, to)) return left('someone else changed it during the session', true);
  if (isImported && from.kind === 'file') return left(IMPORTED, true);
  if (start > 0) return { path, from, to, note: 'only back to where someone else last changed it' };
  const note = hasEnded(last) ? undefined : 'its call never reported an end, so you may have deleted it';
  return { path, from, to, note };
}
