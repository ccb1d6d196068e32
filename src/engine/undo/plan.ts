import { type BytePath, isUnderAny, parentOf, toFile } from '../../checkpoints/byte-path.ts';
import type { Change } from '../../checkpoints/calls.ts';
import { THROUGH_A_LINK } from '../../checkpoints/restore.ts';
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

export interface Selection {
  readonly action?: number | undefined;
  readonly paths?: ReadonlySet<BytePath> | undefined;
  readonly force?: boolean | undefined;
}

const CHANGED_SINCE = 'it has been changed since';

/** Works out how to put back the selected changes, in order of path. */
export function movesFor(history: History, selection: Selection): { moves: Move[]; obstacles: Obstacle[] } {
  const { action, paths, force = false } = selection;
  const outcomes = [...history.changes]
    .filter(([path]) => !paths || isUnderAny(path, paths))
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([path, all]) => {
      const changes = all.filter(({ call }) => action === undefined || history.calls.get(call)?.action === action);
      return outcomeFor(path, changes, history, force) ?? [];
    });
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
  const checked = outcomes.map((one): Move | Obstacle => {
    const { path } = one;
    if (leadsThroughLink(parentOf(path))) return { path, reason: THROUGH_A_LINK, canForce: false };
    return 'to' in one && isUnderAny(path, blockedRepositories)
      ? { path, reason: 'its repository cannot be put back whole', canForce: true }
      : one;
  });
  return { moves: checked.filter((one) => 'to' in one), obstacles: checked.filter((one) => 'reason' in one) };
}

function outcomeFor(
  path: BytePath,
  changes: readonly Change[],
  history: History,
  force: boolean,
): Move | Obstacle | undefined {
  const [first, last] = [changes[0], changes.at(-1)];
  const from = history.stateOf(path);
  if (!first || !last || (isSameState(from, first.before) && !isUnsaved(from))) return undefined;
  const left = (reason: string, canForce: boolean): Obstacle => ({ path, reason, canForce });
  // A call that never reported its end may not have run, so its changes may be the user's. Bringing a file back harms nothing.
  const isCertain = ({ call, after }: Change): boolean => {
    const { state, is_undo } = history.calls.get(call) ?? {};
    return state === 'finished' || is_undo === 1 || after.kind === 'none';
  };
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
  if (force) return { path, from, to };
  if (isSameState(first.before, last.after) && start === 0) return undefined;
  if (!isSameState(from, last.after)) return left(CHANGED_SINCE, true);
  if (!isCertain(last))
    return left('it changed during a call that never reported its end, so the change may be yours', true);
  if (isSameState(from, to)) return left('someone else changed it during the session', true);
  return { path, from, to, note: start > 0 ? 'only back to where someone else last changed it' : undefined };
}
