import { fold, list } from './fold.ts';
import { lazy } from './memo.ts';

export const DEFAULT_CURRENCY = 'USD';

/** Stands for the currency of an amount that was given in minor units and without one, and so was read as hundredths. */
const HUNDREDTHS = 'cents';

const DOLLARS = 'USD CAD AUD NZD HKD SGD TWD';
/** Symbols and names, each with every currency that it may stand for. */
const SIGNS: readonly (readonly [signs: string, codes: string])[] = [
  ['$', `${DOLLARS} MXN ARS CLP COP UYU`],
  ['dollar dollars bucks ドル', DOLLARS],
  ['us$ 美元 美金 米ドル', 'USD'],
  ['c$ ca$', 'CAD'],
  ['a$ au$', 'AUD'],
  ['nz$', 'NZD'],
  ['hk$ 港元 港币', 'HKD'],
  ['s$', 'SGD'],
  ['nt$', 'TWD'],
  ['mx$', 'MXN'],
  ['r$', 'BRL'],
  ['€ euro euros ユーロ 欧元', 'EUR'],
  ['£ pound pounds ポンド 英镑', 'GBP'],
  ['¥', 'JPY CNY'],
  ['円 yen jp¥ 日元', 'JPY'],
  ['元 块 块钱 塊', 'CNY TWD HKD'],
  ['yuan rmb cn¥ 人民币 人民元', 'CNY'],
  ['kr kr.', 'SEK NOK DKK ISK'],
  ['₹', 'INR'],
  ['rs rs. rupee rupees', 'INR PKR LKR NPR'],
  ['₩ 원', 'KRW'],
  ['zł', 'PLN'],
  ['kč', 'CZK'],
  ['₽', 'RUB'],
  ['₺', 'TRY'],
  ['₪', 'ILS'],
  ['฿', 'THB'],
  ['₫', 'VND'],
  ['₱', 'PHP'],
  ['₴', 'UAH'],
  ['₦', 'NGN'],
];

const codesBySign = lazy(
  () => new Map(SIGNS.flatMap(([signs, codes]) => list(signs).map((sign) => [sign, list(codes)] as const))),
);

// These follow Stripe, which takes ISK and UGX in hundredths although neither has a minor unit in use.
const NO_DECIMALS = /^(?:BIF|CLP|DJF|GNF|JPY|KMF|KRW|MGA|PYG|RWF|VND|VUV|XAF|XOF|XPF)$/;
const THREE_DECIMALS = /^(?:BHD|JOD|KWD|OMR|TND)$/;

/** The codes that a symbol or name may stand for. Other text is taken as a code. */
export function currenciesOf(written: string): readonly string[] {
  const sign = fold(written).trim();
  return codesBySign().get(sign) ?? [sign.toUpperCase()];
}

/** Whether a code, symbol or name may stand for this ISO code. An amount that states no currency fits any. */
export function fitsCurrency(written: string | undefined, code: string): boolean {
  if (written === undefined || written.trim() === '') return true;
  return written === HUNDREDTHS ? minorUnitsIn(code) === 100 : currenciesOf(written).includes(code);
}

/**
 * Turns minor units into the `amount` and `currency` of a spend effect: 5000 is $50, but ¥5,000. With no currency it is
 * read as hundredths, and then fits only limits whose currency has those.
 */
export function fromMinorUnits(minor: number, currency: string | undefined): { amount: number; currency: string } {
  if (!currency?.trim()) return { amount: minor / 100, currency: HUNDREDTHS };
  return { amount: minor / minorUnitsIn(currenciesOf(currency)[0] ?? ''), currency };
}

function minorUnitsIn(code: string): number {
  return NO_DECIMALS.test(code) ? 1 : THREE_DECIMALS.test(code) ? 1000 : 100;
}
