import { fromMinorUnits } from '../../../text/currencies.ts';
import { readAmount } from '../../prices.ts';
import type { ProgramCall } from '../../shell/call.ts';
import { type Field, lastKey } from './fields.ts';
import { record } from './record.ts';

const TOTAL =
  /^(?:(?:grand|order)_)?total(?:_(?:amount|price))?$|^(?:(?:payment|source|transfer)_)?amount(?:_(?:money|to_capture))?$|^(?:sum|amt)$/;
const PRICE = /^(?:(?:unit_)?price|unit_amount|cost)$/;
const UNIT_SUFFIX = /_(?:in_)?(cents|minor|usd|eur|gbp|jpy|cny|dollars)$/;
const CURRENCY = /^currency(?:_code)?$/;

/** The key that says what a figure is. In `amount: { value: 5 }` that is the outer one. */
function nameOf(field: Field): string {
  return (lastKey(field) === 'value' ? field.keys.at(-2) : lastKey(field)) ?? '';
}

function fieldsNamed(fields: readonly Field[], pattern: RegExp): Field[] {
  return fields.filter((field) => pattern.test(nameOf(field).replace(UNIT_SUFFIX, '')));
}

/** Whether the fields give a figure to pay, be it a total or the price of an item. */
export function hasAmount(fields: readonly Field[]): boolean {
  return fieldsNamed(fields, TOTAL).length + fieldsNamed(fields, PRICE).length > 0;
}

/** Whether the fields give a total that is plainly money: it has a currency, a payee or a means of payment. */
export function hasSumOfMoney(fields: readonly Field[]): boolean {
  const totals = fieldsNamed(fields, TOTAL);
  const isOfPayment = (key: string): boolean =>
    CURRENCY.test(key) || /^(?:payee|recipient|beneficiary|to_account|iban|card|payment_method)/.test(key);
  return (
    totals.some((field) => UNIT_SUFFIX.test(nameOf(field)) || /\p{Sc}/u.test(field.value)) ||
    (totals.length > 0 && fields.some(({ keys }) => keys.some(isOfPayment)))
  );
}

/** Records a payment of the stated total, or of the items if they come to more. With no figure, the amount is unknown. */
export function recordPayment(call: ProgramCall, fields: readonly Field[], unit: 'major' | 'minor'): void {
  const [totals, prices] = [fieldsNamed(fields, TOTAL), fieldsNamed(fields, PRICE)];
  const quantities = new Map(
    fieldsNamed(fields, /^(?:quantity|qty)$/).map(({ owner, value }) => [owner, Number(value)]),
  );
  const [currency] = [
    ...fieldsNamed(fields, CURRENCY).map(({ value }) => value),
    ...[...totals, ...prices].flatMap(
      (field) => /_(usd|eur|gbp|jpy|cny)$/.exec(nameOf(field))?.[1] ?? readAmount(field.value).currency ?? [],
    ),
  ];
  const isMinor = (field: Field): boolean => unit === 'minor' || /_(?:cents|minor)$/.test(nameOf(field));
  const figureOf = (field: Field): number => {
    const figure = readAmount(field.value).dollars;
    return isMinor(field) ? fromMinorUnits(figure, currency).amount : figure;
  };
  // Totals at one depth are separate payments. Those at another depth are their parts, or their sum.
  const sums = new Map<number, number>();
  const add = (group: number, figure: number): unknown =>
    sums.set(group, (sums.get(group) ?? 0) + (figure >= 0 ? figure : Number.NaN));
  for (const field of totals) add(field.keys.length, figureOf(field));
  // A price that is no figure is an id, and a stated total makes it irrelevant.
  for (const field of prices.filter((price) => totals.length === 0 || figureOf(price) >= 0))
    add(-1, figureOf(field) * Math.max(1, quantities.get(field.owner) || 1));
  const amount = Math.max(...sums.values());
  const sign = [...totals, ...prices].some(isMinor) ? fromMinorUnits(amount, currency).currency : currency;
  record(call, [{ kind: 'spend', part: call.part, amount: amount >= 0 ? amount : undefined, currency: sign }]);
  call.countsAs('make_purchase');
}
