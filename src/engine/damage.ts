import { type Damage, lastDamage } from '../store/damage.ts';
import { localDay } from '../store/ledger.ts';
import type { Runtime } from './runtime.ts';

/** `isToday`: what was spent earlier today went with it. */
export function damageTo({ home, now }: Runtime): (Damage & { readonly isToday: boolean }) | undefined {
  const damage = lastDamage(home);
  if (!damage) return undefined;
  const at = now();
  // A clock that was far ahead at the time must not make that day last for years.
  return { ...damage, isToday: localDay(at) <= localDay(damage.at) && damage.at - at < 2 * 86_400_000 };
}
