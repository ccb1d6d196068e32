import { plural, printable } from '../../core/text/display.ts';
import type { SessionChanges, UndoPlan, UndoResult } from '../../engine/undo/index.ts';
import { paint } from './style.ts';

interface Item {
  readonly path: string;
  readonly kind?: string;
}

const COLOURS = { created: 'green', changed: 'yellow', deleted: 'red' } as const;

export function changeLines({ session, files, actions }: SessionChanges, folder: string): string[] {
  if (actions.length === 0 && files.length === 0) return [`Session ${printable(session)} changed no files.`];
  const rows = condensed(files, folder, ({ change }) => change).flatMap(
    ({ item: { change, actions: ids, obstacle, diff }, label }) => [
      `  ${paint(COLOURS[change], change.padEnd(8))} ${label}  ${paint('dim', `action ${ids.join(', ') || 'unknown'}`)}`,
      ...(obstacle ? [`           undo would leave it: ${printable(obstacle)}`] : []),
      ...(diff ? diff.split('\n').map(diffLine) : []),
    ],
  );
  return [
    `Session ${printable(session)}`,
    ...(rows.length > 0 ? rows : ['  Every file is as it was before.']),
    '',
    'Actions',
    ...actions.map(({ id, summary }) => `  ${String(id).padStart(6)}  ${printable(summary)}`),
  ];
}

function diffLine(line: string): string {
  const text = `      ${printable(line.replaceAll('\t', '  ').replace(/\r$/, ''))}`;
  return line.startsWith('+') ? paint('green', text) : line.startsWith('-') ? paint('red', text) : text;
}

/** `forceHint` says how to force an undo in the door at hand. */
export function planLines({ session, steps, left }: UndoPlan, folder: string, forceHint = '--force'): string[] {
  const canForce = left.some(({ can_force }) => can_force);
  return [
    steps.length > 0
      ? `Undo in session ${printable(session)}:`
      : `There is nothing to put back in session ${printable(session)}.`,
    ...condensed(steps, folder, ({ step }) => step).map(
      ({ item: { step, note }, label }) => `  ${step.padEnd(8)} ${label}${note ? ` (${note})` : ''}`,
    ),
    ...leftLines(left, folder),
    ...(canForce ? [`With ${forceHint}, files that someone else changed are put back too.`] : []),
  ];
}

export function resultLines(
  { steps, left, action }: UndoResult,
  plan: UndoPlan,
  folder: string,
  undoCommand = 'carapace undo --action',
): string[] {
  return [
    ...leftLines(left.slice(plan.left.length), folder),
    ...(action === null
      ? []
      : [`Put back ${plural(steps.length, 'path')}. To take this back: ${undoCommand} ${action}`]),
  ];
}

function leftLines(left: UndoPlan['left'], folder: string): string[] {
  return condensed(left, folder, ({ reason }) => reason).map(
    ({ item, label }) => `  ${paint('yellow', 'leave'.padEnd(8))} ${label}: ${printable(item.reason)}`,
  );
}

/** One line stands for all the like items in a repository's `.git`. Paths under `folder` are given from there. */
function condensed<One extends Item>(
  items: readonly One[],
  folder: string,
  likenessOf: (item: One) => string,
): { item: One; label: string }[] {
  const groups = new Map<string, { item: One; name: string; count: number }>();
  for (const item of items) {
    const repository = /^.*?\/\.git\//.exec(item.path)?.[0];
    const name = repository ?? `${item.path}${item.kind === 'folder' ? '/' : ''}`;
    const key = `${name}\0${likenessOf(item)}`;
    groups.set(key, { item: groups.get(key)?.item ?? item, name, count: (groups.get(key)?.count ?? 0) + 1 });
  }
  return [...groups.values()].map(({ item, name, count }) => {
    const shown = name.startsWith(`${folder}/`) ? name.slice(folder.length + 1) || './' : name;
    return { item, label: `${printable(shown)}${count > 1 ? ` (${count} paths)` : ''}` };
  });
}
