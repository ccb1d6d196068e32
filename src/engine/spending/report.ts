import { formatCents, toDollars } from '../../core/text/money.ts';
import { Refusal } from '../../core/text/refusal.ts';
import { recordAdmin } from '../admin-log.ts';
import type { Runtime } from '../runtime.ts';
import { remainingToday } from '../status.ts';
import { spendingDay } from './day.ts';

export interface SpendingReport {
  readonly day: string;
  readonly currency: string;
  readonly limit: number;
  readonly used: number;
  readonly remaining: number;
  readonly charges: readonly { id: number; amount: number; state: string; target: string; description: string }[];
}

export function currencyOf({ config }: Runtime): string {
  return config().config.security.spendingLimits.currency;
}

/** Reports today's spending. With `maxCharges`, only the latest charges are listed. */
export function spendingToday({ store, config, now }: Runtime, maxCharges?: number): SpendingReport {
  const { day, spentCents: spent } = spendingDay(store, now());
  const { daily: limit, currency } = config().config.security.spendingLimits;
  const charges = store.ledger.chargesOn(day, maxCharges).map(({ id, cents, state }) => {
    const event = store.audit.get(id);
    return { id, amount: toDollars(cents), state, target: event?.target ?? '', description: event?.description ?? '' };
  });
  return { day, currency, limit, used: toDollars(spent), remaining: remainingToday(limit, spent), charges };
}

/** Frees money that was reserved for an action that never reported back. Returns the amount. */
export function releaseReservation(runtime: Runtime, id: number): number {
  const { db, ledger } = runtime.store;
  const release = (): number => {
    const charge = ledger.get(id);
    if (!charge) throw new Refusal(`There is no charge ${id}. \`carapace spending\` lists today's.`);
    if (charge.state !== 'reserved')
      throw new Refusal(`Charge ${id} is already ${charge.state}. Only a reservation can be released.`);
    ledger.release(id);
    recordAdmin(runtime, 'spending_release', String(id), `Released ${formatCents(charge.cents, currencyOf(runtime))}.`);
    return toDollars(charge.cents);
  };
  return db.write(release, { durable: true });
}
