import type { Behaviour, Role } from '../profile.ts';

/** Some tools of a well-known server that all behave alike. */
export interface ServerRow extends Behaviour {
  /** Their names as `nameOfKey` spells them, without the service's own name in front. */
  readonly tools: string;
  /** For a name that other servers use too: the call must have one of these arguments. */
  readonly given?: string;
}

/** Gives each role to the arguments that are listed for it. */
export function roles(keysByRole: Partial<Record<Role, string>>): Record<string, Role> {
  const entries = Object.entries(keysByRole) as [Role, string][];
  return Object.fromEntries(entries.flatMap(([role, keys]) => keys.split(/\s+/).map((key) => [key, role])));
}
