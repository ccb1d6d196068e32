/** Amounts are capped here. It is far above any limit, and low enough that a day's sum stays an exact integer. */
const MAX_CENTS = 1e12;

/** Rounds a fraction of a cent up, so that many tiny charges cannot add up to nothing. */
export function toCents(dollars: number): number {
  const cents = dollars * 100;
  // In floating point, 0.07 * 100 is slightly above 7, and it must not round up to 8.
  return Math.min(MAX_CENTS, Number.isInteger(cents) ? cents : Math.ceil(Number(cents.toPrecision(13))));
}

export function toDollars(cents: number): number {
  return cents / 100;
}

export function formatCents(cents: number): string {
  const [whole = '', fraction] = toDollars(cents).toFixed(2).split('.');
  const grouped = whole.replace(/\B(?=(\d{3})+$)/g, ',');
  return fraction === '00' ? `$${grouped}` : `$${grouped}.${fraction}`;
}

export function formatDollars(dollars: number): string {
  return formatCents(toCents(dollars));
}
