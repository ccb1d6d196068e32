import { type Damage, lastDamage } from '../store/damage.ts';
import { localDay } from '../store/ledger.ts';
import type { Runtime } from './runtime.ts';

/** Returns the last damage to the database, if any. `isToday` means that today's spending record was lost with it. */
export function databaseDamage({ home, now }: Runtime): (Damage & { readonly isToday: boolean }) | undefined {
  const damage = lastDamage(home);
  if (!damage) return undefined;
  const at = now();
  // If the clock was far ahead when the damage was noted, `isToday` must not stay true until that date.
  return { ...damage, isToday: localDay(at) <= localDay(damage.at) && damage.at - at < 2 * 86_400_000 };
}
