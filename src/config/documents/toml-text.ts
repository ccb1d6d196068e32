import { parse, patch, stringify } from '@decimalturn/toml-patch';
import { at, type Difference, differences, isSame, isTable, type Path, type Table } from './tree.ts';

interface Line {
  readonly text: string;
  /** The header that it stands under, or is. */
  readonly table: Path;
  /** What it defines. Absent for a comment, a blank, and each line of a value that spans several. */
  readonly path?: Path;
}

const BLANK_OR_COMMENT = /^\s*(?:#|$)/;

export function parseToml(text: string): unknown {
  return parse(text);
}

/**
 * The text made to hold `value`, with its comments and layout. Keys come and go as whole lines where they can, because
 * the library deletes the comments around a key that it removes. It is left the rest.
 */
export function editToml(original: string, value: Table): string {
  const eol = original.includes('\r\n') ? '\r\n' : '\n';
  const stepsLeft = (text: string): Difference[] | undefined => {
    const parsed = tryParse(text);
    return parsed && differences(parsed, value);
  };
  // Additions first: a table that is emptied for a moment may cease to exist.
  const steps = differences(parse(original), value).sort((a, b) => Number(!a.after) - Number(!b.after));
  const text = steps.reduce((current, step) => {
    const edited = editLines(current, step, value, eol);
    const others = stepsLeft(current)?.filter(({ path }) => !isSame(path, step.path));
    return edited !== undefined && isSame(stepsLeft(edited), others) ? edited : current;
  }, original);
  return stepsLeft(text)?.length === 0 ? text : patch(text, value);
}

function editLines(text: string, { path, before, after, atFront }: Difference, value: Table, eol: string) {
  if (atFront || typeof path.at(-1) === 'number') return undefined;
  if (after === undefined) return withoutKey(linesOf(text), path);
  if (before !== undefined) return undefined;
  return path.length <= 2 && isTable(after)
    ? withTable(text, [...path, ...Object.keys(after)].slice(0, 2).map(String), value, eol)
    : withKey(linesOf(text), path, after, eol);
}

/** The library would write a new `[a.b]` inline, and people extend such a table with `[a.b.env]`, which inline forbids. */
function withTable(text: string, path: readonly string[], value: Table, eol: string): string {
  const table = `[${path.join('.')}]\n${stringify(at(value, path)).trimEnd()}\n`.replaceAll('\n', eol);
  return text.trim() === '' ? text + table : text + eol.repeat(text.endsWith('\n') ? 1 : 2) + table;
}

function withKey(lines: readonly Line[], path: Path, value: unknown, eol: string): string {
  const last = lines.findLast(({ text, table }) => isSame(table, path.slice(0, -1)) && !BLANK_OR_COMMENT.test(text));
  const added = inlinePair([String(path.at(-1)), value]);
  const extended = (text: string): string => (text.endsWith('\n') ? text + added + eol : text + eol + added);
  return lines.map((line) => (line === last ? extended(line.text) : line.text)).join('');
}

function inlinePair([key, value]: [string, unknown]): string {
  return `${/^[\w-]+$/.test(key) ? key : JSON.stringify(key)} = ${inline(value)}`;
}

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  return isTable(value) ? `{ ${Object.entries(value).map(inlinePair).join(', ')} }` : JSON.stringify(value);
}

function withoutKey(lines: readonly Line[], path: Path): string {
  const goes = (line: Line | undefined): boolean => isSame(line?.path?.slice(0, path.length), path);
  return lines
    .map((line, index) => {
      if (goes(line)) return commentOf(line.text);
      const next = lines[index + 1];
      return line.text.trim() === '' && goes(next) && next?.path === next?.table ? '' : line.text;
    })
    .join('');
}

/** A `#` starts a comment only if what comes before it is whole. */
function commentOf(line: string): string {
  const start = [...line.matchAll(/#/g)].find(({ index }) => tryParse(line.slice(0, index)));
  return start ? line.slice(start.index) : '';
}

function linesOf(source: string): Line[] {
  let table: Path = [];
  return source.split(/(?<=\n)/).map((text) => {
    const defined = BLANK_OR_COMMENT.test(text) ? undefined : tryParse(text);
    if (!defined) return { text, table };
    if (!/^\s*\[/.test(text)) return { text, table, path: [...table, ...Object.keys(defined)] };
    table = headerPath(defined);
    return { text, table, path: table };
  });
}

function headerPath(tree: unknown): Path {
  const [only] = isTable(tree) ? Object.entries(tree) : [];
  return only ? [only[0], ...headerPath(only[1])] : [];
}

function tryParse(text: string): Table | undefined {
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}
