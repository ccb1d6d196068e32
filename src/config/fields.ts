import { closest, distance } from 'fastest-levenshtein';
import type { Node } from 'jsonc-parser';
import { clip } from '../core/text/display.ts';
import { fold, normalise } from '../core/text/fold.ts';
import type { KeyPath, Problem } from './problem.ts';

/** One setting: how it is read, what it defaults to, and how the JSON Schema describes it. */
export interface Field<Value> {
  readonly fallback: Value;
  readonly schema: Record<string, unknown>;
  readonly children?: Readonly<Record<string, Field<unknown>>>;
  /** Reads the node as it was meant. Where that cannot be told, reports why and gives `base`. */
  read(node: Node, path: KeyPath, base: Value, reading: Reading): Value;
}

export interface Reading {
  /** Take a misspelt key for the key it resembles, and the first of two keys with one name. */
  readonly guess: boolean;
  report(severity: Problem['severity'], node: Node, path: KeyPath, message: string): void;
  /** Notes that the file could be read in another way. */
  ambiguous(): void;
  /** Reports a key that is known, and belongs elsewhere. Returns whether it was one. */
  misplaced(key: Node, path: KeyPath): boolean;
}

export function shown(node: Node): string {
  return node.children ? `${node.type === 'array' ? 'a list' : 'an object'}` : clip(JSON.stringify(node.value), 60);
}

/** Spelling without case or separators, so that `per_action` and `Allow-list` are read as meant. */
export function loosely(text: string): string {
  return fold(text).replace(/[\s_-]/g, '');
}

export function suggest(written: string, known: readonly string[]): string {
  return known.length > 0 ? closest(written.slice(0, 100), known) : '';
}

export function pick<Choice extends string>(value: unknown, choices: readonly Choice[]): Choice | undefined {
  return typeof value === 'string' ? choices.find((choice) => loosely(choice) === loosely(value)) : undefined;
}

/** `50`, `"50"`, `"$1,200.50"` and `"50 USD"`. A lone comma that is no thousands separator is left unread. */
export function toNumber(value: unknown): number | undefined {
  if (typeof value === 'number') return Number.isFinite(value) ? value : undefined;
  if (typeof value !== 'string') return undefined;
  const digits = /^(?:(?:US)?\$|USD)? ?(-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?) ?(?:\$|USD|dollars)?$/i.exec(
    normalise(value).trim(),
  );
  return digits?.[1] ? Number(digits[1].replaceAll(',', '')) : undefined;
}

export function scalar<Value>(
  fallback: Value,
  schema: Record<string, unknown>,
  expected: string,
  convert: (value: unknown) => Value | undefined,
): Field<Value> {
  return {
    fallback,
    schema: { ...schema, default: fallback },
    read(node, path, base, reading) {
      const value = node.children ? undefined : convert(node.value);
      if (value === undefined) reading.report('error', node, path, `expected ${expected}, found ${shown(node)}`);
      return value ?? base;
    },
  };
}

export function dollars(fallback: number, description: string): Field<number> {
  return scalar(
    fallback,
    { description, type: 'number', minimum: 0 },
    'an amount in US dollars, 0 or more',
    (value) => {
      const amount = toNumber(value);
      return amount !== undefined && amount >= 0 ? amount : undefined;
    },
  );
}

/** A positive number. carapace-dashboard saved an emptied box as 0, which is read as the default. */
export function positive(fallback: number, description: string): Field<number> {
  const field = scalar(fallback, { description, type: 'number', exclusiveMinimum: 0 }, 'a number above 0', (value) => {
    const number = toNumber(value);
    return number !== undefined && number > 0 ? number : undefined;
  });
  return {
    ...field,
    read(node, path, base, reading) {
      if (toNumber(node.value) !== 0) return field.read(node, path, base, reading);
      reading.report('warning', node, path, `0 is read as the default, ${fallback}`);
      return fallback;
    },
  };
}

export function flag(fallback: boolean, description: string): Field<boolean> {
  return scalar(fallback, { description, type: 'boolean' }, 'true or false', (value) => {
    if (pick(String(value), ['true', 'yes', 'on', '1'])) return true;
    return pick(String(value), ['false', 'no', 'off', '0']) ? false : undefined;
  });
}

export function choice<Choice extends string>(
  choices: readonly [Choice, ...Choice[]],
  description: string,
): Field<Choice> {
  return scalar(choices[0], { description, enum: choices }, `one of ${choices.join(', ')}`, (value) =>
    pick(value, choices),
  );
}

export function text(description: string): Field<string> {
  return scalar('', { description, type: 'string' }, 'text', (value) => (value === null ? '' : String(value)));
}

export type ItemReader<Item> = (node: Node, path: KeyPath, reading: Reading) => Item | Item[] | undefined;

/** A lone item is read as a list of one. */
export function listOf<Item>(
  items: Record<string, unknown>,
  description: string,
  readItem: ItemReader<Item>,
): Field<readonly Item[]> {
  return {
    fallback: [],
    schema: { description, type: 'array', items, default: [] },
    read(node, path, _base, reading) {
      if (node.type === 'null') return [];
      const nodes = node.type === 'array' ? (node.children ?? []) : [node];
      return nodes.flatMap((item, index) => readItem(item, [...path, index], reading) ?? []);
    },
  };
}

/** An object whose keys the user chooses. */
export function mapOf<Item>(
  items: Record<string, unknown>,
  description: string,
  readItem: (node: Node, path: KeyPath, reading: Reading) => Item | undefined,
): Field<Readonly<Record<string, Item>>> {
  return {
    fallback: {},
    schema: { description, type: 'object', additionalProperties: items, default: {} },
    read(node, path, base, reading) {
      if (node.type === 'null') return {};
      if (node.type !== 'object') {
        reading.report('error', node, path, `expected an object, found ${shown(node)}`);
        return base;
      }
      const entries = (node.children ?? []).flatMap(({ children: [key, value] = [] }): [string, Item][] => {
        const name = String(key?.value).trim();
        const item = value && readItem(value, [...path, clip(name, 60)], reading);
        return item === undefined ? [] : [[name, item]];
      });
      return Object.fromEntries(entries);
    },
  };
}

/** Blank items are dropped. A phone number may be written without quotes. */
export function readText(node: Node, path: KeyPath, reading: Reading): string | undefined {
  if (node.type === 'string' || node.type === 'number') return String(node.value).trim() || undefined;
  if (node.type !== 'null') reading.report('error', node, path, `expected text, found ${shown(node)}`);
  return undefined;
}

export function texts(description: string): Field<readonly string[]> {
  return listOf({ type: 'string' }, description, readText);
}

/** An object's values by their known names. Reports unknown and repeated keys. */
export function propertiesOf(node: Node, path: KeyPath, known: readonly string[], reading: Reading): Map<string, Node> {
  const found = new Map<string, Node>();
  const guessed = new Map<string, Node>();
  for (const property of node.type === 'object' ? (node.children ?? []) : []) {
    const [keyNode, value] = property.children ?? [];
    const key = String(keyNode?.value);
    if (!keyNode || !value || /^(?:\$schema|[$_]?comments?|\/\/.*)$/.test(key)) continue;
    const name = pick(key, known);
    if (name === undefined) {
      const nearest = suggest(key, known);
      if (reading.misplaced(keyNode, [...path, key])) continue;
      reading.report(
        'warning',
        keyNode,
        [...path, clip(key, 60)],
        `unknown key; the nearest known one is "${nearest}"`,
      );
      if (isTypoOf(key, nearest)) guessed.set(nearest, value);
    } else {
      const earlier = found.get(name);
      if (earlier) {
        reading.report('warning', keyNode, [...path, name], 'this key is written twice; the stricter value applies');
        guessed.set(name, guessed.get(name) ?? earlier);
      }
      found.set(name, value);
    }
  }
  if (guessed.size > 0) reading.ambiguous();
  return reading.guess ? new Map([...found, ...guessed]) : found;
}

export function isTypoOf(written: string, known: string): boolean {
  const [a, b] = [loosely(written.slice(0, 100)), loosely(known)];
  return distance(a, b) <= (b.length > 4 ? 2 : 1) || (a.length > 4 && b.length > 4 && a.slice(0, 5) === b.slice(0, 5));
}

export type ValueOf<Fields extends Record<string, Field<unknown>>> = {
  readonly [Key in keyof Fields]: Fields[Key]['fallback'];
};

export function section<Fields extends Record<string, Field<unknown>>>(children: Fields): Field<ValueOf<Fields>> {
  const each = <Result>(make: (field: Field<unknown>, key: string) => Result): Record<string, Result> =>
    Object.fromEntries(Object.entries(children).map(([key, field]) => [key, make(field, key)]));
  return {
    children,
    fallback: each((field) => field.fallback) as ValueOf<Fields>,
    schema: { type: 'object', properties: each((field) => field.schema) },
    read(node, path, base, reading) {
      if (node.type !== 'object') {
        reading.report('error', node, path, `expected an object, found ${shown(node)}`);
        return base;
      }
      const properties = propertiesOf(node, path, Object.keys(children), reading);
      return each((field, key) => {
        const child = properties.get(key);
        return child ? field.read(child, [...path, key], base[key], reading) : field.fallback;
      }) as ValueOf<Fields>;
    },
  };
}
