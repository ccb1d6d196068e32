import { type Leaf, nameOfKey } from './arguments.ts';
import type { Behaviour, Role } from './profile.ts';
import { guessRole, isMerchant } from './roles.ts';
import type { Tool } from './tool.ts';

/** One value among a call's arguments, with its role. */
export interface Reading {
  readonly leaf: Leaf;
  /** Its own key, as `nameOfKey` spells it. */
  readonly key: string;
  readonly text: string;
  readonly role: Role;
  /** Whether the role comes from a profile. */
  readonly isStated: boolean;
}

/** Gives each value the role that the profile states for it or for what holds it, and otherwise a guessed one. */
export function readArguments(leaves: readonly Leaf[], { arguments: roles = {} }: Behaviour, tool: Tool): Reading[] {
  const stated = new Map(Object.entries(roles));
  const readings = leaves.map((leaf): Reading => {
    const key = nameOfKey(leaf.keys.at(-1));
    const role = stated.size > 0 ? statedRole(leaf, key, stated) : undefined;
    return { leaf, key, text: String(leaf.value), role: role ?? guessRole(leaf, tool), isStated: role !== undefined };
  });
  // A call that gives only the cost of shipping does not say what it pays.
  const hasOnlyExtras = readings.every(({ role, key, leaf, isStated }) => {
    return role !== 'amount' || (!isStated && EXTRA_COST.test(key === 'value' ? nameOfKey(leaf.keys.at(-2)) : key));
  });
  const pays = tool.type === 'make_purchase' || readings.some(({ role }) => role === 'amount');
  return readings.map((reading): Reading => {
    const { role, leaf, isStated } = reading;
    if (role === 'amount' && hasOnlyExtras && tool.type === 'make_purchase') return { ...reading, role: 'none' };
    const mayBeMerchant = role === 'none' && !isStated && tool.type !== 'read';
    return mayBeMerchant && isMerchant(leaf, tool, pays) ? { ...reading, role: 'merchant' } : reading;
  });
}

export function textsWithRole(readings: readonly Reading[], wanted: Role): string[] {
  return readings.flatMap(({ role, text }) => (role === wanted ? text : []));
}

const EXTRA_COST = /^(?:shipping|delivery|tax|handling)_/;
/** A longer key is data, and no profile names it. */
const MAX_KEY_LENGTH = 100;

function statedRole(leaf: Leaf, key: string, stated: ReadonlyMap<string, Role>): Role | undefined {
  let found: Role | undefined;
  let path = '';
  for (const [index, written] of leaf.keys.entries()) {
    const step = written.slice(0, MAX_KEY_LENGTH);
    path = index === 0 ? step : `${path}.${step}`;
    const role = stated.get(path) ?? stated.get(step);
    if (index === leaf.keys.length - 1)
      return role ?? stated.get(key) ?? roleInside(found, key, leaf) ?? stated.get('*');
    found = role ?? found;
  }
  return stated.get('*');
}

/** An object holds details beside the value that its role is about, as an invitee has a status beside an address. */
function roleInside(role: Role | undefined, key: string, { value, containers }: Leaf): Role | undefined {
  switch (role) {
    case 'recipient': {
      if (
        String(value).includes('@') ||
        /(?:^|_)(?:id|to|phone|number|address|e?mail|handle|user_?name|login)$/.test(key)
      )
        return role;
      const { email, address, emailAddress, phone, id } = (containers.at(-1) ?? {}) as Record<string, unknown>;
      const isOnlyName = /name$/.test(key) && (email ?? address ?? emailAddress ?? phone ?? id) === undefined;
      return isOnlyName ? role : undefined;
    }
    case 'amount':
      if (/^currency/.test(key)) return 'currency';
      if (/^(?:quantity|qty|count)$/.test(key)) return 'quantity';
      return /value|amount|total|price|cost|cents/.test(key) ? role : undefined;
    case 'read':
    case 'write':
    case 'delete':
      return /path|file|name|media/.test(key) && !String(value).includes('://') ? role : undefined;
    default:
      return role;
  }
}
