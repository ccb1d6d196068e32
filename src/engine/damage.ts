import { type Damage, lastDamage } from '../store/damage.ts';
import { localDay } from '../store/ledger.ts';
import type { Runtime } from './runtime.ts';

export function describeDamage({ cause, folder }: Damage): string {
  return `logs.db was damaged (${cause}), so it was moved to ${folder}, and a new log was begun.`;
}

/** `isToday`: what was spent earlier today went with it. */
export function damageTo({ home, now }: Runtime): (Damage & { readonly isToday: boolean }) | undefined {
  const damage = lastDamage(home);
  if (!damage) return undefined;
  const at = now();
  // A clock that was far ahead at the time must not make that day last for years.
  return { ...damage, isToday: localDay(at) <= localDay(damage.at) && damage.at - at < 2 * 86_400_000 };
}
