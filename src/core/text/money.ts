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

/** `cents` are hundredths in every currency, the yen included. */
export function formatCents(cents: number, currency = 'USD'): string {
  // Loading Intl takes longer than the rest of a hook, so the default currency does without it.
  if (currency !== 'USD') {
    const digits = cents % 100 === 0 ? 0 : 2;
    const options = { minimumFractionDigits: digits, maximumFractionDigits: digits };
    return toDollars(cents).toLocaleString('en-US', { style: 'currency', currency, ...options });
  }
  const [whole = '', fraction] = toDollars(cents).toFixed(2).split('.');
  const grouped = whole.replace(/\B(?=(\d{3})+$)/g, ',');
  return fraction === '00' ? `$${grouped}` : `$${grouped}.${fraction}`;
}

/** An amount that cannot be spent, such as a negative one, is shown as a bare number. */
export function formatMoney(amount: number, currency: string | undefined): string {
  return amount >= 0 ? formatCents(toCents(amount), currency) : String(amount);
}

/** How a sentence names a currency. */
export function currencyName(currency: string): string {
  return currency === 'USD' ? 'US dollars' : currency;
}
