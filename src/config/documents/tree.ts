/** Settings as plain data, whatever the format of their file. No function in this module mutates its arguments. */
export type Table = Readonly<Record<string, unknown>>;
export type Path = readonly (string | number)[];

/** One change between two trees. An addition has no `before`, and a removal has no `after`. */
export interface Difference {
  readonly path: Path;
  readonly before?: unknown;
  readonly after?: unknown;
  /** Set when the value is a run of items that is added to, or removed from, the front of the list at `path`. */
  readonly atFront?: true;
}

export function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

export function at(tree: unknown, path: readonly string[]): unknown {
  return path.reduce<unknown>((value, key) => (isTable(value) ? value[key] : undefined), tree);
}

export function listAt(tree: unknown, path: readonly string[]): readonly unknown[] {
  const value = at(tree, path);
  return Array.isArray(value) ? value : [];
}

export function withValue(tree: unknown, [key, ...rest]: readonly string[], value: unknown): Table {
  const table = isTable(tree) ? tree : {};
  if (key === undefined) return table;
  return { ...table, [key]: rest.length > 0 ? withValue(table[key], rest, value) : value };
}

/** Removes a key. Any table that this leaves empty is removed too, unless it exists in `original`. */
export function without(tree: Table, [key = '', ...rest]: readonly string[], original: unknown): Table {
  const { [key]: inner, ...others } = tree;
  if (rest.length === 0) return others;
  if (!isTable(inner) || at(inner, rest) === undefined) return tree;
  const left = without(inner, rest, at(original, [key]));
  return Object.keys(left).length === 0 && at(original, [key]) === undefined ? others : { ...tree, [key]: left };
}

export function isSame(a: unknown, b: unknown): boolean {
  return differences(a, b).length === 0;
}

/**
 * The changes that turn `before` into `after`, in order. Each list index assumes that the earlier changes are applied.
 */
export function differences(before: unknown, after: unknown, path: Path = []): Difference[] {
  if (Object.is(before, after)) return [];
  if (before instanceof Date && after instanceof Date && before.getTime() === after.getTime()) return [];
  if (Array.isArray(before) && Array.isArray(after)) return listDifferences(before, after, path);
  if (!isTable(before) || !isTable(after)) return [{ path, before, after }];
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((key) =>
    differences(ownValue(before, key), ownValue(after, key), [...path, key]),
  );
}

/** Ignores inherited properties, because a file may use a key such as `toString`. */
export function ownValue(table: Readonly<Record<string, unknown>>, key: string): unknown {
  return Object.hasOwn(table, key) ? table[key] : undefined;
}

function listDifferences(before: readonly unknown[], after: readonly unknown[], path: Path): Difference[] {
  let surplus = before.length - after.length;
  if (surplus < 0 && before.length > 0 && isSame(after.slice(-surplus), before))
    return [{ path, after: after.slice(0, -surplus), atFront: true }];
  if (surplus > 1 && after.length > 0 && isSame(before.slice(surplus), after))
    return [{ path, before: before.slice(0, surplus), atFront: true }];
  const steps: Difference[] = [];
  let index = 0;
  for (const item of before) {
    const changes = differences(item, after[index], [...path, index]);
    if (changes.length > 0 && surplus > 0) {
      steps.push({ path: [...path, index], before: item });
      surplus--;
    } else {
      steps.push(...changes);
      index++;
    }
  }
  return [...steps, ...after.slice(index).map((item, extra) => ({ path: [...path, index + extra], after: item }))];
}

export function formatPath({ path, atFront }: Difference): string {
  const key = path
    .map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`))
    .join('')
    .slice(1);
  return atFront ? `${key}, at the front` : key;
}
