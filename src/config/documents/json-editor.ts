import { diffArrays } from 'diff';
import type { Node } from 'jsonc-parser';
import { type EntryChange, lineBreakAt, rewriteEntries, type Source, textOf } from './json-layout.ts';
import { isSame, isTable, ownValue, type Table } from './tree.ts';

/** Finds the property that stands for `key`. A file's reader decides how keys may be spelt, and which duplicate counts. */
export type PropertyFinder = (object: Node, key: string) => Node | undefined;

/** The caller brings the syntax tree, so editing config.json does not load the JSON5 parser that hosts' settings need. */
export interface ParsedJson {
  readonly text: string;
  readonly root: Node;
  readonly findProperty: PropertyFinder;
}

type Context = ParsedJson & Source;

/** Diffing takes quadratic time, so lists that differ in more items than this are treated as having none in common. */
const MAX_LIST_EDITS = 1000;
const MAX_LOOKAHEAD = 50;

/**
 * Changes text that reads as `before` so that it reads as `after`. Only what differs between the two is rewritten, so
 * comments, layout, the spelling of other values, and keys that neither of them mentions all stay.
 */
export function applyChange(json: ParsedJson, before: unknown, after: unknown): string {
  const { text, root } = json;
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  const indent = /^([ \t]+)["'\w$]/m.exec(text)?.[1] ?? '  ';
  const edited = editValue({ ...json, eol, indent }, root, before, after);
  return text.slice(0, root.offset) + edited + text.slice(root.offset + root.length);
}

function editValue(context: Context, node: Node, before: unknown, after: unknown): string {
  if (isSame(before, after)) return textOf(context, node);
  if (node.type === 'object' && isTable(before) && isTable(after))
    return rewriteEntries(context, node, objectChanges(context, node, before, after));
  if (node.type === 'array' && Array.isArray(before) && Array.isArray(after) && node.children?.length === before.length)
    return rewriteEntries(context, node, listChanges(context, node.children, before, after));
  return format(context, after, lineBreakAt(context, node));
}

function format({ indent }: Source, value: unknown, lineBreak: string | undefined): string {
  return lineBreak === undefined
    ? JSON.stringify(value, null, 1).replace(/\n */g, ' ')
    : JSON.stringify(value, null, indent).replaceAll('\n', lineBreak);
}

function objectChanges(context: Context, object: Node, before: Table, after: Table): EntryChange[] {
  const changed = new Map<Node, EntryChange>();
  const added: EntryChange[] = [];
  for (const key of Object.keys({ ...before, ...after })) {
    const [old, value] = [ownValue(before, key), ownValue(after, key)];
    if (isSame(old, value)) continue;
    const property = context.findProperty(object, key);
    const node = property?.children?.[1];
    if (property && node) {
      const label = context.text.slice(property.offset, node.offset);
      changed.set(
        property,
        value === undefined ? { kind: 'remove' } : { kind: 'keep', text: label + editValue(context, node, old, value) },
      );
    } else if (value !== undefined) {
      added.push({ kind: 'add', write: (lineBreak) => `${JSON.stringify(key)}: ${format(context, value, lineBreak)}` });
    }
  }
  const changeOf = (property: Node): EntryChange =>
    changed.get(property) ?? { kind: 'keep', text: textOf(context, property) };
  return [...(object.children ?? []).map(changeOf), ...added];
}

function listChanges(context: Context, nodes: readonly Node[], before: unknown[], after: unknown[]): EntryChange[] {
  const [oldItems, newItems] = [before.map((item) => JSON.stringify(item)), after.map((item) => JSON.stringify(item))];
  const runs = diffArrays(oldItems, newItems, { maxEditLength: MAX_LIST_EDITS }) ?? [
    { value: oldItems, removed: true, added: false },
    { value: newItems, removed: false, added: true },
  ];
  // An item that only moves takes its text along.
  const originalText = new Map(nodes.map((node, index) => [oldItems[index], textOf(context, node)]));
  const remaining = new Set(newItems);
  const isOneLineEach = nodes.length > 0 && nodes.every((node) => !textOf(context, node).includes('\n'));
  const addition = (item: string): EntryChange => ({
    kind: 'add',
    write: (lineBreak) =>
      originalText.get(item) ?? format(context, JSON.parse(item), isOneLineEach ? undefined : lineBreak),
  });
  let index = 0;
  return runs.flatMap((run, position) => {
    if (run.added) return run.value.map(addition);
    const next = runs[position + 1];
    // The items that turn out to be edits of removed ones are taken out of the run of additions that follows.
    const candidates = run.removed && next?.added ? next.value : [];
    return run.value.map((item, offset): EntryChange => {
      const node = nodes[index++] as Node;
      if (!run.removed) return { kind: 'keep', text: textOf(context, node) };
      if (!isEditOf(candidates[0], run.value.slice(offset, offset + MAX_LOOKAHEAD)))
        return { kind: 'remove', hasMoved: remaining.has(item) };
      return {
        kind: 'keep',
        text: editValue(context, node, JSON.parse(item), JSON.parse(candidates.shift() as string)),
      };
    });
  });
}

/** Whether an added item is an edit of the first removed one: an object that resembles it most, or a lone plain value. */
function isEditOf(added: string | undefined, removed: readonly string[]): boolean {
  if (added === undefined) return false;
  if (!added.startsWith('{')) return removed.length === 1 && !removed[0]?.startsWith('{');
  const pairs = added.match(/"\w+":"(?:[^"\\]|\\.)+"/g) ?? [];
  const shared = removed.map((item) => pairs.filter((pair) => item.includes(pair)).length);
  return shared[0] === Math.max(1, ...shared);
}
