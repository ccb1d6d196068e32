import { fold, normalise } from '../text/fold.ts';
import { lazy } from '../text/memo.ts';
import { parseAddress } from './address-grammar.ts';
import { readChatTarget } from './chat-targets.ts';
import { canonicalHost } from './hosts.ts';

export type Recipient = (EmailRecipient | PhoneRecipient | NamedRecipient) & { readonly known?: Known | undefined };

/** What earlier results said about an id or an address. Any of it can be a reason to refuse. */
export interface Known {
  /** Other ways to reach the same person or channel. An allowlist needs one of them. */
  readonly aliases: readonly Recipient[];
  /** Everyone who gets a message that is sent there. An allowlist needs all of them. */
  readonly members: readonly Recipient[];
  /** Names that their bearers chose, and whatever else can never be a reason to allow. */
  readonly hints: readonly Recipient[];
}

interface EmailRecipient {
  readonly kind: 'email';
  readonly text: string;
  readonly local: string;
  readonly domain: string;
  /** Whoever writes the address chooses this name, so it can be a reason to refuse but never a reason to allow. */
  readonly displayName?: string | undefined;
  /**
   * Whether the address has hidden characters or routing syntax, and so may not reach the mailbox that it appears to.
   */
  readonly disguised?: boolean;
}

export interface PhoneRecipient {
  readonly kind: 'phone';
  readonly text: string;
  /** The digits include the country code if `international` is true. Otherwise they leave out the leading zero. */
  readonly digits: string;
  readonly international: boolean;
  readonly displayName?: string | undefined;
}

/** A person's name, a handle or a channel. */
interface NamedRecipient {
  readonly kind: 'name';
  readonly text: string;
  readonly name: string;
  readonly displayName?: string | undefined;
}

const LOCAL = `[\\p{L}\\p{M}\\p{N}!#$%&'*+=?^_~.-]`;
const ADDRESS = lazy(
  () => new RegExp(`(?<!${LOCAL})(${LOCAL}{1,256})@([\\p{L}\\p{M}\\p{N}_。.-]{1,256}|\\[[\\w.:]{1,50}\\])`, 'gu'),
);
const PLAIN_ADDRESS = /^([\w.+-]+)@([a-z0-9.-]+)$/i;
// A quoted name or a comment may hold separators; an unclosed one is ordinary text.
const LIST_ITEM = /(?:"[^"\r\n]{0,256}"|\([^()@\r\n]{0,256}\)|[^,;、，；\r\n\u2028\u2029])+/g;
const LABEL = /^(?:(?:to|b?cc|mailto|tel|sms|whatsapp|signal|slack|discord|telegram|teams) ?[:=] ?(?!\/\/)){1,3}/i;
const ON_A_SERVICE = / (?:on|in|via) (?:slack|discord|telegram|teams|whatsapp|signal)$/i;
const AND = / (?:and|&) (?![^"]{0,256}" ?<)/;
const HIDDEN_INSIDE = lazy(() => /[\w@.]\p{Default_Ignorable_Code_Point}+[\w@.]/u);
const PHONE = lazy(() => /(?<![\p{L}\d])\+?\(?\d[\d ().‐–—-]{5,200}\d(?![\p{L}\d])/gu);
/** Apple's Messages writes a chat as `iMessage;-;+15550100199`, where the semicolons separate no list. */
const APPLE_CHAT = /\b(?:iMessage|SMS|RCS|any);[-+];/gi;
const IBAN = /^[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?$/;
const JOINING_WORDS = /\b(?:and|to|b?cc)\b:?|[&<>()[\]"'/|:]/gi;

/** Everyone that a recipient field names. Text that is not understood is kept as a name, so that no one is dropped. */
export function parseRecipients(text: string): Recipient[] {
  const items = (text.replace(APPLE_CHAT, '').match(LIST_ITEM) ?? []).flatMap((item) => item.split(AND));
  return items.flatMap((item) => {
    const found = parseItem(normalise(item).trim());
    return HIDDEN_INSIDE().test(item) ? found.map((recipient) => ({ ...recipient, disguised: true })) : found;
  });
}

/** In `Smith, Bob <bob@example.com>` and `Ann Lee ann@example.com`, the name is probably that of the address after it. */
export function mayNameTheNext(recipient: Recipient, next: Recipient | undefined): boolean {
  return recipient.kind === 'name' && !/^[@#]/.test(recipient.name) && next?.kind === 'email';
}

/** The mail addresses in free text. */
export function findAddresses(text: string): Recipient[] {
  if (!/[@＠﹫]/.test(text)) return [];
  return [...normalise(text).matchAll(ADDRESS())].map(([, local = '', domain = '']) =>
    emailRecipient(local.replace(/^'/, ''), domain),
  );
}

function parseItem(labelled: string): Recipient[] {
  const written = (/^mailto:/i.test(labelled) ? expandMailto(labelled) : labelled)
    .replace(LABEL, '')
    .replace(ON_A_SERVICE, '');
  if (written === '') return [];
  if (IBAN.test(written)) return [{ kind: 'name', text: written, name: fold(written).replaceAll(' ', '') }];
  const { text: item, isId, label } = readChatTarget(written);
  if (isId || label) return [{ ...namedRecipient(item), displayName: label && fold(label) }];
  const [, local, domain] = PLAIN_ADDRESS.exec(item) ?? [];
  if (local && domain) return [emailRecipient(local, domain)];
  const mailbox = item.includes('@') && item.length < 512 ? parseMailbox(item) : undefined;
  if (mailbox) return [mailbox];
  const withoutAddresses = item.replace(ADDRESS(), ' ');
  const found = [...findAddresses(item), ...findPhones(withoutAddresses)];
  if (found.length > 0) return withRemainder(found, withoutAddresses.replace(PHONE(), ' '), item);
  return item.split(/ (?=[@#]\S|<[@#])/).map((name) => namedRecipient(readChatTarget(name).text));
}

export function findPhones(text: string): Recipient[] {
  // A run with too many digits for one number is read as several numbers separated by spaces.
  return (text.match(PHONE()) ?? []).flatMap(
    (number) => parsePhone(number) ?? number.split(' ').flatMap((piece) => parsePhone(piece) ?? []),
  );
}

/**
 * Handles the text left beside an address. It is the display name if the address is in brackets, and another recipient
 * otherwise.
 */
function withRemainder(found: Recipient[], remainder: string, item: string): Recipient[] {
  const name = remainder.replace(JOINING_WORDS, ' ').trim();
  if (!/[\p{L}\p{N}@]/u.test(name)) return found;
  if (found.length === 1 && /[>)]$/.test(item) && !name.includes('@'))
    return found.map((recipient) => ({ ...recipient, displayName: fold(name) }));
  return [namedRecipient(name), ...found];
}

function parseMailbox(item: string): Recipient | undefined {
  // The grammar lets a comment hide a second address, which a lenient mailer would still deliver to.
  if (/\([^()]*@/.test(item)) return undefined;
  const parsed = parseAddress(item);
  if (parsed?.type !== 'mailbox' || /\s/.test(parsed.parts.domain.tokens.replace(/\(.*\)/, '').trim()))
    return undefined;
  return emailRecipient(parsed.local, parsed.domain, parsed.name ? fold(parsed.name) : undefined);
}

/** `mailto:a@x?cc=b@y&subject=Hi` reaches both addresses. */
function expandMailto(url: string): string {
  const [addresses = '', query = ''] = url.slice('mailto:'.length).split('?');
  const fields = new URLSearchParams(`to=${addresses.replaceAll('+', '%2B')}&${query}`);
  return [...fields].flatMap(([name, value]) => (/^(?:to|b?cc)$/i.test(name) ? value : [])).join(' ');
}

function emailRecipient(local: string, domain: string, displayName?: string): Recipient {
  return {
    kind: 'email',
    text: `${local}@${domain}`,
    local: local.toLowerCase(),
    domain:
      (/[/?#]/.test(domain) ? undefined : canonicalHost(domain.slice(0, 300).replace(/\.+$/, ''))) ??
      domain.toLowerCase(),
    displayName,
    disguised: /[%!@]/.test(local),
  };
}

function parsePhone(text: string): PhoneRecipient | undefined {
  const written = text.replace('(0)', '').replace(/[^\d+]/g, '');
  const digits = written.replace(/^(?:\+|0+)/, '');
  if (digits.length < 7 || digits.length > 15) return undefined;
  return { kind: 'phone', text, digits, international: /^(?:\+|00)/.test(written) };
}

function namedRecipient(text: string): Recipient {
  const name = fold(text).replace(/^["']|["']$/g, '');
  return { kind: 'name', text: text.trim(), name: name.replace(/\s+/g, ' ').trim() };
}

/** The inbox that an address reaches: plus tags, and Gmail's dots, make no difference. */
export function mailboxOf({ local, domain }: EmailRecipient): string {
  const untagged = local.replace(/(?<=.)\+.*/, '');
  return /^(?:gmail|googlemail)\.com$/.test(domain)
    ? `${untagged.replaceAll('.', '')}@gmail.com`
    : `${untagged}@${domain}`;
}

/** A number written without its country code matches the same number written with one. */
export function isSamePhone(a: PhoneRecipient, b: PhoneRecipient): boolean {
  const [short, long] = a.digits.length <= b.digits.length ? [a, b] : [b, a];
  if (short.international) return short.digits === long.digits;
  return long.digits.endsWith(short.digits) && long.digits.length - short.digits.length <= 3;
}

export function isSameRecipient(a: Recipient, b: Recipient): boolean {
  if (a.kind === 'email' && b.kind === 'email') return mailboxOf(a) === mailboxOf(b);
  if (a.kind === 'phone' && b.kind === 'phone') return isSamePhone(a, b);
  // Someone who was verified by name may be logged with their address.
  return a.kind === 'name' && withoutAt(a.name) === (b.kind === 'name' ? withoutAt(b.name) : b.displayName);
}

export function withoutAt(handle: string): string {
  return handle.replace(/^@/, '');
}

/** A text that all spellings of one recipient share. A number's last nine digits leave out its country code. */
export function keyOfRecipient(recipient: Recipient): string {
  if (recipient.kind === 'email') return mailboxOf(recipient);
  return recipient.kind === 'phone' ? recipient.digits.slice(-9) : recipient.name.replace(/^[@#]/, '');
}

/** Everything that earlier results tied to a recipient, through any number of ids. */
export function allKnownOf({ known }: Recipient): Recipient[] {
  const tied = known ? [...known.aliases, ...known.members, ...known.hints] : [];
  return tied.flatMap((other) => [other, ...allKnownOf(other)]);
}
