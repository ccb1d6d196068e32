import { type CallContext, isWithin } from '../context.ts';
import { type Loss, MAX_LOSSES } from './survey.ts';

const MAX_NAMED = 2;

/** Says what would be lost, and whether undo could bring it back. It reads on from a colon, and has no full stop. */
export function describeLosses(losses: readonly Loss[], context: CallContext): string {
  const pathsOf = (wanted: Loss['kind']): string[] =>
    losses.filter(({ kind }) => kind === wanted).map(({ path }) => shortName(path, context));
  const listed = (paths: readonly string[]): string => {
    const more = `${losses.length >= MAX_LOSSES ? 'at least ' : ''}${paths.length - MAX_NAMED} more`;
    return paths.length > MAX_NAMED ? `${paths.slice(0, MAX_NAMED).join(', ')} and ${more}` : paths.join(' and ');
  };
  const phrases: [Loss['kind'], (names: string) => string][] = [
    ['commits', (names) => `commits in ${names} that exist nowhere else`],
    ['edits', (names) => `uncommitted edits to ${names} from before this session`],
    ['file', (names) => `${names}, from before this session and not in git`],
    ['unseen', (names) => `whatever is in ${names}, which is unreadable or too large to look through`],
  ];
  const what = phrases.flatMap(([kind, phrase]) => (pathsOf(kind).length > 0 ? phrase(listed(pathsOf(kind))) : []));
  return `${what.join('; ')}. ${undoOutlook(
    losses.map(({ path }) => path),
    context,
  )}`;
}

/** A sentence, without its full stop, on whether undo could bring these paths back. */
export function undoOutlook(paths: readonly string[], context: CallContext): string {
  if (!context.copies.isOn) return 'Undo is turned off, so it could not bring this back';
  for (const path of paths) {
    const reason = context.copies.whyUnsaved(path);
    if (reason !== undefined) return `Undo could not bring back ${shortName(path, context)}, because ${reason}`;
  }
  return '`carapace undo` could bring this back';
}

function shortName(path: string, { workspace, userHome }: CallContext): string {
  if (path === workspace) return 'the workspace';
  if (isWithin(path, workspace)) return path.slice(workspace.length + 1);
  return isWithin(path, userHome) ? `~${path.slice(userHome.length)}` : path;
}
