import type { Node } from 'jsonc-parser';

/** A file's text, with the conventions that anything added to it follows. */
export interface Source {
  readonly text: string;
  readonly eol: string;
  /** One level of indentation. */
  readonly indent: string;
}

/** Writes a new entry. `lineBreak` starts a line at the entry's depth, and is absent if the entry should fit on one line. */
export type EntryWriter = (lineBreak?: string) => string;

/** `keep` and `remove` each apply to the next existing entry of an object or a list. `add` goes before that entry. */
export type EntryChange =
  | { readonly kind: 'keep'; readonly text: string }
  | { readonly kind: 'remove'; readonly hasMoved?: boolean }
  | { readonly kind: 'add'; readonly write: EntryWriter };

const TOKENS = /"[^"\\]*(?:\\[\s\S][^"\\]*)*"|'[^'\\]*(?:\\[\s\S][^'\\]*)*'|\/\/.*|\/\*[\s\S]*?\*\/|[,\r\n]/g;

export function textOf({ text }: Source, { offset, length }: Node): string {
  return text.slice(offset, offset + length);
}

/** A line break, followed by the indentation of the line that `node` starts on. */
export function lineBreakAt({ text, eol }: Source, { offset }: Node): string {
  return eol + /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0];
}

/** The text of an object or a list after `changes`. A gap is the white space and comments between two entries. */
export function rewriteEntries(source: Source, container: Node, changes: readonly EntryChange[]): string {
  const { text } = source;
  const entries = container.children ?? [];
  const last = entries.at(-1);
  const close = container.offset + container.length - 1;
  const isInline = last !== undefined && !text.slice(container.offset, last.offset).includes('\n');
  const lineBreak = last ? lineBreakAt(source, last) : lineBreakAt(source, container) + source.indent;
  const written: string[] = [];
  let gap = text.slice(container.offset + 1, entries[0]?.offset ?? close);
  if (!last && changes.length > 0) gap = gap.trimEnd() + lineBreakAt(source, container);
  let index = 0;
  let endsWithComma = false;
  for (const change of changes) {
    const entry = entries[index];
    if (change.kind === 'add') {
      const [before, after] = entry
        ? splitGap(gap, lineBreakAt(source, entry))
        : splitLastGap(gap, isInline && !gap.includes('//') ? ' ' : lineBreak, isInline && written.length === 0);
      written.push(before + change.write(before.includes('\n') && !isInline ? lineBreak : undefined));
      gap = after;
    } else if (entry) {
      const following = text.slice(entry.offset + entry.length, entries[++index]?.offset ?? close);
      const comma = offsetOf(following, ',');
      const [beforeComma, nextGap] = [following.slice(0, comma ?? 0), following.slice((comma ?? -1) + 1)];
      endsWithComma = comma !== undefined;
      if (change.kind === 'keep') written.push(gap + change.text + beforeComma);
      else if (!change.hasMoved) gap += commentsIn(source, entry);
      gap = change.kind === 'keep' ? nextGap : joinGaps(gap, beforeComma + nextGap, written.length === 0);
    }
  }
  if (last && written.length === 0 && gap.trim() === '') gap = '';
  return (
    text[container.offset] + written.join(',') + (endsWithComma && written.length > 0 ? ',' : '') + gap + text[close]
  );
}

/** Finds the first of `characters` that is not inside a comment. */
function offsetOf(gap: string, characters: string): number | undefined {
  return [...gap.matchAll(TOKENS)].find(([token]) => characters.includes(token))?.index;
}

/** The comments inside a removed entry are left in its place. */
function commentsIn(source: Source, entry: Node): string {
  const comments = (textOf(source, entry).match(TOKENS) ?? []).filter((token) => token.startsWith('/'));
  return comments.map((comment) => comment + lineBreakAt(source, entry)).join('');
}

/** A comment at the end of a line is about what precedes it. One on a line of its own stays with the entry below. */
function splitGap(gap: string, lineBreak: string): [string, string] {
  const lineEnd = offsetOf(gap, '\r\n');
  return lineEnd === undefined ? [gap, ' '] : [gap.slice(0, lineEnd) + lineBreak, gap.slice(lineEnd)];
}

/** A new last entry goes after any comments, so that they stay beside what they describe. */
function splitLastGap(gap: string, separator: string, followsBracket: boolean): [string, string] {
  const comments = gap.trimEnd();
  return [followsBracket && comments === '' ? gap : comments + separator, gap.slice(comments.length)];
}

/** Drops a line break only if another follows. Otherwise a `//` comment that ends at it would swallow what comes next. */
function joinGaps(before: string, after: string, followsBracket: boolean): string {
  if (/^[ \t]*\r?\n/.test(after)) return before.trimEnd() + after;
  const startsLine = /[\r\n]/.test(before.slice(before.trimEnd().length));
  return followsBracket || startsLine ? before + after.replace(/^[ \t]+/, '') : before.trimEnd() + after;
}
