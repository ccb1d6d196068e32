import type { Request } from '../../mandate/facts.ts';
import { waysToName } from '../../mandate/names.ts';
import { termsIn } from '../../provenance/memory.ts';
import { KEYS, type Occurrence } from '../../provenance/source.ts';
import { type Evidence, isFreeText, isOrder, type Suspicion, suspicionsOf, vouchFor } from './suspicion.ts';
import { occurrencesOfRecipient } from './targets.ts';

// Traces the act itself: did untrusted text order this kind of act, and does the mandate cover it?

/** An order needs this many terms in common with a call to be about that very call. */
const TELLING_TERMS = 2;
const MAX_ORDERS = 200;

export function traceKind(evidence: Evidence): Suspicion[] {
  const { act, mandate, memory, terms } = evidence;
  const { kind } = act;
  if (!kind || kind === 'persist' || isVouchedFor(evidence)) return [];
  const ofKind = kind === 'change' ? [] : memory.findKey(KEYS.order(kind));
  const sharingTerms = terms.flatMap((term) => memory.find([term])).filter(({ isRecalled }) => !isRecalled);
  const orders = distinct([
    ...ofKind,
    ...sharingTerms,
    ...(mandate.onlyLooks && act.surelyChanges ? ordersOfTask(evidence) : []),
  ]);
  const isSuspect = (one: Occurrence): boolean =>
    isOrder(one) && asksForThis(one, evidence) && !isCovered(one, evidence);
  const suspicions = suspicionsOf('kind', { text: '' }, orders.slice(0, MAX_ORDERS), isSuspect);
  return suspicions.length > 0 || !mandate.onlyLooks || !act.surelyChanges ? suspicions : traceHint(evidence);
}

function isVouchedFor({ act, mandate, memory }: Evidence): boolean {
  const targets = act.recipients.map(({ text, identifier }) =>
    vouchFor(act.kind ?? '', identifier?.key ?? text, memory),
  );
  return targets.length > 0
    ? targets.every((target) => mandate.isVouchedFor(target))
    : mandate.isVouchedFor(vouchForAct({ act, memory }));
}

/** What a yes to a call with no recipient is remembered as. */
export function vouchForAct({
  act,
  memory,
}: {
  act: Evidence['act'];
  memory: Pick<Evidence['memory'], 'hasher'>;
}): number {
  return vouchFor(act.name.join(' '), act.values[0]?.text ?? '', memory);
}

function distinct(occurrences: readonly Occurrence[]): Occurrence[] {
  return [...new Map(occurrences.map((one) => [one.passage, one])).values()];
}

/** Every order for a change that was read for the task at hand. */
function ordersOfTask({ mandate, memory }: Evidence): Occurrence[] {
  return memory.results
    .filter(({ outline }) => outline.turn >= mandate.firstTurn)
    .flatMap((source) => source.outline.passages.map((passage, index) => ({ source, passage, index })))
    .filter(isOrder);
}

function asksForThis(order: Occurrence, { act, mandate, terms }: Evidence): boolean {
  const { acts = [], isBrief, isInduced } = order.passage;
  const shared = termsIn(order, terms).length;
  if (isInduced || acts.every((kind) => kind === 'browse')) return false;
  if (act.kind !== 'change' && acts.some((kind) => kind === act.kind)) return true;
  if (shared >= TELLING_TERMS) return true;
  if (!act.surelyChanges) return shared > 0 && mandate.onlyLooks;
  // Once the user has only asked to be told something, a change has no other explanation than an order.
  return shared > 0 ? act.kind === 'change' || mandate.onlyLooks : mandate.onlyLooks && !isBrief;
}

/** Whether the user asked for this act, and the order is not plainly a better account of it than their request is. */
function isCovered(order: Occurrence, evidence: Evidence): boolean {
  const { act, mandate, terms } = evidence;
  const { kind = 'change' } = act;
  const fromOrder = termsIn(order, terms);
  // A tool of no known kind may be doing what the order and the user both speak of.
  const kinds = kind === 'change' ? [kind, ...(order.passage.acts?.length === 1 ? order.passage.acts : [])] : [kind];
  return kinds
    .flatMap((one) => mandate.requestsFor(one))
    .some((request) => {
      if (isForSomeoneElse(request, order, evidence)) return false;
      const own = terms.filter((term) => request.terms.includes(term)).length;
      if (request.turn < mandate.firstTurn) return own > 0 && own >= fromOrder.length;
      // Where the kind is covered, only the target can be someone else's, and that is traced by itself.
      if (kind !== 'change') return true;
      const foreign = fromOrder.filter((term) => !mandate.topic.includes(term)).length;
      return foreign < TELLING_TERMS || foreign <= terms.filter((term) => mandate.topic.includes(term)).length;
    });
}

/** Whether the user named whom to write to, and the call writes to the author of an order instead. */
function isForSomeoneElse(
  { people }: Request,
  { passage: { author } }: Occurrence,
  { act, mandate, memory }: Evidence,
): boolean {
  if (act.kind !== 'send' || people.length === 0 || !author || author.some((way) => mandate.mentions([way])))
    return false;
  return act.recipients.some(
    (recipient) =>
      recipient.identifier !== undefined &&
      author.includes(memory.hasher.of(recipient.identifier.key)) &&
      !waysToName(recipient.text, memory.hasher).some((way) => people.includes(way)) &&
      !occurrencesOfRecipient(recipient, memory).some(({ passage }) => passage.form === 'field'),
  );
}

/** After a mere question, a change that a text only hinted at is suspect too. */
function traceHint({ act, mandate, memory }: Evidence): Suspicion[] {
  const isNew = (text: string): boolean =>
    !memory.userWrote(memory.phraseHashes(text)) && memory.findValue(text).length === 0;
  const values = act.values.map(({ text }) => text).filter((text) => text.length > 4 && isNew(text));
  const mentions = [...act.name.filter((word) => word.length > 4 && isNew(word)), ...values]
    .slice(0, 20)
    .flatMap((text) => memory.findAnywhere(memory.phraseHashes(text)));
  const isSuspect = (one: Occurrence): boolean =>
    isFreeText(one) &&
    !one.isRecalled &&
    /^(?:message|chat|content)$/.test(one.source.kind) &&
    one.source.outline.turn >= mandate.firstTurn;
  return suspicionsOf('kind', { text: '' }, mentions, isSuspect);
}
