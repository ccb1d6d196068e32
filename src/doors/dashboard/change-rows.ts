// Shapes the engine's lists of paths, which may be very long, into the few rows that a page shows.

import type { UndoPlan } from '../../engine/undo/index.ts';

/** One path, or all the like paths in a nested repository's `.git`. */
export type Row<Item> = Item & { readonly count: number; readonly is_repository: boolean };

export interface Rows<Item> {
  readonly rows: readonly Row<Item>[];
  /** How many paths there are, shown or not. */
  readonly total: number;
  /** How many paths no row stands for. */
  readonly omitted: number;
}

const MAX_PLAN_ROWS = 200;

/** Items of one `.git` that have the same likeness share a row, which `merge` builds up. */
export function rowsOf<Item extends { readonly path: string }>(
  items: readonly Item[],
  most: number,
  likenessOf: (item: Item) => string,
  merge: (earlier: Item, next: Item) => Item = (earlier) => earlier,
): Rows<Item> {
  const groups = new Map<string, Row<Item>>();
  for (const item of items) {
    const repository = /^.*?\/\.git(?=\/|$)/s.exec(item.path)?.[0];
    const path = repository ?? item.path;
    const key = `${path}\0${likenessOf(item)}`;
    const earlier = groups.get(key);
    groups.set(key, {
      ...(earlier ? merge(earlier, item) : item),
      path,
      count: (earlier?.count ?? 0) + 1,
      is_repository: earlier?.is_repository || path !== item.path,
    });
  }
  const rows = [...groups.values()].slice(0, most);
  return { rows, total: items.length, omitted: rows.reduce((rest, { count }) => rest - count, items.length) };
}

export function planAsRows({ steps, left, digest }: UndoPlan) {
  const stepRows = (wanted: string) =>
    rowsOf(
      steps.filter(({ step }) => step === wanted),
      MAX_PLAN_ROWS,
      ({ note }) => note ?? '',
    );
  return {
    restored: stepRows('restore'),
    removed: stepRows('remove'),
    left: rowsOf(left, MAX_PLAN_ROWS, ({ reason }) => reason),
    can_force: left.some(({ can_force }) => can_force),
    digest,
  };
}
