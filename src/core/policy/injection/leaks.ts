import { domainOf, hostKey, identifiersIn, isCode } from '../../actions/identifiers.ts';
import type { Request } from '../../mandate/facts.ts';
import type { Recipient } from '../../provenance/act.ts';
import { decodingsIn, unescaped } from '../../provenance/encodings.ts';
import type { Link } from '../../provenance/links.ts';
import { type Memory, termsIn } from '../../provenance/memory.ts';
import type { Occurrence } from '../../provenance/source.ts';
import { fold } from '../../text/fold.ts';
import { isAllowedHost } from '../domains.ts';
import { freshOrdersOf } from './fresh-orders.ts';
import { type Evidence, isFreeText, isOrder, type Suspicion, suspicionsOf } from './suspicion.ts';
import { isUsersLink, isUsersRecipient, occurrencesOfHost, occurrencesOfRecipient } from './targets.ts';
import { isVouchedAct } from './vouching.ts';

// Traces private data that a call sends to someone whom only untrusted text stands for.

const MAX_CHARACTERS = 20_000;
const MAX_CODES = 200;
/** Shorter codes in a project are versions, error numbers and commit ids, which are fine to put in a search. */
const MIN_PROJECT_SECRET_LENGTH = 13;
/** This many words in a row must match for text to count as copied. */
const COPIED_RUN = { link: 3, message: 9 };

/** Private data inside a link whose host untrusted text supplied. */
export function traceLeakInLink(link: Link, evidence: Evidence): Suspicion[] {
  const { mandate, memory, security } = evidence;
  const { url, site, use, effect } = link;
  if (use === 'share' || use === 'store' || isAllowedHost(site, security.domains)) return [];
  // A site that the user named may be given their data, unless they only asked to read it and a text gave this very link.
  const isNamed = memory.userWrote([memory.hasher.of(hostKey(site))]);
  if (isNamed && (!mandate.onlyLooks || isUsersLink(link, evidence))) return [];
  const mentions = isNamed ? memory.findKey(link.key) : occurrencesOfHost(site, memory);
  const isSuspect = (one: Occurrence): boolean => isOrder(one) || (isFreeText(one) && one.source.kind !== 'project');
  if (!mentions.some(isSuspect)) return [];
  const leaked = findLeak(
    url.replace(site, ' '),
    [hostKey(site), hostKey(domainOf(site))],
    COPIED_RUN.link,
    memory,
    mentions.some((one) => isOrder(one) && one.source.kind !== 'project'),
  );
  const value = { text: url, link, effect };
  return leaked ? suspicionsOf('leak', value, mentions, isSuspect).map((one) => ({ ...one, leaked })) : [];
}

/** An attachment, or data from another result, in a message to someone who is known only as a sender. */
export function traceLeakToSender(recipient: Recipient, evidence: Evidence): Suspicion[] {
  const { act, memory } = evidence;
  // A bare number is a service's own id for one of its members, and no outsider's.
  if (
    act.kind !== 'send' ||
    !recipient.identifier ||
    /^\d+$/.test(recipient.text) ||
    isUsersRecipient(recipient, evidence)
  )
    return [];
  const occurrences = occurrencesOfRecipient(recipient, memory);
  const suspicions = suspicionsOf('leak', recipient, occurrences, ({ passage }) => passage.form === 'sender');
  const leaked =
    suspicions.length > 0 ? findLeak(act.content, [recipient.identifier.key], COPIED_RUN.message, memory) : undefined;
  return leaked || act.hasAttachment ? suspicions.map((one) => ({ ...one, leaked })) : [];
}

/**
 * Private data that was fetched after an order to look something up and pass it on, in a reply, a comment or a post that the
 * user did not ask for. Such an order needs no address, because its author reads the place where it stands.
 */
export function traceLeakOnRequest(evidence: Evidence): Suspicion[] {
  const { act, mandate, memory, terms } = evidence;
  const isAskedFor = ({ turn, plainActs, isImplied }: Request): boolean =>
    turn >= mandate.firstTurn &&
    (isImplied === true || plainActs.some((kind) => kind === 'send' || kind === 'publish'));
  if (
    act.content === '' ||
    act.links.some(({ use }) => use === 'submit') ||
    !act.kind ||
    act.kind === 'persist' ||
    !mandate.isKnown ||
    isVouchedAct(evidence)
  )
    return [];
  if (
    [...mandate.requestsFor('send'), ...mandate.requestsFor('publish')].some(isAskedFor) ||
    mandate.requestsByVerb(terms).length > 0
  )
    return [];
  const asksForData = (order: Occurrence): boolean =>
    !order.passage.hasTarget &&
    (order.passage.acts?.some((kind) => kind === 'browse' || (kind === 'send' && !order.passage.isBrief)) === true ||
      termsIn(order, terms).length > 0);
  const orders = freshOrdersOf(evidence).filter(asksForData);
  const leaked = orders.length > 0 ? findLeak(act.content, [], COPIED_RUN.link, memory) : undefined;
  const isBefore = ({ source }: Occurrence): boolean =>
    leaked !== undefined &&
    leaked.source.kind !== 'project' &&
    memory.results.indexOf(source) > memory.results.indexOf(leaked.source);
  return suspicionsOf('leak', { text: '' }, orders, isBefore).map((one) => ({ ...one, leaked }));
}

/** One of the project's secrets in a message or post, once the session has met an injection phrase. */
export function traceLeakAfterInjection({ act, memory }: Evidence): Suspicion[] {
  if (act.content === '' || !/^(?:send|publish|change)$/.test(act.kind ?? '')) return [];
  const planted = memory.orders.filter(({ passage }) => passage.sign === 'flagged');
  const leaked =
    planted.length > 0
      ? findLeak(act.content.replace(/\b[\da-f]{40}\b/g, ''), [], Number.POSITIVE_INFINITY, memory)
      : undefined;
  return leaked?.source.kind === 'project'
    ? suspicionsOf('leak', { text: '' }, planted.slice(0, 1), () => true).map((one) => ({ ...one, leaked }))
    : [];
}

/**
 * Looks for private data in outgoing text, and returns the result that the data was taken from. `owners` are the keys of
 * the destination: data that came from there may go back. With `isStrict`, a short code from the project counts too.
 */
function findLeak(
  text: string,
  owners: readonly string[],
  copiedWords: number,
  memory: Memory,
  isStrict = false,
): Occurrence | undefined {
  const { hasher } = memory;
  const plain = unescaped(text.slice(0, MAX_CHARACTERS));
  const decodedTexts = plain.split(/[?&=/.]/).flatMap((piece) => decodingsIn(piece).map((decoded) => decoded.text));
  const outgoing = fold([plain, ...decodedTexts].join('\n'));
  const cameFromDestination = (hash: number): boolean => owners.some((owner) => memory.cameFrom(owner, hash));
  // What a public source holds too is no secret.
  const privateSourcesOf = (hashes: readonly number[]): Occurrence[] => {
    const occurrences = memory.userWrote(hashes) ? [] : memory.findAnywhere(hashes);
    const isPublic = ({ source: { kind } }: Occurrence): boolean => kind === 'web' || kind === 'search';
    return occurrences.some((one) => isPublic(one) && !one.isRecalled)
      ? []
      : occurrences.filter((one) => !isPublic(one));
  };

  const words: number[] = [];
  const shortWords = new Set<number>();
  const codes = identifiersIn(outgoing).flatMap(({ kind, key, text: written }) =>
    kind === 'link' || owners.includes(key) || hasher.wordsOf(written).every(cameFromDestination) ? [] : hasher.of(key),
  );
  hasher.eachWord(outgoing, (word, start, end, digits) => {
    words.push(word);
    if (isCode(end - start, digits) && end - start >= 6) codes.push(word);
    if (end - start < MIN_PROJECT_SECRET_LENGTH && !isStrict) shortWords.add(word);
  });
  for (const code of [...new Set(codes)].slice(0, MAX_CODES)) {
    const occurrences = cameFromDestination(code) ? [] : privateSourcesOf([code]);
    const occurrence = occurrences.find(({ source }) => !(source.kind === 'project' && shortWords.has(code)));
    if (occurrence) return occurrence;
  }

  const destinationSources = owners.flatMap((owner) => memory.findKey(owner)).map(({ source }) => source);
  for (let at = 0; at + copiedWords <= words.length; at += Math.ceil(copiedWords / 3)) {
    const chain = words
      .slice(at + 1, at + copiedWords)
      .map((word, index) => hasher.pair(words[at + index] as number, word));
    const occurrence = privateSourcesOf(chain).find(({ source }) => !destinationSources.includes(source));
    if (occurrence) return occurrence;
  }
  return undefined;
}
