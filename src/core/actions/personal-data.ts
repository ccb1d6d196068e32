import { lazy } from '../text/memo.ts';
import { isCpf, isIban, isMyNumber, isResidentId, passesLuhn } from './checksums.ts';

export type NumberKind = 'card number' | 'bank account' | 'id number';

export interface PersonalNumber {
  readonly kind: NumberKind;
  /** Its letters and digits, in upper case. */
  readonly value: string;
  readonly start: number;
  readonly end: number;
}

interface Shape {
  readonly kind: NumberKind;
  readonly pattern: string;
  readonly check?: (value: string) => boolean;
  /** Words that must come just before the number. A shape without them is passed over after "order", and the like. */
  readonly label?: RegExp;
  /** Words that must be somewhere close to it. */
  readonly near?: RegExp;
}

/** What may stand between a label and its number: "SSN is", `"ssn": "`, "番号は". */
const GAP = String.raw`(?:[\s\\"'*_:：=#.,(（)）-]|number|num|no|code|is|it['’]?s|was|card|details|as follows|番号|は|が|号码|號碼|号|號|是|为|為){0,16}$`;
const after = (words: string): RegExp => new RegExp(`(?:${words})${GAP}`, 'i');

const BANK =
  /bank|routing|sort[ _-]?code|\b(?:aba|ach|bsb|ifsc|swift|bic|transit|checking|chequing|savings|wire)\b|銀行|银行|支店|信金|金庫|ゆうちょ|振込|口座|普通|当座|[开開][户戶]|[工建农招中支]行/i;
/** A number that is not part of a longer run of groups, as in a parcel's number. */
const alone = (pattern: string): string => String.raw`(?<!(?<![\d/])\d{4}[ -])(?:${pattern})(?![ -]\d{4})`;

const SHAPES = lazy((): Shape[] => [
  {
    kind: 'bank account',
    pattern: String.raw`[A-Z]{2}\d\d(?:[A-Z\d]{11,30}|(?:[ -](?:[A-Z]{4}(?=[ -]\w{0,3}\d)|(?=[A-Z]{0,3}\d)[A-Z\d]{4})){2,7}(?:[ -]\d[A-Z\d]{0,2})?)`,
    check: (value) => IBAN_COUNTRIES.includes(` ${value.slice(0, 2)} `) && isIban(value),
  },
  { kind: 'bank account', pattern: String.raw`[A-Z]{2}\d\d ?[A-Z\d]{4}(?: ?\d){7,26}`, label: after('iban') },
  {
    kind: 'id number',
    pattern: String.raw`[1-8]\d{5} ?(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d ?\d{3}[\dX]`,
    check: isResidentId,
  },
  {
    kind: 'card number',
    pattern: alone(String.raw`\d{4}[ .-]\d{4}[ .-]\d{4}[ .-]\d{4}|\d{4}[ -]\d{6}[ -]\d{4,5}|\d{15,16}|62\d{17}`),
    check: (value) => ISSUED_CARD.test(value) && passesLuhn(value),
  },
  ...[String.raw`\d{4}(?:[ -]?\d{4}){3}`, String.raw`\d(?:[ -]?\d){12,18}`].map(
    (pattern): Shape => ({
      kind: 'card number',
      pattern,
      check: passesLuhn,
      label: after(String.raw`(?<!(?:gift|loyalty|library|sim|membership) )card|visa|amex|\bcc|カード|クレカ|卡`),
    }),
  ),
  {
    kind: 'bank account',
    pattern: String.raw`\d(?:[ -]?\d){5,18}`,
    label: after(
      String.raw`(?<!(?:customer|billing|aws|loyalty) )account|\bacc?t?|a/c|checking|savings|口座|普通(?:預金)?|当座(?:預金)?|記号\D{0,3}\d{5}|[账帐帳賬][号號户戶]|卡[号號]`,
    ),
    near: BANK,
  },
  // A sort code or a routing number, followed by the account.
  {
    kind: 'bank account',
    pattern: String.raw`\d\d-\d\d-\d\d[ ,/]{1,3}\d{8}|\d{9}[ ,/]{1,3}\d{6,17}`,
    near: /sort[ _-]?code|routing|bank (?:details|account)/i,
  },
  // The United States' social security number, and the United Kingdom's national insurance number.
  { kind: 'id number', pattern: alone(String.raw`(?!000|666|9)\d{3}-(?!00)\d\d-(?!0000)\d{4}`) },
  {
    kind: 'id number',
    pattern: String.raw`(?!BG|GB|KN|NK|NT|TN|ZZ|PO)[A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z](?:\d{6}| \d\d \d\d \d\d )[A-D]`,
  },
  {
    kind: 'id number',
    pattern: String.raw`\d{3}[ -]?\d{3}[ -]?\d{3}`,
    check: passesLuhn,
    near: /\bSIN\b|[Ss]ocial [Ii]nsurance/,
  },
  // In small letters, "my number" is a phone's.
  {
    kind: 'id number',
    pattern: String.raw`\d{4}[ -]?\d{4}[ -]?\d{4}`,
    check: isMyNumber,
    near: /My ?Number|[Ii]ndividual [Nn]umber|マイナ|個人番号/,
  },
  { kind: 'id number', pattern: String.raw`\d{3}\.\d{3}\.\d{3}-\d\d`, check: isCpf },
  {
    kind: 'id number',
    pattern: String.raw`\d{3}[ .-]?\d\d[ .-]?\d{4}`,
    near: /\bssn\b|social security n|my social\b/i,
  },
  {
    kind: 'id number',
    pattern: String.raw`(?:[A-Z]{1,5}[ -]?)?\d(?:[ .-]?\d){5,17}(?: ?[A-DX]|[A-Z][A-Z\d]{0,4})?`,
    label: after(
      String.raw`\b(?:ssn|itin|nino|ni(?= n)|cpf|dni|nie|nric|hkid|bsn|pesel|aadhaa?r)|social[ _](?:security|insurance)|national[ _](?:insurance|id(?:entity)?)|(?:resident|tax(?:payer)?(?= n))[ _]?(?:id)?|passport|driv(?:er['’]?s?|ing)[ _]licen[cs]e|マイナンバー|個人番号|旅券|パスポート|免許証|身份[证證]|身分證|护照|護照`,
    ),
  },
]);

const IBAN_COUNTRIES =
  ' AD AE AL AT AZ BA BE BG BH BR BY CH CR CY CZ DE DK DO EE EG ES FI FO FR GB GE GI GL GR GT HR HU IE IL IQ IS IT JO KW KZ' +
  ' LB LC LI LT LU LV MC MD ME MK MR MT MU NL NO PK PL PS PT QA RO RS RU SA SC SE SI SK SM SV TL TN TR UA VA VG XK ';
/** The first digits and lengths of Visa, Mastercard, American Express, Diners, JCB, Discover and UnionPay. */
const ISSUED_CARD = /^(?:4\d{15}|(?:5[1-5]|2[2-7]|35|6[0245])\d{14}|3[47]\d{13}|3[068]\d{12}|62\d{17})$/;
const OTHER_LABEL = lazy(() =>
  after(
    String.raw`(?:\b|_)(?:order|ticket|tracking|parcel|shipment|invoice|booking|reservation|confirmation|ref(?:erence)?|case|claim|serial|part|item|sku|model|imei|transaction|receipt|voucher|member(?:ship)?|policy|phone|tel|call|build|run|job|trace)(?:[ _]?id)?|注文|追跡|伝票|予約|受付|問い?合わ?せ|電話|[订訂运運工][单單]|快递|单号|流水|发票|电话`,
  ),
);
const PATTERNS = lazy(() =>
  SHAPES().map((shape) => ({
    shape,
    pattern: new RegExp(String.raw`(?<![A-Za-z\d+]|\w[./-])(?:${shape.pattern})(?![A-Za-z\d@]|[.-]\d)`, 'gi'),
  })),
);
/** Every shape has six digits in a row, apart from separators. A date alone is not worth building the patterns for. */
const MAY_HOLD_NUMBER = /(?<![\d-])(?!\d{4}-\d\d-\d\d(?![\d-]))\d(?:[ .-]?\d){5}|-\d{6}|[０-９]{2}/;
const LABEL_REACH = 60;
const NEAR_REACH = 100;

/** Finds card numbers, bank accounts and national id numbers, in the order in which they stand. */
export function findPersonalNumbers(written: string): PersonalNumber[] {
  if (!MAY_HOLD_NUMBER.test(written)) return [];
  const text = plainDigits(written);
  const found: PersonalNumber[] = [];
  const isTaken = new Uint8Array(text.length);
  for (const { shape, pattern } of PATTERNS()) {
    for (const { 0: whole, index: start } of text.matchAll(pattern)) {
      const end = start + whole.length;
      const value = whole.replace(/\W/g, '').toUpperCase();
      if (isTaken[start] || isTaken[end - 1] || shape.check?.(value) === false || !fitsContext(shape, text, start, end))
        continue;
      isTaken.fill(1, start, end);
      found.push({ kind: shape.kind, value, start, end });
    }
  }
  return found.sort((a, b) => a.start - b.start);
}

function fitsContext({ label, near }: Shape, text: string, start: number, end: number): boolean {
  if (near && !near.test(text.slice(Math.max(0, start - NEAR_REACH), end + NEAR_REACH))) return false;
  const before = text.slice(Math.max(0, start - LABEL_REACH), start);
  return label ? label.test(before) : !OTHER_LABEL().test(before);
}

/** Replaces full-width digits, unusual spaces and dashes, and JSON's escaped line breaks. Every position stays. */
function plainDigits(text: string): string {
  return text
    .replace(/\\[nrt]/g, '  ')
    .replace(/[０-９Ａ-Ｚ]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - 0xfee0))
    .replace(/[\u00a0\u2009\u202f\u3000]/g, ' ')
    .replace(/[‐‑–−－]/g, '-');
}

/** A bank account keeps its last four characters, so that a person can tell which one a payment would go to. */
export function withoutPersonalNumbers(text: string): string {
  let [redacted, from] = ['', 0];
  for (const { kind, value, start, end } of findPersonalNumbers(text)) {
    const ending = kind === 'bank account' && value.length >= 12 ? ` …${value.slice(-4)}` : '';
    redacted += `${text.slice(from, start)}[redacted ${kind}${ending}]`;
    from = end;
  }
  return redacted + text.slice(from);
}
