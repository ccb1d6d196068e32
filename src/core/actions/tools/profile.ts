import { fieldsOf } from '../../text/json.ts';
import type { HostChange, PageEffect } from '../action.ts';
import type { ActionType, Level } from '../action-types.ts';

/** What an argument can be to a tool. docs/tools.md explains each. */
export const ROLES = [
  'amount',
  'currency',
  'quantity',
  'recipient',
  'message',
  'mail',
  'url',
  'code',
  'read',
  'write',
  'delete',
  'command',
  'sql',
  'item',
  'subject',
  'page',
  'control',
  'typed',
  'none',
] as const;
export type Role = (typeof ROLES)[number];

/** What a tool does, or what one of its actions does. Whatever is left out is guessed from names. */
export interface Behaviour {
  /** `read` changes nothing. */
  readonly type?: ActionType | 'read' | undefined;
  readonly level?: Level | undefined;
  /** The role of each argument, keyed by its name or dotted path. `*` gives the role of all others. */
  readonly arguments?: Readonly<Record<string, Role>> | undefined;
  readonly moneyUnit?: 'dollars' | 'cents' | undefined;
  /** It deletes the arguments that have the role `item`, or one item if there is none. `whole` is a whole collection. */
  readonly deletes?: 'items' | 'mail-for-good' | 'whole' | undefined;
  /** It loosens the agent's own host. The argument with the role `subject` says for what. */
  readonly loosens?: HostChange | undefined;
  /** It acts on a page or a screen, with the arguments that have the roles `page`, `control` and `typed`. */
  readonly onPage?: PageEffect['act'] | undefined;
  /** A message that names no recipient is a reply in the user's own conversation. */
  readonly repliesByDefault?: boolean | undefined;
  /** The dotted path of the argument that chooses among `actions`. Default: `action`. */
  readonly actionArgument?: string | undefined;
  /** What each action does, on top of the fields beside this one. A key may list several, and actions may nest. */
  readonly actions?: Readonly<Record<string, Behaviour>> | undefined;
}

/** A description of a tool. The user's config and Carapace's own tables have the same form. */
export interface ToolProfile extends Behaviour {
  readonly tool: string;
}

/** A behaviour with its action chosen. */
export interface ChosenBehaviour extends Behaviour {
  /** The name that the call gave for an action that the profile does not list. The tool is then judged by guessing. */
  readonly unknownAction?: string | undefined;
}

/** `specific` with whatever it leaves out taken from `general`. */
export function overlay(general: Behaviour, specific: Behaviour): Behaviour {
  const stated = Object.fromEntries(Object.entries(specific).filter(([, value]) => value !== undefined));
  return { ...general, ...stated, arguments: { ...general.arguments, ...specific.arguments } };
}

/** Follows a profile's actions down to the one that these arguments choose. */
export function chooseAction(behaviour: Behaviour, args: object): ChosenBehaviour {
  const { actions, actionArgument = 'action', ...shared } = behaviour;
  if (!actions) return shared;
  const given = actionArgument.split('.').reduce<unknown>((value, key) => fieldsOf(value)[key], args);
  const name = typeof given === 'string' ? given.trim().toLowerCase() : '';
  const chosen = Object.entries(actions).find(([names]) => names.toLowerCase().split(/\s+/).includes(name))?.[1];
  if (chosen && name !== '') return chooseAction(overlay(shared, chosen), args);
  // What was said of the known actions must not make an unknown one look harmless.
  const roles = Object.entries(shared.arguments ?? {}).filter(([, role]) => role !== 'none');
  const type = shared.type === 'read' ? undefined : shared.type;
  return { type, moneyUnit: shared.moneyUnit, arguments: Object.fromEntries(roles), unknownAction: name };
}
