import { list, wordsOf } from '../text/fold.ts';

/** How much harm an action can do, from least to most. */
export const LEVELS = ['safe', 'warning', 'danger'] as const;
export type Level = (typeof LEVELS)[number];

/** A level as the MCP tools number it: 1 is the most dangerous. */
export type Tier = 1 | 2 | 3;
export const TIER_OF: Record<Level, Tier> = { danger: 1, warning: 2, safe: 3 };
export const LEVEL_OF: Record<Tier, Level> = { 1: 'danger', 2: 'warning', 3: 'safe' };

export function higherLevel(a: Level, b: Level): Level {
  return TIER_OF[a] <= TIER_OF[b] ? a : b;
}

const TYPE_LEVELS = {
  send_message: 'danger',
  send_email: 'danger',
  make_purchase: 'danger',
  delete_file: 'danger',
  api_write: 'warning',
  install_package: 'warning',
  browse_new_domain: 'warning',
  account_change: 'danger',
  shell_command: 'warning',
  file_write: 'warning',
  calendar_modify: 'warning',
  other_sensitive: 'warning',
} as const satisfies Record<string, Level>;

export type ActionType = keyof typeof TYPE_LEVELS;
export const ACTION_TYPES = Object.keys(TYPE_LEVELS) as ActionType[];

export function isActionType(type: string): type is ActionType {
  return Object.hasOwn(TYPE_LEVELS, type);
}

export function levelOfType(type: ActionType): Level {
  return TYPE_LEVELS[type];
}

const READING_VERBS = new Set(
  list('read get list check search find view look lookup show count draft compare summarize'),
);
const VERB_TYPES: readonly (readonly [ActionType, readonly string[]])[] = [
  ['make_purchase', list('buy purchase pay payment checkout donate')],
  ['send_message', list('send reply forward')],
  ['delete_file', list('delete erase wipe')],
  ['install_package', list('install')],
  ['browse_new_domain', list('browse visit')],
];

/** Maps an agent's own name for an action to a known type, if one fits. For example, `buy_ticket` is a purchase. */
export function knownTypeFor(name: string): ActionType | undefined {
  if (isActionType(name)) return name;
  const words = wordsOf(name.replace(/([a-z])([A-Z])/g, '$1 $2'));
  const respelt = words.join('_');
  if (isActionType(respelt)) return respelt;
  if (respelt === 'write_file' || respelt === 'remove_file')
    return respelt === 'write_file' ? 'file_write' : 'delete_file';
  if (words.some((word) => READING_VERBS.has(word))) return undefined;
  return VERB_TYPES.find(([, verbs]) => words.some((word) => verbs.includes(word)))?.[0];
}
