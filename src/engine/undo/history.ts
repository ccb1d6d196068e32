import { type BytePath, isUnderAny, toBytePath } from '../../checkpoints/byte-path.ts';
import type { Change, CheckpointedCall } from '../../checkpoints/calls.ts';
import { ABSENT, type FileState } from '../../checkpoints/state.ts';
import { Refusal } from '../../core/text/refusal.ts';
import { contextProvider } from '../context.ts';
import type { Runtime } from '../runtime.ts';
import { type Coverage, checkpointsOf, coverageOfCall } from './checkpoints.ts';

/** What a session did to files, and how those files stand now. */
export interface History {
  readonly calls: ReadonlyMap<number, CheckpointedCall>;
  /** Each path's changes, the earliest first. */
  readonly changes: ReadonlyMap<BytePath, readonly Change[]>;
  /** All that the session's changes lie in. */
  readonly coverage: readonly Coverage[];
  /** The changes that brought in an older file from somewhere that no checkpoint saw, so that undo cannot send it back. */
  readonly imports: ReadonlySet<Change>;
  stateOf(path: BytePath): FileState;
}

/** Takes a checkpoint of all that the session touched, so that the present state of each file is known and saved. */
export function historyOf(runtime: Runtime, session: string): History {
  const checkpoints = checkpointsOf(runtime);
  if (
    !runtime.store.sessions.get(session) &&
    !(checkpoints.hasStore && checkpoints.calls.ofSession(session).length > 0)
  )
    throw new Refusal(`There is no session "${session}".`);
  if (!checkpoints.hasStore)
    return { calls: new Map(), changes: new Map(), coverage: [], imports: new Set(), stateOf: () => ABSENT };
  const coverage = merged(checkpoints.calls.ofSession(session).map(coverageOfCall));
  for (const one of coverage) checkpoints.take(one, Number.POSITIVE_INFINITY);
  const changes = new Map<BytePath, Change[]>();
  const all = checkpoints.calls.changesOf(session);
  for (const change of all) {
    const earlier = changes.get(change.path);
    if (earlier) earlier.push(change);
    else changes.set(change.path, [change]);
  }
  const calls = checkpoints.calls.ofSession(session).map((call) => {
    const action = call.action ?? runtime.store.audit.decisionOnCall(session, call.key)?.id ?? null;
    return [call.id, { ...call, action }] as const;
  });
  const { store } = checkpoints;
  const startedAt = runtime.store.sessions.get(session)?.started_at ?? calls[0]?.[1].at ?? 0;
  const imports = importsAmong(all, startedAt);
  return { calls: new Map(calls), changes, coverage, imports, stateOf: (path) => store.entryAt(path) ?? ABSENT };
}

function importsAmong(changes: readonly Change[], startedAt: number): Set<Change> {
  const firstDeparture = new Map<number | undefined, number>();
  const firstArrival = new Map<number | undefined, number>();
  for (const { call, departed, arrived } of changes.toReversed()) {
    firstDeparture.set(departed, call);
    firstArrival.set(arrived?.inode, call);
  }
  const cameFromOutside = (inode: number): boolean =>
    (firstDeparture.get(inode) ?? Number.POSITIVE_INFINITY) > (firstArrival.get(inode) ?? 0);
  return new Set(
    changes.filter(({ arrived }) => arrived && arrived.bornAt < startedAt && cameFromOutside(arrived.inode)),
  );
}

function merged(all: readonly Coverage[]): Coverage[] {
  return [...new Set(all.map(({ workspace }) => workspace))].map((workspace) => {
    const own = all.filter((one) => one.workspace === workspace);
    const paths = new Set(own.flatMap((one) => one.paths));
    const outermost = [...paths].filter((path) => !isUnderAny(path.slice(0, path.lastIndexOf('/')) || '/', paths));
    return { workspace, isWhole: own.some(({ isWhole }) => isWhole), paths: outermost };
  });
}

/** The session that an action belongs to, or else the last one that changed files from the workspace around `folder`. */
export function sessionToUndo(runtime: Runtime, folder: string, action?: number): string | undefined {
  const checkpoints = checkpointsOf(runtime);
  if (action !== undefined) {
    const session =
      (checkpoints.hasStore && checkpoints.calls.withAction(action)?.session) ||
      runtime.store.audit.get(action)?.session;
    if (!session)
      throw new Refusal(`There is no action ${action} that changed files. \`carapace changes\` lists them.`);
    return session;
  }
  if (!checkpoints.hasStore) return undefined;
  const workspace = toBytePath(contextProvider(runtime.home, folder, 0)().workspace);
  // What a call has done so far is not known until a checkpoint looks, and its agent may have been killed.
  const running = checkpoints.calls.running(runtime.now()).filter((call) => call.workspace === workspace);
  for (const one of merged(running.map(coverageOfCall))) checkpoints.take(one, Number.POSITIVE_INFINITY);
  return checkpoints.calls.latestSessionIn(workspace);
}
