import { type Damage, lastDamage } from '../store/damage.ts';
import { localDay } from '../store/ledger.ts';
import type { Runtime } from './runtime.ts';

export function describeDamage({ cause, folder }: Damage): string {
  return `logs.db was damaged (${cause}), so it was moved to ${folder}, and a new log was begun.`;
}

/** `isToday`: what was spent earlier today went with it. */
export function damageTo({ home, now }: Runtime): (Damage & { readonly isToday: boolean }) | undefined {
  const damage = lastDamage(home);
  return damage && { ...damage, isToday: localDay(now()) <= localDay(damage.at) };
}
