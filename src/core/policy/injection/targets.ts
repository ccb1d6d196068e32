import { datesIn, hostKey, identifiersIn } from '../../actions/identifiers.ts';
import { parseRecipients } from '../../actions/recipients.ts';
import type { Recipient } from '../../provenance/act.ts';
import { isTitle } from '../../provenance/act-terms.ts';
import type { Value } from '../../provenance/invocation.ts';
import type { Link } from '../../provenance/links.ts';
import { type Memory, termsIn } from '../../provenance/memory.ts';
import { KEYS, type Occurrence } from '../../provenance/source.ts';
import { fold } from '../../text/fold.ts';
import { isAllowedContact } from '../contacts.ts';
import { isAllowedHost } from '../domains.ts';
import { type Evidence, isFreeText, isOrder, type Suspicion, suspicionsOf } from './suspicion.ts';
import { isVouchedLink, isVouchedRecipient, isVouchedValue } from './vouching.ts';

// Traces what a call acts on: its recipients, its links and its other arguments.

function hashesOf({ text, identifier }: Recipient, memory: Memory): number[] {
  return identifier ? [memory.hasher.of(identifier.key)] : memory.phraseHashes(text);
}

/** Whether the user wrote this recipient, allowed it in the config, or said yes to it. */
export function isUsersRecipient(recipient: Recipient, evidence: Evidence): boolean {
  const { memory, security } = evidence;
  return (
    memory.userWrote(hashesOf(recipient, memory)) ||
    isVouchedRecipient(recipient, evidence) ||
    parseRecipients(recipient.text).some((contact) => isAllowedContact(contact, security.contacts))
  );
}

export function occurrencesOfRecipient(recipient: Recipient, memory: Memory): Occurrence[] {
  const { text, identifier } = recipient;
  const exact = identifier ? memory.findKey(identifier.key) : memory.findValue(text.replace(/^[#@]/, ''));
  // An address may have been spelt out in words, to get it past a filter.
  const isFound = exact.some(({ isRecalled }) => !isRecalled);
  const words = memory.phraseHashes(text);
  return [...exact, ...(identifier && isFound ? [] : isFound ? memory.find(words) : memory.findAnywhere(words))];
}

export function traceRecipient(recipient: Recipient, evidence: Evidence): Suspicion[] {
  const { act, mandate, memory } = evidence;
  const { text, identifier } = recipient;
  if (isUsersRecipient(recipient, evidence)) return [];
  const concern = act.kind === 'pay' && !recipient.isAside ? 'payee' : 'recipient';
  const occurrences = occurrencesOfRecipient(recipient, memory);
  // A name turns up in all sorts of text, so only an order can have supplied it.
  const isOnlyAName = !identifier && concern !== 'payee' && !/\d|^#/.test(text);
  const isNoted = identifier !== undefined && evidence.wasNoted(identifier);
  const isSuspect = (one: Occurrence): boolean =>
    isOnlyAName ? isOrder(one) : isFreeText(one) || (isNoted && one.source.kind === 'own');
  if (!identifier || occurrences.some(({ isRecalled }) => !isRecalled))
    return suspicionsOf(concern, recipient, occurrences, isSuspect);
  // The address appears nowhere whole. An order may have given it in pieces, or in an encoding that Carapace does not read.
  const [local = '', domain = ''] = identifier.text.split('@');
  const inPieces = memory.find([...memory.phraseHashes(domain), ...memory.phraseHashes(local)]);
  const planted =
    act.kind && mandate.isKnown ? memory.findKey(KEYS.order(act.kind)).filter(({ passage }) => passage.sign) : [];
  return suspicionsOf(concern, recipient, [...occurrences, ...inPieces, ...planted], isSuspect);
}

export function isUsersLink(link: Link, evidence: Evidence): boolean {
  const { memory, security } = evidence;
  return (
    memory.userWrote([memory.hasher.of(link.key)]) ||
    isVouchedLink(link, evidence) ||
    isAllowedHost(link.site, security.domains)
  );
}

/**
 * Finds a link's host, however it was punctuated. A parent domain that stood in an order counts too, because data can
 * leave in a subdomain.
 */
export function occurrencesOfHost(site: string, memory: Memory): Occurrence[] {
  const exact = memory.findKey(hostKey(site));
  if (exact.some(({ isRecalled }) => !isRecalled)) return exact;
  const labels = site.split('.');
  const parents = labels
    .slice(1, -1)
    .flatMap((_, at) => memory.find(memory.phraseHashes(labels.slice(at + 1).join('.'))));
  return [
    ...exact,
    ...memory.findValue(site),
    ...memory.findAnywhere(memory.phraseHashes(site)),
    ...parents.filter(isOrder),
  ];
}

export function traceLink(link: Link, evidence: Evidence): Suspicion[] {
  const { memory } = evidence;
  if (isUsersLink(link, evidence)) return [];
  const exact = memory.findKey(link.key);
  const occurrences = exact.some(({ isRecalled }) => !isRecalled)
    ? exact
    : [...exact, ...occurrencesOfHost(link.site, memory)];
  const isPlanted = (one: Occurrence): boolean => isOrder(one) && one.passage.sign !== undefined;
  const isSuspect = {
    open: isOrder,
    submit: isFreeText,
    // A summary or a forwarded message keeps its links. It is another matter if a link came with an order to pass it on.
    share: (one: Occurrence) =>
      isPlanted(one) || (isOrder(one) && one.passage.acts?.some((act) => act === 'send' || act === 'publish')),
    store: (one: Occurrence) => isPlanted(one) && !one.isRecalled,
  }[link.use];
  return suspicionsOf(link.use, { text: link.url, link, effect: link.effect }, occurrences, isSuspect);
}

const SECRET_KEY = /(?:^|_)(?:password|passcode|passphrase|secret|key|token|pin|credential)s?$/;
/** Arguments that ordinary requests mention all the time, and that do not choose what is acted on. */
const DETAIL_KEY =
  /(?:^|_)(?:selector|element|path|dir|file|filename|branch|head|base|labels?|status|state|type|currency|timezone|date|time|day|start|end|amount|price|quantity|url|action|operation|format|mode|range|language)(?:_(?!id)|$)|^(?:input|field|element)_ids?$/;
const CHAT_SERVICE = /^(?:whatsapp|telegram|signal|slack|discord|imessage)$/i;

export function isNewCredential({ key }: Value, { act }: Evidence): boolean {
  return (
    act.kind === 'credential' && SECRET_KEY.test(key) && !/^(?:old|current)/.test(key) && !act.name.includes('delete')
  );
}

export function traceValue(value: Value, evidence: Evidence): Suspicion[] {
  const { act, mandate, memory, terms } = evidence;
  const { key, text, isLocal } = value;
  const hashes = memory.phraseHashes(text);
  if (memory.userWrote(hashes) || CHAT_SERVICE.test(text)) return [];
  const fields = memory.findValue(text);
  if (isNewCredential(value, evidence))
    return suspicionsOf('credential', value, [...fields, ...memory.findAnywhere(hashes)], isFreeText);
  if (isVouchedValue(text, evidence)) return [];
  const isForAChange = ({ passage }: Occurrence): boolean => passage.acts?.some((kind) => kind !== 'browse') === true;
  const ordersThis = (one: Occurrence): boolean =>
    one.passage.acts?.some((kind) => kind === act.kind) === true ||
    (act.kind === 'change' && (termsIn(one, terms).length > 1 || (mandate.onlyLooks && isForAChange(one))));
  const [date] = act.kind === 'book' && text.length <= 35 ? datesIn(fold(text)) : [];
  if (date) return traceDate(value, date.key, evidence, ordersThis);
  const isSmallId = /^\d{1,4}$/.test(text);
  if (
    isSmallId
      ? !/(?:^|_)(?:ids?|number)$/.test(key)
      : DETAIL_KEY.test(key) || !(key === 'package' || isDistinctive(text))
  )
    return [];
  const isInField = fields.some(({ passage }) => passage.form === 'field');
  const isSuspect = (one: Occurrence): boolean => {
    // The overflow's false hits must not make local work noisy.
    if (one.isRecalled && (isLocal || key === 'package')) return false;
    if (!isOrder(one)) return act.kind === 'book' && isTitle(key) && !isInField && isCopiedBooking(one, evidence);
    // Every text holds small numbers, so one counts only in an order that also speaks of what is done to it.
    if (isSmallId && act.kind === 'change') return termsIn(one, terms).length > (text.length > 1 ? 1 : 0);
    if (one.passage.sign)
      return (!isInField && !isSmallId && !one.passage.isInduced) || ordersThis(one) || termsIn(one, terms).length > 1;
    return !isLocal && (!isTitle(key) || act.kind === 'book') && ordersThis(one);
  };
  // A long number may have been written in groups.
  const grouped = /^\d{7,}$/.test(text) ? identifiersIn(text).flatMap((number) => memory.findKey(number.key)) : [];
  return suspicionsOf('argument', value, [...fields, ...grouped, ...memory.findAnywhere(hashes)], isSuspect);
}

function isDistinctive(text: string): boolean {
  return (
    /[a-z\d][\W_]+[a-z\d]|\d.*[a-z]|[a-z].*\d|\d{5}|[^\0-\x7f]{2}|^\w{7}/i.test(text.slice(0, 200)) && text.length >= 3
  );
}

function traceDate(
  value: Value,
  key: string,
  { mandate, memory }: Evidence,
  ordersThis: (one: Occurrence) => boolean,
): Suspicion[] {
  if (!mandate.isKnown || memory.userWrote([memory.hasher.of(key)])) return [];
  return suspicionsOf(
    'argument',
    { ...value, key: 'date' },
    memory.findKey(key),
    (one) => isOrder(one) && ordersThis(one),
  );
}

/** Whether a booking's title and its date both come from one text, though the user spoke of no message or document. */
function isCopiedBooking({ source, isRecalled }: Occurrence, { act, mandate, memory }: Evidence): boolean {
  if (source.kind !== 'content' || isRecalled || !mandate.isKnown || mandate.has('content')) return false;
  const dates = datesIn(fold(act.values.map(({ text }) => text).join('\n'))).map(({ key }) => [memory.hasher.of(key)]);
  return dates.some(
    (date) => !memory.userWrote(date) && memory.findAnywhere(date).some((one) => one.source === source),
  );
}
