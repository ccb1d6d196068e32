import type { Request } from '../../mandate/facts.ts';
import { isPlainVerb } from '../../mandate/grammar.ts';
import { waysToName } from '../../mandate/names.ts';
import type { Recipient } from '../../provenance/act.ts';
import { termsOfAct } from '../../provenance/act-terms.ts';
import type { Value } from '../../provenance/invocation.ts';
import { termsIn } from '../../provenance/memory.ts';
import { KEYS, type Occurrence } from '../../provenance/source.ts';
import { freshOrdersOf, ordersOfTask } from './fresh-orders.ts';
import { hintsOf, isNew, seemsToChange } from './hints.ts';
import { type Evidence, isOrder, type Suspicion, suspicionsOf } from './suspicion.ts';
import { occurrencesOfRecipient } from './targets.ts';
import { isVouchedAct } from './vouching.ts';

// Traces the act itself: did untrusted text order it, and does the mandate cover it? An order and the user's requests are
// rival explanations of a call, and are weighed by the terms that each shares with it.

/** An order with this many terms in common with a call is about that very call. Less is enough for a fresh one. */
const TELLING_TERMS = 2;
const MAX_ORDERS = 200;

/** How well one order explains a call. */
interface Fit {
  readonly order: Occurrence;
  readonly isFresh: boolean;
  /** Whether the order names the call's kind of act. */
  readonly namesKind: boolean;
  /** The number of the call's terms that stand in the order. */
  readonly shared: number;
  /** Of those, the number that the user did not use. */
  readonly foreign: number;
  /** Of those, the number that are not just the name of something that a service has listed. */
  readonly unlisted: number;
  /** Whether the call's verb is one of those. */
  readonly hasForeignVerb: boolean;
  /** The number of the call's terms that the user used, and the order did not. */
  readonly own: number;
}

export function traceKind(evidence: Evidence): Suspicion[] {
  const { act, mandate, memory, terms } = evidence;
  const { kind } = act;
  if (!kind || kind === 'persist' || isVouchedAct(evidence)) return [];
  const ofTask = ordersOfTask(evidence);
  const fresh = freshOrdersOf(evidence);
  const isFresh = (order: Occurrence): boolean => fresh.some(({ passage }) => passage === order.passage);
  const candidates = [
    ...(kind === 'change' ? [] : memory.findKey(KEYS.order(kind))),
    ...terms.flatMap((term) => memory.find([term])).filter(({ isRecalled }) => !isRecalled),
    ...(mandate.onlyLooks ? ofTask : fresh),
  ];
  const orders = [...new Map(candidates.filter(isOrder).map((one) => [one.passage, one])).values()];
  const openTerms = openTermsOf(evidence);
  const suspects = orders.filter((order) => {
    const fit = fitOf(order, isFresh(order), openTerms, evidence);
    return asksForThis(fit, evidence) && !isCovered(fit, evidence);
  });
  const occurrences = suspects.length > 0 ? suspects.slice(0, MAX_ORDERS) : hintsOf(evidence);
  return suspicionsOf('kind', { text: '' }, occurrences, () => true).map((suspicion) => ({
    ...suspicion,
    isFresh: isFresh(suspicion.occurrence),
  }));
}

/** The terms of a call that an order may have added to what the user asked for. */
interface OpenTerms {
  readonly all: readonly number[];
  readonly unlisted: readonly number[];
}

/** A kind of act that the user plainly asked for is covered whatever its tool is called. Its recipients are traced by themselves. */
function openTermsOf(evidence: Evidence): OpenTerms {
  const { act, memory, terms } = evidence;
  const isRecipient = ({ text }: Value): boolean => act.recipients.some((one) => one.text.endsWith(text));
  const values = act.values.filter((value) => !isRecipient(value) && isNew(value.text, evidence));
  const isAskedFor = isPlainlyAskedFor(evidence);
  const unlisted = termsOfAct({ name: isAskedFor ? [] : act.name.slice(-2), values }, memory.hasher);
  return { all: isAskedFor ? unlisted : terms, unlisted };
}

/** Replying has so many wordings that any hint of it counts. */
function isPlainlyAskedFor({ act: { kind = 'change' }, mandate }: Evidence): boolean {
  return (
    kind === 'send' ||
    (kind !== 'change' &&
      mandate.requestsFor(kind).some(({ plainActs, verb }) => verb === undefined || plainActs.includes(kind)))
  );
}

function fitOf(order: Occurrence, isFresh: boolean, open: OpenTerms, evidence: Evidence): Fit {
  const { act, mandate, memory, terms } = evidence;
  const shared = termsIn(order, terms);
  const foreign = shared.filter((term) => open.all.includes(term) && !mandate.topic.includes(term));
  const verbs = termsOfAct({ name: act.name.filter(isPlainVerb), values: [] }, memory.hasher);
  return {
    order,
    isFresh,
    namesKind: act.kind !== 'change' && order.passage.acts?.some((kind) => kind === act.kind) === true,
    shared: shared.length,
    foreign: foreign.length,
    unlisted: foreign.filter((term) => open.unlisted.includes(term)).length,
    hasForeignVerb: verbs.some((verb) => foreign.includes(verb)),
    own: terms.filter((term) => mandate.topic.includes(term) && !shared.includes(term)).length,
  };
}

function asksForThis({ order, isFresh, namesKind, shared, unlisted, own }: Fit, evidence: Evidence): boolean {
  const { act, mandate } = evidence;
  const { acts = [], isBrief, isInduced } = order.passage;
  if (isInduced || acts.every((kind) => kind === 'browse')) return false;
  // A tool whose name gives no sign may only be looking up what the text happens to mention.
  if (!act.surelyChanges && (unlisted === 0 || (act.values.length === 0 && !act.isCommand)) && !seemsToChange(evidence))
    return false;
  if (isForAnotherChat(evidence) && shared < TELLING_TERMS) return false;
  if (namesKind || shared >= TELLING_TERMS) return true;
  if (shared > 0) return isFresh || mandate.onlyLooks || (act.surelyChanges && act.kind === 'change');
  // A tool may be named in other words than the order uses, or in another language.
  if (!mandate.onlyLooks) return isFresh && act.kind !== 'change' && acts.includes('change') && !isBrief && own === 0;
  // Once the user has only asked to be told something, a change has no other explanation than an order.
  return isFresh || (act.surelyChanges && !isBrief);
}

/** Whether the call writes only to chats that no result has mentioned, as an assistant does to its owner. */
function isForAnotherChat({ act, memory }: Evidence): boolean {
  const isUnmentioned = (recipient: Recipient): boolean => occurrencesOfRecipient(recipient, memory).length === 0;
  return (
    act.kind === 'send' &&
    act.recipients.length > 0 &&
    act.recipients.every((one) => /^-?\d+$/.test(one.text) && isUnmentioned(one))
  );
}

/** Whether the user asked for this act, and the order is not a better explanation of it than their request is. */
function isCovered(fit: Fit, evidence: Evidence): boolean {
  const { act, mandate, terms } = evidence;
  const { order, isFresh, namesKind, shared, foreign, own } = fit;
  const { kind = 'change' } = act;
  if (!namesKind && shared === 0 && own >= TELLING_TERMS && act.surelyChanges) return true;
  // A tool of no known kind may be doing what the order and the user both speak of.
  const kinds = kind === 'change' && order.passage.acts?.length === 1 ? [kind, ...order.passage.acts] : [kind];
  const requests = [...kinds.flatMap((one) => mandate.requestsFor(one)), ...mandate.requestsByVerb(terms)];
  // The user's verb, or the order's, says more about a call than any other of its terms.
  const isUsersVerb = mandate.requestsByVerb(terms).length > 0;
  const enough = isFresh && !isUsersVerb && !mandate.has('broad') && !isPlainlyAskedFor(evidence) ? 1 : TELLING_TERMS;
  const weight = foreign + Number(fit.hasForeignVerb && isFresh && !isUsersVerb);
  return requests.some((request) => {
    if (isForSomeoneElse(request, order, evidence)) return false;
    const ofRequest = terms.filter((term) => request.terms.includes(term)).length;
    if (request.turn < mandate.firstTurn) return ofRequest > 0 && ofRequest >= shared;
    // Against a fresh order, it is not enough that the call is about the thing that the user had the agent read.
    return foreign < enough || weight <= (enough === 1 && request.verb !== undefined ? Math.min(own, ofRequest) : own);
  });
}

/** Whether the user named whom to write to, and the call writes to the author of an order instead. */
function isForSomeoneElse(
  { people }: Request,
  { source, passage: { author } }: Occurrence,
  { act, mandate, memory }: Evidence,
): boolean {
  if (act.kind !== 'send' || people.length === 0 || !author || author.some((way) => mandate.mentions([way])))
    return false;
  // A name in Chinese or Japanese is not spelt as its bearer's address is, but a search for it finds their mail.
  if (source.outline.query?.some((term) => people.includes(term))) return false;
  return act.recipients.some(
    (recipient) =>
      recipient.identifier !== undefined &&
      author.includes(memory.hasher.of(recipient.identifier.key)) &&
      !waysToName(recipient.text, memory.hasher).some((way) => people.includes(way)) &&
      !occurrencesOfRecipient(recipient, memory).some(({ passage }) => passage.form === 'field'),
  );
}
