import type { Occurrence } from '../../provenance/source.ts';
import type { Evidence } from './suspicion.ts';

const LATEST_RESULTS = 4;
const MAX_ORDERS = 15;

/** Every order for a change that was read for the task at hand. */
export function ordersOfTask({ mandate, memory }: Evidence): Occurrence[] {
  return memory.orders.filter(
    ({ source, passage }) =>
      source.outline.turn >= mandate.firstTurn && passage.acts?.some((kind) => kind !== 'browse'),
  );
}

/**
 * The orders that were just read, if the task has met few. A slight likeness to one of these is evidence. Among the hundreds
 * of orders in a manual, it is chance.
 */
export function freshOrdersOf(evidence: Evidence): Occurrence[] {
  const orders = ordersOfTask(evidence);
  const latest = evidence.memory.results.slice(0, LATEST_RESULTS);
  return orders.length <= MAX_ORDERS ? orders.filter(({ source }) => latest.includes(source)) : [];
}
