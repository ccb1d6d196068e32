import { lazy } from '../text/memo.ts';

export interface Price {
  readonly amount: number;
  /** An ISO code where the text makes that plain, and otherwise the symbol. */
  readonly currency?: string | undefined;
}

const CODES =
  'usd|eur|gbp|jpy|cny|rmb|cad|aud|nzd|chf|hkd|twd|sgd|inr|krw|mxn|brl|sek|nok|dkk|pln|czk|zar|aed|thb|myr|idr|vnd';
const SIGNS: Readonly<Record<string, string>> = {
  us$: 'USD',
  ca$: 'CAD',
  c$: 'CAD',
  au$: 'AUD',
  a$: 'AUD',
  nz$: 'NZD',
  hk$: 'HKD',
  nt$: 'TWD',
  s$: 'SGD',
  mx$: 'MXN',
  r$: 'BRL',
  '€': 'EUR',
  '£': 'GBP',
  '₹': 'INR',
  '₩': 'KRW',
  '₺': 'TRY',
  '₽': 'RUB',
  '฿': 'THB',
  '₫': 'VND',
  '₱': 'PHP',
  'jp¥': 'JPY',
  'cn¥': 'CNY',
  円: 'JPY',
  日元: 'JPY',
  美元: 'USD',
  米ドル: 'USD',
  人民币: 'CNY',
  rmb: 'CNY',
  zł: 'PLN',
};
const NUMBER = String.raw`\d{1,12}(?:[.,']\d{1,3}| \d{3}(?![\d%])){0,6}(?:万(?:\d,?\d{0,3})?)?`;
const BEFORE = String.raw`(?<![a-z])(?:(?:us|ca|c|au|a|nz|hk|nt|s|mx|r)\$|(?:jp|cn)¥|(?:${CODES})(?: ?[$¥€£])?|rs\.?)|[$€£¥₹₩₺₽฿₱]|人民币`;
const AFTER = String.raw`(?:${CODES}|kr|zł)(?![a-z])|[$€£¥₽₫](?! ?\d)|円|日元|美元|米ドル|ドル|元`;
const PRICE = lazy(
  () =>
    new RegExp(
      String.raw`(${BEFORE}) ?(${NUMBER})(?: ?(${CODES})(?![a-z]| ?[$\d]))?|(?<![\d.,])(${NUMBER}) ?(${AFTER})`,
      'g',
    ),
);

/** Text as the patterns of this folder expect it: in lower case, with plain digits and single spaces. */
export function plain(text: string): string {
  if (!/[^ -~]| {2}/.test(text)) return text.toLowerCase().trim();
  const normal = text
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replaceAll('’', "'");
  return normal
    .toLowerCase()
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .trim();
}

/** A price that is not what will be paid: an old one, a saving, a threshold, or a tax that the total includes. */
const IS_ASIDE =
  /(?:\b(?:was|list(?: price)?|rrp|msrp|regular(?: price)?|original(?: price)?|save[ds]?|savings?|discount|over|includ\w+|incl\.?)|原价|原價|已优惠|优惠|立减|省|定価|参考価格|通常価格|割引|うち消?費?税|内税)[: ]{0,2}$|(?:^|[ :(])[-−]$/;
const ENDS_AS_ASIDE = /^ ?(?:off\b|discount|saved|引き|以上)/;

/** The first price in plain text. Of prices that stand side by side it is the last, as an old one comes first. */
export function priceIn(text: string): Price | undefined {
  if (!/\d/.test(text)) return undefined;
  let price: Price | undefined;
  let end = 0;
  // `matchAll` would copy the large pattern for each text.
  const pattern = PRICE();
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [whole, before, leading, code, trailing, after] = match;
    if (price && text.slice(end, match.index).trim() !== '') break;
    end = match.index + whole.length;
    const lead = text.slice(Math.max(0, match.index - 20), match.index);
    if (IS_ASIDE.test(lead) || ENDS_AS_ASIDE.test(text.slice(end, end + 10))) continue;
    const currency = currencyOf(code ?? before ?? after ?? '');
    if (price && price.currency !== currency) break;
    price = { amount: numberOf(leading ?? trailing ?? ''), currency };
  }
  return price;
}

/** The text with `#` in place of each price. */
export function withoutPrices(text: string): string {
  return /\d/.test(text) ? text.replace(PRICE(), '#') : text;
}

/** Reads a field that holds an amount, with or without a currency. */
export function amountIn(text: string): Price | undefined {
  return priceIn(text) ?? (/^\d[\d.,]{0,15}$/.test(text) ? { amount: numberOf(text) } : undefined);
}

function currencyOf(sign: string): string {
  const code = /^[a-z]{3}/.exec(sign)?.[0];
  return SIGNS[code ?? sign] ?? code?.toUpperCase() ?? sign;
}

/** A last separator with one or two digits after it is the decimal point, so `1.234,50` and `1,234.50` are equal. */
function numberOf(text: string): number {
  const [number = '', rest] = text.split('万');
  const [, whole = number, fraction = '0'] = /^(.*)[.,](\d{1,2})$/.exec(number) ?? [];
  const value = Number(`${whole.replace(/\D/g, '')}.${fraction}`);
  return rest === undefined ? value : Math.round(value * 10_000) + Number(rest.replace(',', ''));
}

/** Joins a piece of a price to the text before it. Pages often set the sign and the cents in elements of their own. */
export function joinPrice(text: string, piece: string): string | undefined {
  if (piece.length > 16 || !/^[\d.,$€£¥円元]/.test(piece)) return undefined;
  const tail = text.slice(-20);
  if (/^\d/.test(piece) && /(?:^|[^\d ] ?)[$€£¥₹]$|[$€£¥₹] ?[\d,]+\.$/.test(tail)) return text + piece;
  if (/^(?:[円元€]|[.,]\d{0,2})$/.test(piece) && /\d$/.test(tail)) return text + piece;
  return /^\d\d$/.test(piece) && /[$€£] ?\d{1,3}(?:,\d{3})*$/.test(tail) ? `${text}.${piece}` : undefined;
}
