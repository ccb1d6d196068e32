import { parse as parseToml } from '@decimalturn/toml-patch';
import { evaluate, parse as parseJson5 } from '@humanwhocodes/momoa';
import { list } from '../text/fold.ts';
import { inKeyOrder, isObject, isTooDeep } from '../text/json.ts';
import { memoise } from '../text/memo.ts';
import type { HarmlessSettings } from './host-protection.ts';
import { fitsName } from './wildcards.ts';

export type Settings = Readonly<Record<string, unknown>>;
export type SettingsFormat = 'json' | 'json5' | 'toml';

/** Longer or deeper settings are not compared, so a change to them asks. JSON5 and TOML are slower to read. */
const MAX_LENGTH: Record<SettingsFormat, number> = { json: 1024 * 1024, json5: 128 * 1024, toml: 128 * 1024 };
const MAX_DEPTH = 32;

const PARSERS: Record<SettingsFormat, (text: string) => unknown> = {
  json: (text) => JSON.parse(text),
  json5: (text) => evaluate(parseJson5(text, { mode: 'json5' })),
  toml: (text) => parseToml(text),
};

const SWITCHES_HOOKS_OFF =
  /disableAllHooks\W{1,8}true|hooksConfig\W{1,20}(?:enabled\W{1,8}false|disabled)|hooks\s{0,8}=\s{0,8}false|CLAUDE_CODE_(?:SIMPLE|SAFE_MODE|RESTRICTED)\W{1,8}(?:1|true)/i;

/** Whether the text holds a setting with which a host runs no hooks. It need not be a whole file. */
export function switchesHooksOff(text: string): boolean {
  return SWITCHES_HOOKS_OFF.test(text);
}

/** Whether the settings have a key through which a host's hooks or plugins could be kept from running. */
export function reachesHooks(settings: Settings): boolean {
  return Object.keys(settings).some((key) =>
    /^(?:env|disableAllHooks|hooksConfig|features|plugins?|profiles)$/.test(key),
  );
}

/** Returns undefined for text that does not parse as a table of settings. Blank text holds none. */
export function parseSettings(text: string, format: SettingsFormat): Settings | undefined {
  if (text.length > MAX_LENGTH[format]) return undefined;
  try {
    const value = text.trim() === '' ? {} : PARSERS[format](text);
    return isObject(value) && !isTooDeep(value, MAX_DEPTH) ? value : undefined;
  } catch {
    return undefined;
  }
}

interface KeyPattern {
  readonly keys: readonly string[];
  readonly values: readonly string[] | undefined;
  readonly isList: boolean;
}
type Patterns = Record<'free' | 'addable' | 'removable', readonly KeyPattern[]> & Pick<HarmlessSettings, 'required'>;

const patternsOf = memoise(({ free, addable, removable, required = {} }: HarmlessSettings): Patterns => {
  const read = (text: string): KeyPattern[] =>
    list(text).map((pattern) => {
      const [path = '', values] = pattern.replace(/\[\]$/, '').split('=');
      return { keys: path.split('.'), values: values?.split('|'), isList: pattern.endsWith('[]') };
    });
  return { free: read(`$schema=<text> ${free}`), addable: read(addable), removable: read(removable), required };
});

/**
 * The first key, in dotted form, whose change may loosen a protection or run code. A key that the host's table does not
 * list counts as one, because hosts gain settings faster than tables do.
 */
export function riskyChange(before: Settings, after: Settings, harmless: HarmlessSettings): string | undefined {
  const isReordered = (key: string): boolean => JSON.stringify(before[key]) !== JSON.stringify(after[key]);
  return (
    riskyPath(before, after, [], patternsOf(harmless))?.join('.') ?? harmless.ordered?.split(' ').find(isReordered)
  );
}

function riskyPath(before: unknown, after: unknown, path: string[], patterns: Patterns): string[] | undefined {
  if (textOf(before) === textOf(after)) return undefined;
  const listed = (kind: 'free' | 'addable' | 'removable', value: unknown): KeyPattern | undefined =>
    patterns[kind].find((one) => one.keys.length === path.length && startsWith(one, path) && fitsValue(one, value));
  if (listed('free', after ?? before) && after !== null) return undefined;
  if (after === undefined && listed('removable', before)) return undefined;
  const sides = [before, after].filter((side) => side !== undefined);
  if (sides.every(isTable)) return riskyPathInTable(before, after, path, patterns);
  if (!sides.every(Array.isArray))
    return sides.every((side) => typeof side !== 'object') && listed('addable', after) ? undefined : path;
  const [mayAdd, mayRemove] = [listed('addable', after ?? before)?.isList, listed('removable', after)?.isList];
  const [earlier, later] = [new Set([before ?? []].flat()), new Set([after ?? []].flat())];
  const adds = [...later].some((item) => !earlier.has(item));
  const removes = [...earlier].some((item) => !later.has(item));
  return (mayAdd && !removes) || (mayRemove && !adds) ? undefined : path;
}

function riskyPathInTable(before: unknown, after: unknown, path: string[], patterns: Patterns): string[] | undefined {
  const { free, addable, removable, required } = patterns;
  const isKnownTable = [...free, ...addable, ...removable].some(
    (one) => one.keys.length > path.length && startsWith(one, path),
  );
  const needed = after === undefined ? [] : valueAt(required, path.join('.'));
  const lacksKey = Array.isArray(needed) && needed.some((key) => valueAt(after, key) === undefined);
  if (!isKnownTable || lacksKey) return path;
  for (const key of new Set([before, after].filter(isTable).flatMap(Object.keys))) {
    const found = riskyPath(valueAt(before, key), valueAt(after, key), [...path, key], patterns);
    if (found) return found;
  }
  return undefined;
}

function startsWith({ keys }: KeyPattern, path: readonly string[]): boolean {
  return path.every(
    (key, index) =>
      keys[index] === key || (keys[index]?.includes('*') && fitsName(keys[index], key, { dotsMatch: true })),
  );
}

function fitsValue({ values, isList }: KeyPattern, value: unknown): boolean {
  if (isList) return Array.isArray(value) && value.every((item) => typeof item === 'string');
  if (values === undefined) return true;
  if (typeof value === 'string')
    return values.includes('<text>') || (values.includes(value) && !/^(?:true|false|<.*)$/.test(value));
  if (typeof value === 'boolean') return values.includes('<flag>') || values.includes(String(value));
  return Number.isSafeInteger(value) && Number(value) > 0 && values.includes('<count>');
}

const isTable = (value: unknown): value is Settings => isObject(value) && !(value instanceof Date);
const textOf = (value: unknown): string | undefined =>
  JSON.stringify(value, (key, inner) => (typeof inner === 'bigint' ? String(inner) : inKeyOrder(key, inner)));

function valueAt(table: unknown, key: string): unknown {
  return isTable(table) && Object.hasOwn(table, key) ? table[key] : undefined;
}
