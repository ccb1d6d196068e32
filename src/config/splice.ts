import { diffArrays } from 'diff';
import {
  applyEdits,
  createScanner,
  type Edit,
  type FormattingOptions,
  findNodeAtLocation,
  type JSONPath,
  modify,
  type Node,
  parseTree,
} from 'jsonc-parser';
import { isObject } from '../core/text/json.ts';
import { loosely } from './fields.ts';

/** The path with each key as the file spells it, so that `per_action` is edited and not doubled. */
function asSpeltIn(root: Node | undefined, path: JSONPath): JSONPath {
  let node = root;
  return path.map((step) => {
    if (typeof step === 'number') {
      node = node?.children?.[step];
      return step;
    }
    const property = node?.children?.find((child) => loosely(String(child.children?.[0]?.value)) === loosely(step));
    node = property?.children?.[1];
    return property ? String(property.children?.[0]?.value) : step;
  });
}

function formattingOf(text: string): Required<Pick<FormattingOptions, 'insertSpaces' | 'tabSize' | 'eol'>> {
  const indent = /^([ \t]+)"/m.exec(text)?.[1] ?? '  ';
  return { insertSpaces: !indent.startsWith('\t'), tabSize: indent.length, eol: text.includes('\r\n') ? '\r\n' : '\n' };
}

/** JSON text with one value replaced whole. */
export function replaced(text: string, path: JSONPath, value: unknown): string {
  const options = { formattingOptions: formattingOf(text), getInsertionIndex: () => 0 };
  return applyEdits(text, modify(text, asSpeltIn(parseTree(text), path), value, options));
}

/** JSON text with one list changed only where it differs, so that comments and unknown keys inside it stay. */
export function withList(
  text: string,
  path: JSONPath,
  read: (item: Node) => unknown,
  items: readonly unknown[],
): string {
  const node = nodeAt(text, path);
  if (node?.type === 'object')
    return withList(
      `${text.slice(0, node.offset)}[${sourceOf(text, node)}]${text.slice(node.offset + node.length)}`,
      path,
      read,
      items,
    );
  return node?.type === 'array'
    ? amended(text, path, (node.children ?? []).map(read), items)
    : replaced(text, path, items);
}

function amended(text: string, path: JSONPath, before: unknown, after: unknown): string {
  if (JSON.stringify(before) === JSON.stringify(after)) return text;
  const node = nodeAt(text, path);
  if (node?.type === 'object' && isObject(before) && isObject(after))
    return Object.keys({ ...before, ...after }).reduce(
      (rest, key) => amended(rest, [...path, key], before[key], after[key]),
      text,
    );
  const isList =
    node?.type === 'array' && Array.isArray(before) && Array.isArray(after) && node.children?.length === before.length;
  const hasMoreThanValues = node && /\/[/*]|\{/.test(sourceOf(text, node).replace(/"(?:[^"\\]|\\.){0,9999}"/g, ''));
  return isList && hasMoreThanValues ? amendedList(text, path, before, after) : replaced(text, path, after);
}

function nodeAt(text: string, path: JSONPath): Node | undefined {
  const root = parseTree(text);
  return root && findNodeAtLocation(root, asSpeltIn(root, path));
}

function sourceOf(text: string, { offset, length }: Node): string {
  return text.slice(offset, offset + length);
}

function amendedList(original: string, path: JSONPath, before: readonly unknown[], after: readonly unknown[]): string {
  const runs = diffArrays(
    before.map((item) => JSON.stringify(item)),
    after.map((item) => JSON.stringify(item)),
  );
  const written = nodeAt(original, path)?.children ?? [];
  /** An item that only moves takes its text along. */
  const textOf = (json: string): string => {
    const node = written[before.findIndex((item) => JSON.stringify(item) === json)];
    return node ? sourceOf(original, node) : JSON.stringify(JSON.parse(json), null, 1).replace(/\n */g, ' ');
  };
  let text = original;
  const removed = new Set<number>();
  const added = new Map<number, string[]>();
  let index = 0;
  for (const [at, run] of runs.entries()) {
    const successors = run.removed && runs[at + 1]?.added ? (runs[at + 1]?.value ?? []) : [];
    if (run.added) added.set(index, run.value.map(textOf));
    for (const [offset, json] of (run.added ? [] : run.value).entries()) {
      // An object has been edited if the next new one is like it, and no more like a later one.
      const likeness = run.value
        .slice(offset, offset + 50)
        .map((old) => (successors[0] ? sharedBy(old, successors[0]) : 0));
      const successor = likeness[0] && likeness[0] === Math.max(...likeness) ? successors.shift() : undefined;
      if (successor) text = amended(text, [...path, index], JSON.parse(json), JSON.parse(successor));
      else if (run.removed) removed.add(index);
      index++;
    }
  }
  return spliced(text, nodeAt(text, path) as Node, removed, added);
}

/** How many keys with their texts two objects have in common, at any depth. */
function sharedBy(one: string, other: string): number {
  return (one.match(/"\w+":(?:"(?:[^"\\]|\\.)+")/g) ?? []).filter((pair) => one.startsWith('{') && other.includes(pair))
    .length;
}

/** jsonc-parser's own edits of a list take the comments between its items with them. `added` is by the index to go before. */
function spliced(
  text: string,
  list: Node,
  removed: ReadonlySet<number>,
  added: ReadonlyMap<number, readonly string[]>,
): string {
  const items = list.children ?? [];
  const commas = items.map((item) => commaAfter(text, item));
  const lead = (offset: number): string | undefined =>
    /(?:^|\n)([ \t]*)$/.exec(text.slice(Math.max(0, offset - 200), offset))?.[1];
  const closing = list.offset + list.length - 1;
  const { eol } = formattingOf(text);
  const indent = items[0] ? lead(items[0].offset) : undefined;
  const gap = indent === undefined && lead(closing) === undefined ? ' ' : eol + (indent ?? `${lead(closing)}  `);
  const hasTrailingComma = commas.at(-1) !== undefined;
  const lastPlace = Math.max(
    -1,
    ...[...added].flatMap(([at, texts]) => (texts.length > 0 ? at - 0.5 : [])),
    items.findLastIndex((_, at) => !removed.has(at)),
  );
  const commaAt = (place: number): string => (place < lastPlace || hasTrailingComma ? ',' : '');
  const edits: Edit[] = [];
  const put = (offset: number, length: number, content: string): number => edits.push({ offset, length, content });
  for (const [at, { offset, length }] of items.entries()) {
    const comma = commas[at];
    const before = added.get(at) ?? [];
    const inserted = before.length > 0 ? before.join(`,${gap}`) + commaAt(at - 0.5) + gap : '';
    if (removed.has(at)) {
      const isAlone =
        inserted === '' &&
        lead(offset) !== undefined &&
        /^,?[ \t]*\r?\n/.test(text.slice(offset + length, offset + length + 200));
      const start = isAlone ? text.lastIndexOf(eol, offset) : offset;
      put(start, offset + length - start, inserted);
    } else if (inserted !== '') {
      put(offset, 0, inserted);
    }
    const needsComma = !removed.has(at) && commaAt(at) !== '';
    if (comma === undefined && needsComma) put(offset + length, 0, ',');
    if (comma !== undefined && !needsComma) put(comma, 1, '');
  }
  const appended = added.get(items.length) ?? [];
  const end = text.slice(0, closing).trimEnd().length;
  if (appended.length > 0) put(end, 0, gap + appended.join(`,${gap}`) + commaAt(items.length));
  // Edits at one offset stay in the order in which they were made.
  return edits
    .toSorted((a, b) => a.offset - b.offset)
    .reduceRight(
      (rest, { offset, length, content }) => rest.slice(0, offset) + content + rest.slice(offset + length),
      text,
    );
}

function commaAfter(text: string, { offset, length }: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset + length);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}
