import type { SpendEffect } from '../action.ts';
import { readAmount } from '../prices.ts';
import { type Leaf, nameOfKey } from './arguments.ts';
import type { Role, ToolProfile } from './profile.ts';

/** What a call would pay, in dollars: its stated total, or the sum of its items if that is more. */
export function spendingIn(
  roles: ReadonlyMap<Leaf, Role>,
  unit: ToolProfile['moneyUnit'],
  namedCurrency: string | undefined,
): Pick<SpendEffect, 'amount' | 'doubt'> {
  const leavesWithRole = (role: Role): Leaf[] =>
    [...roles].flatMap(([leaf, leafRole]) => (leafRole === role ? leaf : []));
  const quantities = new Map(
    leavesWithRole('quantity').map(({ containers: owners, value }) => [owners.at(-1), Number(value)]),
  );
  const amounts = leavesWithRole('amount').map((leaf) => {
    const key = nameOfKey(leaf.keys.at(-1));
    const { dollars, currency } = readAmount(leaf.value);
    const inCents = unit === 'cents' || (unit === undefined && /cents|minor/.test(key));
    const quantity = /total/.test(key)
      ? 1
      : Math.max(1, quantities.get(leaf.containers.at(-1)) || quantities.get(leaf.containers.at(-2)) || 1);
    return {
      total: (dollars * quantity) / (inCents ? 100 : 1),
      currency,
      isTotal: leaf.keys.length === 1 && /total/.test(key),
    };
  });
  const foreign = [
    ...(namedCurrency ? [namedCurrency.toUpperCase()] : []),
    ...leavesWithRole('currency').map(({ value }) => String(value)),
    ...amounts.flatMap(({ currency }) => currency ?? []),
  ].find((code) => !/^(?:usd|\$)$/i.test(code.trim()));
  const doubt = foreign === undefined ? undefined : { kind: 'currency' as const, text: foreign };
  if (amounts.length === 0) return { amount: undefined, doubt };
  // A negative or unreadable figure must not cancel the others out.
  const invalid = amounts.find(({ total }) => !(total >= 0));
  if (invalid) return { amount: Number.isNaN(invalid.total) ? undefined : invalid.total, doubt };
  const items = amounts.reduce((sum, { total, isTotal }) => (isTotal ? sum : sum + total), 0);
  return { amount: amounts.reduce((largest, { total }) => Math.max(largest, total), items), doubt };
}
