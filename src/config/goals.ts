import type { Node } from 'jsonc-parser';
import { CATEGORY_NAMES } from '../core/focus/categories.ts';
import type { OwnCategory, Project } from '../core/focus/goals.ts';
import {
  choice,
  type Field,
  type ItemReader,
  listOf,
  loosely,
  pick,
  propertiesOf,
  readText,
  section,
  suggest,
  text,
  texts,
  toNumber,
} from './fields.ts';

const readCategory: ItemReader<string> = (node, path, reading) => {
  const written = readText(node, path, reading);
  const known = [...CATEGORY_NAMES, ...ownCategoryNames(node)];
  const category = pick(written, known);
  if (written === undefined || category) return category;
  reading.report(
    'warning',
    node,
    path,
    `"${written}" is not a known category (the nearest is "${suggest(written, known)}"); it counts as a goal word`,
  );
  return written;
};

/** Those under `anchor.categories`, in the file that this node is in. */
function ownCategoryNames(node: Node): string[] {
  const child = (parent: Node | undefined, key: string): Node | undefined =>
    parent?.children?.find(({ children }) => loosely(String(children?.[0]?.value)) === key)?.children?.[1];
  let root = node;
  while (root.parent) root = root.parent;
  const own = child(child(root, 'anchor'), 'categories');
  return (own?.type === 'array' ? (own.children ?? []) : [own]).flatMap(
    (one) => String(child(one, 'name')?.value ?? '').trim() || [],
  );
}

const readPriority: ItemReader<{ rank: number; text: string }> = (node, path, reading) => {
  const parts = propertiesOf(node, path, ['rank', 'text'], reading);
  const words = readText(parts.get('text') ?? node, path, reading);
  return words ? { rank: toNumber(parts.get('rank')?.value) ?? Number(path.at(-1)) + 1, text: words } : undefined;
};

const PRIORITY_SCHEMA = {
  type: 'object',
  required: ['rank', 'text'],
  properties: { rank: { type: 'number' }, text: { type: 'string' } },
};

/** The keys that both `anchor` and each of its projects have. */
export const GOAL_FIELDS = {
  goals: texts('What the agent is for. Recited and graded, not enforced.'),
  priorities: listOf(PRIORITY_SCHEMA, 'Rank 1 is the highest. Recited, not enforced.', readPriority),
  constraints: texts('Recited and graded, not enforced. To enforce something, write a rule under `security`.'),
  context: text('Background for the agent. Recited, not enforced.'),
  goalCategories: listOf({ type: 'string', examples: CATEGORY_NAMES }, 'Topics that count as on goal.', readCategory),
};

/** A list of objects, each of which needs the text under `key`. */
function listKeyedBy<Key extends string, Item extends Record<Key, string>>(
  key: Key,
  item: Field<Item>,
  description: string,
): Field<readonly Item[]> {
  return listOf<Item>({ ...item.schema, required: [key] }, description, (node, path, reading) => {
    const value = item.read(node, path, item.fallback, reading);
    if (value[key].trim() !== '') return { ...value, [key]: value[key].trim() };
    if (node.type === 'object') reading.report('warning', node, path, `it has no "${key}", so it is ignored`);
    return undefined;
  });
}

export const projects: Field<readonly Project[]> = listKeyedBy(
  'folder',
  section({ folder: text('Absolute, or starting with `~`.'), ...GOAL_FIELDS }),
  'Goals for one `folder` and what is under it, with the same five keys as above.',
);

const ownCategories = listKeyedBy(
  'name',
  section({
    name: text("A new name, or a built-in category's to add to it."),
    kind: choice<OwnCategory['kind']>(
      ['work', 'leisure'],
      'For a new category. Leisure is drift even where the goals have no known topic.',
    ),
    words: texts('Words and phrases.'),
    sites: texts('Domains.'),
  }),
  'Your own categories for drift: a `name`, its `words` and `sites`, and a `kind` of `work` or `leisure`.',
);

export const categories: Field<readonly OwnCategory[]> = {
  ...ownCategories,
  read: (node, path, _base, reading) =>
    ownCategories
      .read(node, path, [], reading)
      .map((one) => ({ ...one, name: pick(one.name, CATEGORY_NAMES) ?? one.name })),
};
