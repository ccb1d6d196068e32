/** A replacer for `JSON.stringify` that gives equal values equal text, whatever the order of their keys. */
export function inKeyOrder(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function isObject(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The value itself if it is an object, and otherwise an empty one. */
export function fieldsOf(value: unknown): Readonly<Record<string, unknown>> {
  return isObject(value) ? value : {};
}

/** How deep arguments, results and messages may nest. Anything deeper could overflow the stack of whatever reads it. */
export const MAX_JSON_DEPTH = 1000;
export const TOO_DEEP = `nested deeper than the limit of ${MAX_JSON_DEPTH} levels`;

/** A value that refers to itself counts as too deep. */
export function isTooDeep(value: unknown, levelsLeft = MAX_JSON_DEPTH): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levelsLeft === 0 || Object.values(value).some((inner) => isTooDeep(inner, levelsLeft - 1));
}

/** A copy with each string changed. `key` is the key that holds the string. What lies past the depth limit becomes null. */
export function mapStrings(
  value: unknown,
  change: (text: string, key?: string) => string,
  maxDepth = MAX_JSON_DEPTH,
): unknown {
  const copy = (inner: unknown, levelsLeft: number, key?: string): unknown => {
    if (typeof inner === 'string') return change(inner, key);
    if (typeof inner !== 'object' || inner === null) return inner;
    if (levelsLeft === 0) return null;
    if (Array.isArray(inner)) return inner.map((item) => copy(item, levelsLeft - 1));
    return Object.fromEntries(Object.entries(inner).map(([name, item]) => [name, copy(item, levelsLeft - 1, name)]));
  };
  return copy(value, maxDepth);
}
