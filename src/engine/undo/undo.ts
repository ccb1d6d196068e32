import { type BytePath, isUnderAny, toBytePath, toText } from '../../checkpoints/byte-path.ts';
import { removePath, restorePath, setMode } from '../../checkpoints/restore.ts';
import type { CheckpointStore } from '../../checkpoints/store.ts';
import { messageOf, plural } from '../../core/text/display.ts';
import { Refusal } from '../../core/text/refusal.ts';
import { openDisk } from '../../store/disk.ts';
import { recordAdmin } from '../admin-log.ts';
import type { Runtime } from '../runtime.ts';
import { checkpointsOf } from './checkpoints.ts';
import { type History, historyOf } from './history.ts';
import { type Move, movesFor, type Obstacle } from './plan.ts';
import type { LeftFile, UndoPlan, UndoRequest, UndoResult, UndoStep } from './types.ts';

/** Says what an undo would do. It changes none of the user's files. */
export function planUndo(runtime: Runtime, request: UndoRequest): UndoPlan {
  return prepare(runtime, request).plan;
}

/**
 * Carries an undo out. With `digest`, it refuses unless the plan is still the one that a person saw. What it replaces is saved
 * first, and each file is put in place in one step, so it can be killed, run again, and undone.
 */
export function applyUndo(runtime: Runtime, request: UndoRequest, digest?: string): UndoResult {
  const { plan, moves, history } = prepare(runtime, request);
  if (digest !== undefined && digest !== plan.digest)
    throw new Refusal('The files have changed since this undo was shown, so nothing was changed. Look at it again.');
  const [coverage] = history.coverage;
  if (moves.length === 0 || !coverage) return { ...plan, action: null };
  const checkpoints = checkpointsOf(runtime);
  const { store, calls } = checkpoints;
  const { session } = request;
  const what = request.action === undefined ? 'the session' : `action ${request.action}`;
  const action = runtime.store.db.write(() => {
    recordAdmin(runtime, 'undo', session, `Put back ${plural(moves.length, 'path')} of ${what}.`);
    return runtime.store.audit.lastId();
  });
  const paths = JSON.stringify(moves.map(({ path }) => path));
  const opened = {
    session,
    key: `undo ${action}`,
    at: runtime.now(),
    workspace: coverage.workspace,
    paths,
    is_opaque: 0,
    is_undo: 1,
    action,
  };
  const call = store.db.write(() => calls.open(opened), { durable: true });
  const failures = carryOut(store, moves);
  for (const one of history.coverage) checkpoints.take(one, Number.POSITIVE_INFINITY, call);
  calls.close(call, 'finished');
  const failed = [...failures].map(([path, reason]) => leftFileOf({ path, reason, canForce: false }));
  return {
    ...plan,
    steps: moves.filter(({ path }) => !failures.has(path)).map(stepOf),
    left: [...plan.left, ...failed],
    action,
  };
}

function prepare(
  runtime: Runtime,
  { session, action, paths, force }: UndoRequest,
): { plan: UndoPlan; moves: Move[]; history: History } {
  const history = historyOf(runtime, session);
  if (action !== undefined && ![...history.calls.values()].some((call) => call.action === action))
    throw new Refusal(`Action ${action} changed no file in that session. \`carapace changes\` lists those that did.`);
  const selected = paths?.length ? selectedBy(paths, history) : undefined;
  const { moves, obstacles } = movesFor(history, { action, paths: selected, force });
  const digest = runtime.store.signer
    .sign('call', JSON.stringify(moves.map(({ path, from, to }) => [path, from.kind, from.mode, from.blob, to])))
    .slice(0, 32);
  return { plan: { session, steps: moves.map(stepOf), left: obstacles.map(leftFileOf), digest }, moves, history };
}

/** A name that is not valid text is selected by the text that `changes` shows for it. */
function selectedBy(paths: readonly string[], history: History): Set<BytePath> {
  const changed = [...history.changes.keys()];
  return new Set(
    paths.flatMap((given) => {
      const spellings = new Set([...spellingsOf(given), ...changed.filter((path) => toText(path) === given)]);
      if (!changed.some((path) => isUnderAny(path, spellings)))
        throw new Refusal(`That session did not change ${given}. \`carapace changes\` lists what it did.`);
      return [...spellings];
    }),
  );
}

/** Checkpoints hold real paths, but the last name may be a link that the agent made. */
function spellingsOf(path: string): BytePath[] {
  const at = path.lastIndexOf('/');
  const { realPath } = openDisk();
  return [path, `${realPath(path.slice(0, at))}${path.slice(at)}`].map(toBytePath);
}

/** Returns the reason for each path that could not be put back. `moves` are in order of path, so a folder comes before its contents. */
function carryOut(store: CheckpointStore, moves: readonly Move[]): Map<BytePath, string> {
  const failures = new Map<BytePath, string>();
  const each = (some: readonly Move[], work: (move: Move) => void): void => {
    for (const move of some) {
      try {
        if (!failures.has(move.path)) work(move);
      } catch (error) {
        failures.set(move.path, messageOf(error));
      }
    }
  };
  const restored = moves.filter(({ to }) => to.kind !== 'none');
  each(
    moves.filter(({ from }) => from.kind === 'folder' && (from.mode & 0o700) !== 0o700),
    ({ path, from }) => setMode(path, from.mode | 0o700),
  );
  each(moves.filter(({ to }) => to.kind === 'none').reverse(), ({ path }) => removePath(path));
  each(restored, ({ path, to }) => restorePath(store, path, to));
  each(restored.filter(({ to }) => to.kind === 'folder').reverse(), ({ path, to }) => setMode(path, to.mode));
  return failures;
}

function stepOf({ path, from, to, note }: Move): UndoStep {
  const { kind } = to.kind === 'none' ? from : to;
  return {
    path: toText(path),
    step: to.kind === 'none' ? 'remove' : 'restore',
    kind: kind === 'file' || kind === 'link' ? kind : 'folder',
    note: note ?? null,
  };
}

function leftFileOf({ path, reason, canForce }: Obstacle): LeftFile {
  return { path: toText(path), reason, can_force: canForce };
}
