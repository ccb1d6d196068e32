import { localDay } from '../../store/ledger.ts';
import type { Store } from '../../store/store.ts';

/**
 * Returns the day that a charge made now belongs to, and the spending that counts against its limit. Setting the clock
 * back, or travelling west, does not reopen an earlier day's budget: the ledger stays on the later day until the clock
 * next passes midnight.
 */
export function spendingDay({ ledger, audit }: Store, at: number): { day: string; spentCents: number } {
  const today = localDay(at);
  const spentCents = ledger.totalOn(today);
  const last = ledger.last();
  if (!last || last.day <= today) return { day: today, spentCents };
  const setBackAt = audit.firstTimeBefore(new Date(`${last.day}T00:00`).getTime(), last.id) ?? at;
  return localDay(setBackAt) < today
    ? { day: today, spentCents }
    : { day: last.day, spentCents: spentCents + ledger.totalOn(last.day) };
}
