import { matchesOf } from '../text/matches.ts';
import { lazy } from '../text/memo.ts';
import { canonicalHost } from './hosts.ts';
import { mailboxOf } from './recipients.ts';

/** An address, account, phone number or link found in text. All spellings of the same one share a `key`. */
export interface Identifier {
  readonly kind: 'address' | 'account' | 'number' | 'link';
  readonly key: string;
  readonly start: number;
  readonly text: string;
  /** A link's host, without `www.`. A link's key leaves out the scheme and the query. */
  readonly host?: string;
}

// Each pattern is bounded and starts at a rare character or a word boundary, so a scan takes linear time.
const DOMAIN = /@([a-z\d_-]{1,63}(?:\.[a-z\d_-]{1,63}){1,8})/g;
const LOCAL_CHARACTER = /[\w.+%'-]/;
const LINK = lazy(
  () =>
    /(?:\bhttps?:\/\/(?:[^\s/@]{1,200}@)?([^\s/?#:<>"'`()[\]{}|\\,;\u3000-\u30ff]{1,253}|\[[\da-f:.]{2,45}\])|(?<![\w@./-])((?:[a-z\d_-]{1,63}\.){1,8}[a-z][a-z\d_-]{1,23}|\d{1,3}(?:\.\d{1,3}){3})(?![\w@(-]|\.\w))(?::\d{1,5})?(\/[^\s?#<>"'`()[\]{}|\\\u3000-\u9fff]{0,1000})?([?#][^\s<>"'`()[\]{}|\\\u3000-\u9fff]{0,2000})?/g,
);
const IBAN = /\b[a-z]{2}\d\d(?:[ -]?[a-z\d]{4}){2,7}(?:[ -]?[a-z\d]{1,3})?\b/g;
const NUMBER = /(?<![a-z\d])\d(?:[ .()-]{0,2}\d){6,33}(?![a-z\d])/g;
const DATE_OR_SUM = /^(?:\d{4}[-.]\d\d[-.]\d\d(?: \d\d)?|\d\d[-.]\d\d[-.]\d{4}|\d+\.\d+)$/;
const FILE_ENDING =
  /\.(?:txt|md|pdf|docx?|xlsx?|pptx?|csv|json|ya?ml|toml|lock|log|html?|css|[cm]?[jt]sx?|py|rb|go|rs|java|c|h|cpp|png|jpe?g|gif|svg|exe|tar|gz)$/;
/** Phone numbers are compared by this many final digits, so that they match with or without a country code. */
const DIGITS_COMPARED = 9;

/** Finds the identifiers in a text. The text must have been through `fold`. */
export function identifiersIn(text: string): Identifier[] {
  const found: Identifier[] = [];
  if (text.includes('@')) addAddresses(text, found);
  addLinks(text, found);
  if (/\d(?:[ .()-]{0,2}\d){3}/.test(text)) addNumbers(text, found);
  return found;
}

function addAddresses(source: string, found: Identifier[]): void {
  for (const { index, 1: domain = '' } of matchesOf(source, DOMAIN)) {
    let start = index;
    while (start > Math.max(0, index - 64) && LOCAL_CHARACTER.test(source.charAt(start - 1))) start--;
    const local = source.slice(start, index).replace(/^['.]+/, '');
    if (local === '') continue;
    const isPlain = !local.includes('+') && !domain.endsWith('mail.com');
    const key = `address:${isPlain ? `${local}@${domain}` : mailboxOf({ kind: 'email', text: '', local, domain })}`;
    const text = `${local}@${domain}`;
    // `user@host:path` is how git and scp name a remote location, so it is a link and not a mail address.
    const isRemote = /^:[\w~/]/.test(source.slice(index + domain.length + 1, index + domain.length + 3));
    found.push(
      isRemote
        ? { kind: 'link', key: `link:${siteOf(domain)}`, host: siteOf(domain), start, text }
        : { kind: 'address', key, start, text },
    );
  }
}

const LINK_HINT = /\.[a-z\d]|:\/\//g;

/** The link pattern is slow when it does not match, so it is run only on words that may hold a link. */
function linksIn(text: string): RegExpExecArray[] {
  const links: RegExpExecArray[] = [];
  const link = LINK();
  for (let from = 0; ; from = LINK_HINT.lastIndex) {
    LINK_HINT.lastIndex = from;
    if (!LINK_HINT.test(text)) return links;
    let start = LINK_HINT.lastIndex - 2;
    let end = start;
    while (start > from && text.charCodeAt(start - 1) > 32) start--;
    while (end < text.length && text.charCodeAt(end) > 32) end++;
    for (const match of matchesOf(text.slice(start, end), link)) {
      match.index += start;
      links.push(match);
    }
    LINK_HINT.lastIndex = end;
  }
}

function addLinks(text: string, found: Identifier[]): void {
  for (const { index, 0: whole, 1: afterScheme, 2: bare = '', 3: path = '' } of linksIn(text)) {
    if (afterScheme === undefined && path === '' && FILE_ENDING.test(bare)) continue;
    const written = (afterScheme ?? bare).replace(/[.!*_]+$/, '');
    const host = siteOf(/^[a-z][\w.-]*$/.test(written) ? written : (canonicalHost(written) ?? written));
    const key = `link:${host}${path.replace(/[/.,;:!*]{1,20}$/, '')}`;
    found.push({ kind: 'link', key, host, start: index, text: whole.replace(/[.,;:!*]{1,20}$/, '') });
  }
}

function addNumbers(text: string, found: Identifier[]): void {
  const accounts: [number, number][] = [];
  for (const { index, 0: written } of matchesOf(text, IBAN)) {
    const digits = written.replace(/\D/g, '');
    if (digits.length < 8) continue;
    accounts.push([index, index + written.length]);
    found.push({ kind: 'account', key: `account:${written.slice(0, 2)}${digits}`, start: index, text: written });
  }
  let next = 0;
  for (const { index, 0: written } of matchesOf(text, NUMBER)) {
    while ((accounts[next]?.[1] ?? Number.POSITIVE_INFINITY) <= index) next++;
    if ((accounts[next]?.[0] ?? Number.POSITIVE_INFINITY) <= index || DATE_OR_SUM.test(written)) continue;
    const key = `number:${written.replace(/\D/g, '').slice(-DIGITS_COMPARED)}`;
    found.push({ kind: 'number', key, start: index, text: written });
  }
}

export function siteOf(host: string): string {
  return host.replace(/^www\./, '');
}

/** The registrable domain of a host: `shop.example` for `mail.shop.example`, and `shop.co.uk` for `www.shop.co.uk`. */
export function domainOf(host: string): string {
  return host
    .split('.')
    .slice(/\.(?:com?|org|net|ac|gov?|ne|or|edu)\.[a-z]{2}$/.test(host) ? -3 : -2)
    .join('.');
}

const MAIL_PROVIDER =
  /^(?:gmail|googlemail|outlook|hotmail|live|yahoo|icloud|me|aol|proton\w*|gmx|web|mail|yandex|qq|163|126|naver)\./;

/** The domain of a mail address. Undefined for a public mail provider, where anyone can get an address. */
export function organisationOf(address: string): string | undefined {
  const domain = domainOf(address.slice(address.lastIndexOf('@') + 1));
  return MAIL_PROVIDER.test(domain) ? undefined : domain;
}

/** The key under which a host is remembered. */
export function hostKey(host: string): string {
  return `host:${siteOf(host)}`;
}

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const MONTH = `(${MONTHS.join('|')})[a-z]{0,6}`;
const DATE = lazy(
  () =>
    new RegExp(
      String.raw`\b\d{4}[-/](\d\d?)[-/](\d\d?)|(\d\d?)月 ?(\d\d?)[日号]|\b${MONTH}\.? (\d\d?)(?!\d)|\b(\d\d?)(?:st|nd|rd|th)? (?:of )?${MONTH}`,
      'g',
    ),
);

/** Finds the dates in folded text. A date's key holds its month and day, but not its year. */
export function datesIn(text: string): { key: string; start: number }[] {
  if (!/\d(?:[-/月]|(?<=[a-z.] \d)|(?:st|nd|rd|th)? [jfmasond])/.test(text)) return [];
  return matchesOf(text, DATE()).map((match) => {
    const month = match[1] ?? match[3] ?? MONTHS.indexOf(match[5] ?? match[8] ?? '') + 1;
    return { key: `date:${Number(month)}-${Number(match[2] ?? match[4] ?? match[6] ?? match[7])}`, start: match.index };
  });
}

/**
 * Whether a word with this length and this many digits is a code or reference, as opposed to an ordinary word, a year
 * or a small number.
 */
export function isCode(length: number, digits: number): boolean {
  return digits > 0 && length >= (digits === length ? 5 : 4);
}
