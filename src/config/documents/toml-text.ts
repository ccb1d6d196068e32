import { parse, patch, stringify } from '@decimalturn/toml-patch';
import { at, type Difference, differences, isSame, isTable, type Path, type Table } from './tree.ts';

interface Line {
  readonly text: string;
  /** The path of the table that the line belongs to. For a header, this is the table that it opens. */
  readonly table: Path;
  /** The key or table that the line defines. Absent for comments, blank lines and the lines of a multi-line value. */
  readonly path?: Path;
}

const BLANK_OR_COMMENT = /^\s*(?:#|$)/;

export function parseToml(text: string): unknown {
  return parse(text);
}

/**
 * Edits TOML text to hold `value`, keeping its comments and layout. Keys are added and removed as whole lines where
 * possible, because the library deletes the comments around a key that it removes. The library makes any other change.
 */
export function editToml(original: string, value: Table): string {
  const eol = original.includes('\r\n') ? '\r\n' : '\n';
  const remainingSteps = (text: string): Difference[] | undefined => {
    const parsed = tryParse(text);
    return parsed && differences(parsed, value);
  };
  // Additions go first, because a table that is emptied for a moment may cease to exist.
  const steps = differences(parse(original), value).sort((a, b) => Number(!a.after) - Number(!b.after));
  const text = steps.reduce((current, step) => {
    const edited = editLines(current, step, value, eol);
    const others = remainingSteps(current)?.filter(({ path }) => !isSame(path, step.path));
    return edited !== undefined && isSame(remainingSteps(edited), others) ? edited : current;
  }, original);
  return remainingSteps(text)?.length === 0 ? text : patch(text, value);
}

function editLines(text: string, { path, before, after, atFront }: Difference, value: Table, eol: string) {
  if (atFront || typeof path.at(-1) === 'number') return undefined;
  if (after === undefined) return removeKey(linesOf(text), path);
  if (before !== undefined) return undefined;
  return path.length <= 2 && isTable(after)
    ? appendTable(text, [...path, ...Object.keys(after)].slice(0, 2).map(String), value, eol)
    : insertKey(linesOf(text), path, after, eol);
}

/**
 * Appends `[a.b]` with its own header. The library would write it inline, and TOML forbids extending an inline table
 * with `[a.b.env]`, as users often do.
 */
function appendTable(text: string, path: readonly string[], value: Table, eol: string): string {
  const table = `[${path.join('.')}]\n${stringify(at(value, path)).trimEnd()}\n`.replaceAll('\n', eol);
  return text.trim() === '' ? text + table : text + eol.repeat(text.endsWith('\n') ? 1 : 2) + table;
}

function insertKey(lines: readonly Line[], path: Path, value: unknown, eol: string): string {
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

function removeKey(lines: readonly Line[], path: Path): string {
  const isRemoved = (line: Line | undefined): boolean => isSame(line?.path?.slice(0, path.length), path);
  return lines
    .map((line, index) => {
      if (isRemoved(line)) return commentOf(line.text);
      const next = lines[index + 1];
      return line.text.trim() === '' && isRemoved(next) && next?.path === next?.table ? '' : line.text;
    })
    .join('');
}

/**
 * The comment at the end of a line. A `#` starts one only if the text before it parses, since it may be inside a
 * string.
 */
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
