import { toText } from '../../checkpoints/byte-path.ts';
import type { Change, CheckpointedCall } from '../../checkpoints/calls.ts';
import { type FileState, isSameState, isUnsaved } from '../../checkpoints/state.ts';
import { isCredential, isHostCredential } from '../../core/policy/files/sensitive.ts';
import { clip } from '../../core/text/display.ts';
import { HOST_PROTECTIONS } from '../../hosts/index.ts';
import { homedir } from '../../store/home.ts';
import { diffOf } from '../approvals/diff.ts';
import type { Runtime } from '../runtime.ts';
import { checkpointsOf } from './checkpoints.ts';
import { historyOf } from './history.ts';
import { movesFor } from './plan.ts';
import type { FileChange, SessionChanges } from './types.ts';

const MAX_DIFFED_BYTES = 256 * 1024;
const MAX_DIFFS = 1000;

/** What a session created, changed and deleted. */
export function changesOf(runtime: Runtime, session: string, { withDiffs = false } = {}): SessionChanges {
  const history = historyOf(runtime, session);
  const obstacles = new Map(movesFor(history, {}).obstacles.map(({ path, reason }) => [path, reason]));
  const net = [...history.changes]
    .map(([path, changes]) => ({
      path,
      changes,
      before: (changes[0] as Change).before,
      after: (changes.at(-1) as Change).after,
    }))
    .filter(({ before, after }) => !isSameState(before, after) || isUnsaved(after))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
  // A credential file that was moved or copied is still one.
  const secrets = new Set(
    withDiffs && net.length > 0 ? secretBlobsOf(runtime, net, history.coverage[0]?.workspace) : [],
  );
  let diffs = 0;
  const files = net.map(({ path, changes, before, after }): FileChange => {
    const { kind } = after.kind === 'none' ? before : after;
    const diff = (): string => {
      if (holdsCredentials(toText(path)) || secrets.has(before.blob) || secrets.has(after.blob))
        return 'It holds credentials, so its content is not shown.';
      if (path.includes('/.git/') || ++diffs > MAX_DIFFS) return 'Its content is not shown.';
      return diffBetween(runtime, before, after);
    };
    return {
      path: toText(path),
      change: before.kind === 'none' ? 'created' : after.kind === 'none' ? 'deleted' : 'changed',
      kind: kind === 'file' || kind === 'link' ? kind : 'folder',
      actions: [...new Set(changes.flatMap(({ call }) => history.calls.get(call)?.action ?? []))],
      obstacle: obstacles.get(path) ?? null,
      ...(withDiffs && { diff: diff() }),
    };
  });
  const authors = new Set([...history.changes.values()].flat().map(({ call }) => call));
  const actions = [...history.calls.values()].flatMap((call) => (authors.has(call.id) ? actionOf(runtime, call) : []));
  const workspace = history.coverage[0]?.workspace;
  return { session, workspace: workspace === undefined ? null : toText(workspace), files, actions };
}

function actionOf({ store }: Runtime, { action, is_undo }: CheckpointedCall): SessionChanges['actions'] {
  if (action === null) return [];
  const event = store.audit.get(action);
  const summary = is_undo ? `undo: ${event?.description ?? ''}` : (event?.target ?? 'an entry that has been pruned');
  return [{ id: action, summary: clip(summary, 200), is_undo: is_undo === 1 }];
}

function holdsCredentials(path: string): boolean {
  const context = { userHome: homedir(), hosts: HOST_PROTECTIONS };
  return isCredential(path.toLowerCase(), context) || isHostCredential(path.toLowerCase(), context);
}

function secretBlobsOf(
  runtime: Runtime,
  net: readonly Omit<Change, 'call'>[],
  workspace: string | undefined,
): (string | null)[] {
  const present =
    workspace === undefined
      ? []
      : checkpointsOf(runtime)
          .store.entriesUnder(workspace)
          .filter(({ size }) => size > 0);
  const states = [
    ...present,
    ...net.flatMap(({ path, before, after }) => [
      { ...before, path },
      { ...after, path },
    ]),
  ];
  return states.flatMap(({ path, blob }) => (blob !== null && holdsCredentials(toText(path)) ? blob : []));
}

function diffBetween(runtime: Runtime, before: FileState, after: FileState): string {
  if (isUnsaved(before) || isUnsaved(after)) return 'No copy of it was kept.';
  const modes =
    before.kind === after.kind && before.mode !== after.mode
      ? `Its mode went from ${before.mode.toString(8)} to ${after.mode.toString(8)}.`
      : '';
  if (before.blob === after.blob) return modes;
  const [old, now] = [before, after].map(({ blob }) =>
    blob === null ? Buffer.alloc(0) : checkpointsOf(runtime).store.readBlob(blob),
  ) as [Buffer, Buffer];
  if (old.includes(0) || now.includes(0)) return 'It is not text.';
  if (Math.max(old.length, now.length) > MAX_DIFFED_BYTES) return 'It is too large to show.';
  const [oldText, newText] = [old, now].map((bytes) => runtime.store.signer.scrub(bytes.toString())) as [
    string,
    string,
  ];
  return [modes, diffOf(oldText, newText)].filter(Boolean).join('\n');
}
