// Reads the records that a tool or program lists. Unlike `structure.ts`, it never parses a value again and drops all
// prose, because what it returns may be a reason to allow.

export interface Listing {
  readonly data: unknown;
  /** False if text that a stranger wrote could have been taken for a field. */
  readonly isFirm: boolean;
}

const MAX_LINES = 20_000;

type Fields = Record<string, unknown>;

/** Reads JSON, one JSON value a line, a table with a header, or YAML and other `key: value` lines. */
export function listingsIn(text: string): Listing[] {
  const whole = parsed(text);
  if (whole) return [{ data: whole, isFirm: true }];
  const lines = text
    .trimEnd()
    .replace(/^\s*\n/, '')
    .split(/\r?\n/, MAX_LINES);
  const start = lines.findIndex((line) => /^(?:\{|\[(?!\d))/.test(line));
  if (start >= 0) {
    const end = lines.findLastIndex((line) => /[}\]]$/.test(line));
    const block = parsed(lines.slice(start, end + 1).join('\n'));
    const values = block ? [block] : lines.flatMap((line) => (/^\{".*\}$/.test(line) ? (parsed(line) ?? []) : []));
    const isFirm = start === 0 && (block !== undefined || values.length === lines.length);
    if (isFirm) return [{ data: values, isFirm }];
    if (values.length > 0) return [{ data: values, isFirm }, ...keyedLines(lines)];
  }
  return table(lines) ?? numberedChats(lines) ?? keyedLines(lines);
}

function parsed(text: string): object | undefined {
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

const SEPARATORS = [/\t/, /[|│┆]/, /,/, / {2,}/];
const ID_COLUMN = /^(?:\w+[ _]?)?(?:id|jid|ref|guid)$/i;
const CSV_CELL = /"((?:[^"]|"")*)"|([^,"]*)/y;

function table(lines: readonly string[]): Listing[] | undefined {
  for (const [index, header] of lines.slice(0, 4).entries()) {
    for (const separator of header.length < 1000 ? SEPARATORS : []) {
      const split = (line: string): string[] =>
        (separator.source === ',' ? csvCells(line) : line.replace(/^ +/, '').split(separator)).map((cell) =>
          cell.trim(),
        );
      const names = split(header.trimEnd());
      const isHeader = names.length > 1 && names.every((name) => /^[a-z _-]{0,30}$/i.test(name));
      if (!isHeader || !names.some((name) => ID_COLUMN.test(name))) continue;
      let isFirm = true;
      return lines.slice(index + 1).flatMap((line) => {
        if (!/[^\s|│┆+:─┼├┤└┘┴-]/.test(line)) return [];
        const cells = split(line);
        const fits = cells.length === names.length;
        // A quoted cell that runs over several lines could hold rows of its own.
        if (separator.source === ',' && line.split('"').length % 2 === 0) isFirm = false;
        const aligned = fits || separator.source !== ' {2,}' ? cells : cellsUnder(header, line);
        return { data: Object.fromEntries(names.map((name, at) => [name, aligned[at]])), isFirm: isFirm && fits };
      });
    }
  }
  return undefined;
}

function csvCells(line: string): string[] {
  const cells: string[] = [];
  for (let at = 0; at <= line.length && cells.length < 100; at = CSV_CELL.lastIndex + 1) {
    CSV_CELL.lastIndex = at;
    const [, quoted, plain = ''] = CSV_CELL.exec(line.slice(0, 20_000)) ?? [];
    cells.push(quoted ?? plain);
  }
  return cells;
}

/** Cuts a row where the header's columns start, which also works when a cell is empty. */
function cellsUnder(header: string, line: string): string[] {
  const starts = [...header.matchAll(/\S+(?: \S+)*/g)].map(({ index }) => index);
  return starts.map((start, index) => line.slice(start, starts[index + 1]).trim());
}

/** Lines such as `[4] Ann Lee (+15550100123) last=…`. */
function numberedChats(lines: readonly string[]): Listing[] | undefined {
  const rows = lines.map((line) => /^\[(\d+)\] (.{0,200})\(([^()\s]+)\)(?: \w+=\S*)*$/.exec(line));
  return rows[0]
    ? rows.flatMap((row) => (row ? { data: { id: row[1], name: row[2], identifier: row[3] }, isFirm: true } : []))
    : undefined;
}

const KEYED_LINE =
  /^( {0,80})((?:[-*•] |\d{1,4}\. )?)(?:\*{0,2}([a-z][\w-]{0,40}(?: [\w-]{1,20}){0,2})\*{0,2}(?::\*{0,2}(?:[ \t]+|$)|\t))?/i;
const BODY_KEY = /^(?:body|content|text|message|snippet|preview|description|last[ _]?message)$/i;
const MAX_DEPTH = 20;

interface Level {
  readonly column: number;
  fields: Fields;
  /** Where the next record at this level goes. */
  readonly siblings: unknown[];
  /** The list under the latest key, if that key had no value on its line. */
  open?: unknown[] | undefined;
}

/**
 * Outside YAML a body is printed as it is, and may imitate the next record. So nothing after the first body is firm.
 */
function keyedLines(lines: readonly string[]): Listing[] {
  const isYaml = /^(?:[a-z]\w*:\n)? *- [a-z]\w*: /.test(lines.slice(0, 2).join('\n'));
  let hasHeaders = false;
  const bodyAt = lines.findIndex((line) => {
    const [, , , key = ''] = KEYED_LINE.exec(line) ?? [];
    hasHeaders ||= /^(?:from|subject)$/i.test(key);
    return isYaml ? /^[^\s-](?!\w*:)/.test(line) : BODY_KEY.test(key) || (hasHeaders && key === '');
  });
  const end = bodyAt < 0 ? lines.length : bodyAt;
  return [
    { data: records(lines.slice(0, end)), isFirm: true },
    { data: records(lines.slice(end)), isFirm: false },
  ];
}

function records(lines: readonly string[]): unknown[] {
  const top: unknown[] = [];
  let levels: Level[] = [];
  for (const line of lines) {
    const [prefix = '', indent = '', bullet = '', key] = KEYED_LINE.exec(line) ?? [];
    const column = indent.length + bullet.length;
    const value = line
      .slice(prefix.length)
      .trim()
      .replace(/^(["'])(.*)\1$/, '$2');
    if (key === undefined) {
      if (bullet) levels.findLast((level) => level.column < column)?.open?.push(value);
      else if (column === 0 && value !== '') levels = [];
      continue;
    }
    while ((levels.at(-1)?.column ?? -1) > column) levels.pop();
    let level = levels.at(-1);
    if (level?.column !== column) {
      // Lines that are indented under a value continue it.
      const siblings = level ? level.open : top;
      if (!siblings || levels.length >= MAX_DEPTH) continue;
      level = { column, fields: {}, siblings };
      levels.push(level);
    } else if (bullet || Object.hasOwn(level.fields, key)) level.fields = {};
    if (level.siblings.at(-1) !== level.fields) level.siblings.push(level.fields);
    level.open = value === '' && !BODY_KEY.test(key) ? [] : undefined;
    level.fields[key] = level.open ?? value;
  }
  return top;
}
