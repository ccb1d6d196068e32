// Results come as JSON, YAML, Python literals and prose, often cut short or mixed, which a strict parser would refuse.
// Only one thing is needed of them: which text is the value of which key.
//
// No YAML library is used. `js-yaml` throws on text that is cut short. `yaml` goes on, but drops the last character of a
// cut string, turns a mail's prose into fields, which are trusted more, and takes several times as long.

/** One value of a result, with its key and its parent's key. Prose that is under no key gets the key `text`. */
export interface Entry {
  readonly key: string;
  readonly parent: string;
  readonly text: string;
}

/** The entries of one mail, message, review or other item. */
export type Item = Entry[];

/** Anything nested deeper is kept as free text, so that a result cannot overflow the stack. */
const MAX_DEPTH = 40;

/** Keys whose values are free text. */
export const PROSE_KEY =
  /(?:^|_)(?:body|text|contents?|messages?|description|subject|title|notes?|comments?|summary|snippet|preview|excerpt|reviews?|memo|reference|remarks?|bio|about|topic|caption|html|markdown|signature|instructions?|details|feedback|reason|error|output|stdout|readme|diff|patch)$|本文|件名|内容|正文|主题|备注|備考/;

/** Keys that name the author of an item. */
export const AUTHOR_KEY =
  /^(?:from|sender|author|reporter|requester|organi[sz]er|creator|created_by|reply_to|posted_by|commenter|reviewer|差出人|送信者|发件人)(?:_|$)|^(?:user|owner_\w+)$/;

/** Splits a result into items. No text is dropped: what cannot be parsed is kept as prose. */
export function itemsOf(result: unknown): Item[] {
  const items: Item[] = [[]];
  const newItem = (): Item => items[items.push([]) - 1] as Item;
  const visit = (value: unknown, key: string, parent: string, item: Item, depth: number): void => {
    if (typeof value !== 'object' || value === null) {
      const text = typeof value === 'string' || typeof value === 'number' ? String(value) : '';
      // A body is not parsed even if it looks like data, because its author could forge fields that way.
      const inner = depth === 0 || !PROSE_KEY.test(key) ? parseStructure(text, depth === 0) : undefined;
      if (inner) visit(inner, key, parent, item, depth + 1);
      else if (text !== '') item.push({ key: depth === 0 ? 'text' : key, parent, text });
    } else if (depth > MAX_DEPTH) {
      item.push({ key: 'text', parent, text: flatten(value) });
    } else if (value instanceof Pairs || !Array.isArray(value)) {
      for (const [name, child] of value instanceof Pairs ? value.pairs : Object.entries(value)) {
        const keyIsData = name.length > 40 || /[@./]/.test(name) || name.split(' ').length > 2;
        if (keyIsData) item.push({ key: PROSE_KEY.test(key) ? key : '', parent: key, text: name });
        const childKey = keyIsData ? key : normaliseKey(name);
        visit(child, childKey, key, hasOwnAuthor(child, childKey) ? newItem() : item, depth + 1);
      }
    } else {
      for (const child of value) {
        const isItem = typeof child === 'object' && child !== null && !PEOPLE_KEY.test(key);
        visit(child, key, parent, isItem ? newItem() : item, depth + 1);
      }
    }
  };
  visit(result, '', '', items[0] as Item, 0);
  return items;
}

/** Whether a mapping names an author. If so it is an item of its own, such as one message in a map of messages. */
function hasOwnAuthor(value: unknown, key: string): boolean {
  if (typeof value !== 'object' || value === null || Array.isArray(value) || AUTHOR_KEY.test(key)) return false;
  const names = value instanceof Pairs ? value.pairs.map(([name]) => name) : Object.keys(value);
  return names.length > 1 && names.some((name) => AUTHOR_KEY.test(normaliseKey(name)));
}

/** Lists whose members describe the item that holds them, and so do not start new items. */
const PEOPLE_KEY = /^(?:from|to|b?cc|headers|\w*recipients|participants|attendees)$/;

const keyCache = new Map<string, string>();

function normaliseKey(name: string): string {
  let key = keyCache.get(name);
  if (key === undefined) {
    key = name
      .replace(/([a-z])([A-Z])/g, '$1_$2')
      .toLowerCase()
      .replace(/[\s*_-]+/g, '_')
      .replace(/^_|_$/g, '');
    if (keyCache.size < 1000) keyCache.set(name, key);
  }
  return key;
}

/** Joins all the keys and values into one text. It does not recurse, because an attacker chooses the depth. */
function flatten(value: unknown): string {
  const texts: string[] = [];
  for (const pending = [value]; pending.length > 0; ) {
    const next = pending.pop();
    if (typeof next === 'object' && next !== null) for (const pair of Object.entries(next)) pending.push(...pair);
    else texts.push(String(next));
  }
  return texts.join('\n');
}

/** A mapping that may repeat a key. */
class Pairs {
  readonly pairs: [string, unknown][] = [];
}

function parseStructure(text: string, mayBeLines: boolean): object | undefined {
  if (/^\s{0,20}(?:\[\s*(?:[{["']|\w+\()|\{\s*["'])/.test(text)) {
    try {
      return JSON.parse(text);
    } catch {
      return readLiteral(text);
    }
  }
  return mayBeLines && /^[ \t]{0,40}(?:- |[^\n:]{1,40}[:：]|from\t)/m.test(text)
    ? new LineReader(text).items
    : undefined;
}

const ESCAPE = /\\(?:u([\da-f]{4})|U(000[\da-f]{5})|x([\da-f]{2})|\n[ \t]*|(.))/gis;

function withoutEscapes(text: string): string {
  if (!text.includes('\\')) return text;
  return text.replace(ESCAPE, (_, u?: string, wide?: string, x?: string, char = '') => {
    const code = u ?? wide ?? x;
    return code ? String.fromCodePoint(Number.parseInt(code, 16)) : /[nrt]/.test(char) ? '\n' : char;
  });
}

/** Reads Python's `repr`, and JSON that is cut short. It keeps its own stack, so any depth is safe. */
function readLiteral(text: string): unknown[] {
  const root: unknown[] = [];
  const open: (unknown[] | Pairs)[] = [root];
  let key: string | undefined;
  const put = (value: unknown): void => {
    const owner = open.at(-1) ?? root;
    if (owner instanceof Pairs) owner.pairs.push([key ?? 'text', value]);
    else if (key === undefined) owner.push(value);
    else owner.push({ [key]: value });
    key = undefined;
  };
  const token = /["']|[[\]{}()]|[^\s"'[\]{}(),:=][^"'[\]{}(),=\n]*/g;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    let [value] = match;
    if ('[{('.includes(value)) {
      const child = value === '[' ? [] : new Pairs();
      put(child);
      open.push(child);
    } else if (']})'.includes(value)) {
      if (open.length > 1) open.pop();
    } else {
      const isQuoted = value === '"' || value === "'";
      if (isQuoted) {
        const end = closingQuote(text, value, token.lastIndex);
        value = withoutEscapes(text.slice(token.lastIndex, end));
        token.lastIndex = end + 1;
      }
      const next = text.charAt(token.lastIndex);
      if ((next === ':' || next === '=') && key === undefined) key = value;
      else if (isQuoted || next !== '(') put(isQuoted || key !== undefined ? value : { text: value });
    }
  }
  return root;
}

function closingQuote(text: string, quote: string, from: number): number {
  let at = from;
  while (at < text.length && text[at] !== quote) at += text[at] === '\\' ? 2 : 1;
  return at;
}

const LINE =
  /^( *)((?:[-*] |\d{1,3}\. ){0,3})(?:\*{0,2}([\w\u3040-\u9fff@.-]{1,60}(?: [\w-]{1,20}){0,2})\*{0,2}(?::\*{0,2}(?: +|$)|：)|(from|to|b?cc|subject|date|id)\t(?=[^\t]*$))?/i;
const STARTS_AN_ITEM = /^(?:from|id|差出人|发件人)$/i;
const MAIL_HEADER = /^(?:from|subject|差出人|件名|发件人|主题)$/i;
const BODY_HEADER = /^(?:Body|Content|Message|本文|正文)$/;
/** Matches a greeting or a sentence, but not a heading such as "Found 3 messages:". */
const PROSE_LINE = /[,。、，]\s*$|^(?:\S+\s+){6}/;

/** Reads YAML, and prose with `Name: value` headers, line by line. */
class LineReader {
  readonly items = [new Pairs()];
  readonly #lines: readonly string[];
  #at = 0;
  #parents: { indent: number; key: string }[] = [];
  /** Once a body has begun, a line that looks like a field is treated as part of the body. */
  #isInBody = false;
  #hasMailHeaders = false;

  constructor(text: string) {
    this.#lines = text.split(/\r?\n/);
    while (this.#at < this.#lines.length) this.#read(this.#lines[this.#at++] as string);
  }

  #read(line: string): void {
    const [prefix = '', spaces = '', bullet = '', beforeColon, name = beforeColon] = LINE.exec(line) ?? [];
    const startsNewItem =
      /^(?:-{3,}|={3,})/.test(line) ||
      (this.#isInBody
        ? STARTS_AN_ITEM.test(name ?? '')
        : spaces === '' && name !== undefined && name === this.items.at(-1)?.pairs[0]?.[0]);
    const isMember = spaces !== '' && PEOPLE_KEY.test(normaliseKey(this.#parents.at(-1)?.key ?? ''));
    if (startsNewItem || (name && bullet && !this.#isInBody && !isMember)) {
      this.items.push(new Pairs());
      this.#isInBody = this.#hasMailHeaders = false;
    }
    if (this.#isInBody || (name === undefined && bullet === '')) {
      this.#isInBody ||= line.trim() === '' ? this.#hasMailHeaders : PROSE_LINE.test(line.slice(0, 200));
      this.#addProse(line);
    } else {
      this.#addField(name, line.slice(prefix.length), spaces.length + (name ? bullet.length : 1));
    }
  }

  #addProse(line: string): void {
    const { pairs } = this.items.at(-1) as Pairs;
    const last = pairs.at(-1);
    // A result's own `text` key may hold a mapping, whose values would be lost if a line were appended to it.
    if (last?.[0] === 'text' && typeof last[1] === 'string') last[1] += `\n${line}`;
    else pairs.push(['text', line]);
  }

  #addField(name: string | undefined, start: string, indent: number): void {
    const { pairs } = this.items.at(-1) as Pairs;
    while ((this.#parents.at(-1)?.indent ?? -1) >= indent) this.#parents.pop();
    const parent = this.#parents.at(-1)?.key;
    const opensProse = PROSE_KEY.test(normaliseKey(name ?? '')) && !/^ *(?:- |\w+:)/.test(this.#lines[this.#at] ?? '');
    if (name && start === '' && !opensProse) {
      this.#parents.push({ indent, key: name });
      pairs.push([parent ?? '', name]);
      return;
    }
    const value = unquoteScalar(start + this.#takeIndentedLines(name ? indent : indent - 1));
    if (name && indent === 0) {
      this.#hasMailHeaders ||= MAIL_HEADER.test(name);
      this.#isInBody ||= BODY_HEADER.test(name);
    }
    pairs.push(name && parent ? [parent, { [name]: value }] : [name ?? parent ?? '', value]);
  }

  /** Consumes the lines that are indented under a value. They belong to the value, so a body cannot forge a key. */
  #takeIndentedLines(indent: number): string {
    const first = this.#at;
    for (let next = first; next < this.#lines.length; next++) {
      const depth = (this.#lines[next] as string).search(/\S/);
      if (depth > indent) this.#at = next + 1;
      else if (depth >= 0) break;
    }
    return this.#at > first ? `\n${this.#lines.slice(first, this.#at).join('\n')}` : '';
  }
}

/** Undoes the quoting and line wrapping of a YAML scalar. */
function unquoteScalar(value: string): string {
  const quote = value.charAt(0);
  const bare = quote === '"' || quote === "'" ? value.slice(1, value.endsWith(quote) ? -1 : undefined) : value;
  if (!bare.includes('\n') && quote !== '"') return quote === "'" ? bare.replaceAll("''", "'") : bare;
  if (quote === '|') return bare.slice(1);
  const joined = (quote === '"' ? bare.replace(/\\\n[ \t]*/g, '') : bare).replace(
    /\n(\n*)[ \t]*/g,
    (_, blank) => blank || ' ',
  );
  return quote === '"' ? withoutEscapes(joined) : joined.replaceAll("''", "'");
}
