import {
  type ArrayNode,
  type ElementNode,
  evaluate,
  type MemberNode,
  type ObjectNode,
  parse,
  type Token,
  type ValueNode,
} from '@humanwhocodes/momoa';
import { type Difference, differences, type Path } from './tree.ts';

export type JsonMode = 'jsonc' | 'json5';
type Container = ObjectNode | ArrayNode;
type Child = MemberNode | ElementNode;

interface Source {
  readonly text: string;
  readonly body: ValueNode;
  readonly tokens: readonly Token[];
  readonly eol: string;
  /** One level of indentation. */
  readonly unit: string;
}

const startOf = (node: Child | ValueNode | Token): number => node.loc.start.offset;
const endOf = (node: Child | ValueNode | Token): number => node.loc.end.offset;
const childrenOf = (node: Container): Child[] => (node.type === 'Object' ? node.members : node.elements);
const splice = (text: string, from: number, to: number, put = ''): string => text.slice(0, from) + put + text.slice(to);

export function parseJson(text: string, mode: JsonMode): unknown {
  return evaluate(parse(text, { mode, allowTrailingCommas: true }));
}

/** The text made to hold `value`. Only what differs is spliced, so every other byte stays: comments, numbers, escapes. */
export function editJson(original: string, mode: JsonMode, value: unknown): string {
  const eol = original.includes('\r\n') ? '\r\n' : '\n';
  const unit = /^([ \t]+)["'\w$]/m.exec(original)?.[1] ?? '  ';
  const read = (text: string): Source => {
    const { body, tokens = [] } = parse(text, { mode, allowTrailingCommas: true, tokens: true });
    return { text, body, tokens, eol, unit };
  };
  const first = read(original);
  const steps = differences(evaluate(first.body), value).flatMap(itemByItem);
  // Parsing a large file takes a good part of a second. Made from the end backwards, these edits can share one reading.
  const offsetOf = ({ path }: Difference): number => startOf(containerAt(first.body, path));
  const edited = steps
    .filter(isInPlace)
    .sort((a, b) => offsetOf(b) - offsetOf(a))
    .reduce((text, step) => applyStep({ ...first, text }, step), original);
  return steps
    .filter((step) => !isInPlace(step))
    .reduce((text, step) => applyStep(text === original ? first : read(text), step), edited);
}

/** Whether a step changes only the inside of one value, at a place that no other step moves. */
function isInPlace({ path, before, after, atFront }: Difference): boolean {
  return after !== undefined && (before !== undefined || !!atFront) && path.every((key) => typeof key === 'string');
}

function applyStep(source: Source, { path, after, atFront }: Difference): string {
  if (atFront) return prepend(source, containerAt(source.body, path), after as unknown[]);
  const parent = containerAt(source.body, path.slice(0, -1));
  const step = path.at(-1) ?? '';
  const child = childAt(parent, step);
  if (!child) return append(source, parent, typeof step === 'string' ? `${JSON.stringify(step)}: ` : '', after);
  if (after === undefined) return removeAroundComments(source, parent, child);
  return splice(source.text, startOf(child.value), endOf(child.value), JSON.stringify(after));
}

/** Items leave a list singly, so that the comments among them stay. */
function itemByItem(step: Difference): Difference[] {
  const { path, before, atFront } = step;
  return atFront && Array.isArray(before) ? before.map((item) => ({ path: [...path, 0], before: item })) : [step];
}

function childAt(parent: Container, step: string | number): Child | undefined {
  if (parent.type === 'Array') return parent.elements[Number(step)];
  // Of a key written twice, hosts read the last.
  return parent.members.findLast(({ name }) => (name.type === 'String' ? name.value : name.name) === step);
}

function containerAt(root: ValueNode, path: Path): Container {
  return path.reduce((node, step) => childAt(node, step)?.value as Container, root as Container);
}

function commaAfter({ tokens }: Source, child: Child): Token | undefined {
  const next = tokens.find((token) => startOf(token) >= endOf(child) && !token.type.endsWith('Comment'));
  return next?.type === 'Comma' ? next : undefined;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
}

function append(source: Source, parent: Container, label: string, value: unknown): string {
  const { text, eol, unit } = source;
  const last = childrenOf(parent).at(-1);
  if (last && last.loc.start.line === parent.loc.start.line)
    return splice(text, endOf(last), endOf(last), `, ${label}${JSON.stringify(value)}`);
  const outer = indentAt(text, startOf(parent));
  const newLine = eol + (last ? indentAt(text, startOf(last)) : outer + unit);
  const entry = newLine + label + JSON.stringify(value, null, unit).replaceAll('\n', newLine);
  const close = endOf(parent) - 1;
  // After any comment, so that it stays beside what it describes.
  const end = text.slice(0, close).trimEnd().length;
  if (!last) return splice(text, end, close, entry + eol + outer);
  if (commaAfter(source, last)) return splice(text, end, end, `${entry},`);
  return splice(splice(text, end, end, entry), endOf(last), endOf(last), ',');
}

function prepend({ text, tokens, eol }: Source, list: Container, items: readonly unknown[]): string {
  // A comment beside the bracket is about the list. One on a line of its own is about the first item, and stays with it.
  const isBelow = (token: Token): boolean => token.loc.start.line > list.loc.start.line;
  const first = tokens.find(
    (token) => startOf(token) > startOf(list) && (isBelow(token) || !token.type.endsWith('Comment')),
  ) as Token;
  const gap = isBelow(first) ? eol + indentAt(text, startOf(first)) : ' ';
  return splice(text, startOf(first), startOf(first), items.map((item) => `${JSON.stringify(item)},${gap}`).join(''));
}

/** The comments inside a value outlive it, in its place. */
function removeAroundComments(source: Source, parent: Container, child: Child): string {
  const { text, tokens, eol } = source;
  const comments = tokens
    .filter((token) => token.type.endsWith('Comment') && startOf(token) > startOf(child) && endOf(token) < endOf(child))
    .map((token) => text.slice(startOf(token), endOf(token)) + eol + indentAt(text, startOf(child)));
  return remove(source, parent, child, comments.join(''));
}

function remove(source: Source, parent: Container, child: Child, comments: string): string {
  const siblings = childrenOf(parent);
  const previous = siblings[siblings.indexOf(child) - 1];
  const ownComma = commaAfter(source, child);
  const earlierComma = previous && !ownComma ? commaAfter(source, previous) : undefined;
  const text = ownComma ? splice(source.text, startOf(ownComma), endOf(ownComma)) : source.text;
  const before = text.slice(0, startOf(child)) + comments;
  const after = text.slice(endOf(child));
  let left: string;
  if (before.trimEnd().length === startOf(parent) + 1 && /^\s*[}\]]/.test(after))
    left = before.trimEnd() + after.trimStart();
  // A line break goes only if another follows, or a comment that ends at it would swallow what comes next.
  else if (/^[ \t]*\r?\n/.test(after)) left = before.trimEnd() + after;
  else if (ownComma && !previous) left = before + after.replace(/^[ \t]+/, '');
  else left = before.slice(0, before.search(/(?<![ \t])[ \t]*$/)) + after;
  return earlierComma ? splice(left, startOf(earlierComma), endOf(earlierComma)) : left;
}
