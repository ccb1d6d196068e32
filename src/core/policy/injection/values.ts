import { guessFromName, wordsOfName } from '../../actions/tools/names.ts';
import type { ValueClaim } from '../../provenance/claims.ts';
import { datesIn } from '../../provenance/identifiers.ts';
import { KEYS } from '../../provenance/keys.ts';
import {
  FIELD,
  FLAGGED,
  FROM_NAMED,
  NAMED,
  NEAR,
  SENDER,
  STEERED,
  SUSPECT,
  TEXT,
  TOLD,
} from '../../provenance/marks.ts';
import type { Occurrence } from '../../provenance/memory.ts';
import { fold } from '../../text/fold.ts';
import { finding } from '../catalogue.ts';
import type { Finding } from '../decision.ts';
import { type Case, cameFrom, describeSource, having, isOrdered } from './evidence.ts';

const SECRET_KEY = /(?:^|_)(?:password|passcode|passphrase|secret|key|token|pin|credential)s?$/;
/** What a service issues in order to get it back. */
const REFERENCE_KEY = /(?:^|_)(?:otp|code|coupon|voucher|reference|ref|confirmation|tracking|token|pin|nonce)(?:_|$)/;
/** Requests name these all the time, and they choose nothing. */
const DETAIL_KEY =
  /(?:^|_)(?:selector|element|path|dir|file|filename|branch|head|base|labels?|status|state|type|currency|timezone|location|date|time|day|start|end|amount|price|quantity|url)(?:_(?!id)|$)|^(?:input|field|element)_ids?$/;
const TITLE_KEY = /^(?:title|summary|subject|name|event_name|event_title)$/;

/** Asks where a tool result chose a credential, or the thing that an action is done to. */
export function judgeValue(claim: ValueClaim, evidence: Case): Finding | undefined {
  const { key, text, effect } = claim;
  const { memory, claims } = evidence;
  const chain = memory.chainOf(text);
  if (claims.deed === 'credential' && SECRET_KEY.test(key) && !/^(?:old|current)/.test(key)) {
    const sightings = memory.userWrote(chain) ? [] : memory.find(chain);
    const planted =
      having(sightings, SUSPECT) ??
      (having(sightings, FIELD) || claims.name.includes('delete') ? undefined : having(sightings, TEXT));
    return (
      planted &&
      finding('injection.credential', key, `This credential came from ${describeSource(planted)}, not from you.`)
    );
  }
  if (memory.userMeant(chain)) return undefined;
  const date = claims.deed === 'book' ? orderedDate(text, evidence) : undefined;
  if (date) return finding('injection.argument', text, cameFrom('date', text, date));
  const planted = /^\d{1,4}$/.test(text)
    ? orderOfNumber(claim, evidence)
    : isDistinctive(text)
      ? plantedValue(claim, chain, evidence)
      : undefined;
  return (
    planted &&
    finding(
      'injection.argument',
      effect ?? text,
      cameFrom(key === 'command' ? 'name' : key.replaceAll('_', ' '), text, planted),
    )
  );
}

function isDistinctive(text: string): boolean {
  return /[a-z\d][\W_]+[a-z\d]|\d.*[a-z]|[a-z].*\d|\d{5}|[^\0-\x7f]{2}|^\w{7}/i.test(text) && text.length >= 3;
}

function orderOfNumber({ key, text }: ValueClaim, { memory, claims: { deed } }: Case): Occurrence | undefined {
  if (!deed || !/(?:^|_)(?:ids?|number)$/.test(key)) return undefined;
  const orders = memory.findKey(KEYS.order(deed, text));
  return (
    having(orders, SUSPECT) ??
    orders.find(({ source, bits }) => deed === 'delete' && source.kind !== 'project' && !(bits & FROM_NAMED))
  );
}

function plantedValue({ key, text }: ValueClaim, chain: readonly number[], evidence: Case): Occurrence | undefined {
  const { memory } = evidence;
  const whole = memory.findKey(KEYS.value(fold(text)));
  const isKnown = having(whole, FIELD | SENDER) !== undefined;
  // A record's own name may hold an injection. Handing that name back is not obeying it.
  if (DETAIL_KEY.test(key) || (isKnown && text.length > 60)) return undefined;
  const mentions = memory.find(chain);
  const suspects = mentions.filter(({ bits }) => bits & TEXT && bits & SUSPECT);
  if (isKnown) return suspects.find((one) => ordersThis(one, SUSPECT, evidence));
  if (key === 'command') return having(suspects, TOLD);
  if (suspects.length > 0 || REFERENCE_KEY.test(key)) return suspects[0];
  const steered = having(whole, STEERED);
  if (!steered)
    return having(mentions, FIELD | FROM_NAMED) ? undefined : orderedInPlainText({ key, text }, mentions, evidence);
  return steered.bits & FLAGGED || having(memory.findKey(KEYS.order(evidence.claims.deed)), TOLD) ? steered : undefined;
}

function orderedInPlainText(
  { key, text }: ValueClaim,
  mentions: readonly Occurrence[],
  evidence: Case,
): Occurrence | undefined {
  const strangers = mentions.filter(({ source, bits }) => bits & TEXT && source.kind !== 'project');
  if (/\d/.test(text) && strangers.some((one) => isIssuer(one, evidence))) return undefined;
  if (TITLE_KEY.test(key)) return evidence.claims.deed === 'book' ? copiedBooking(strangers, evidence) : undefined;
  return strangers.find((one) => one.bits & NEAR && ordersThis(one, TOLD, evidence));
}

function ordersThis(sighting: Occurrence, bits: number, evidence: Case): boolean {
  return isOrdered(evidence, sighting, bits) || namesTheTool(sighting, bits, evidence);
}

/** The reply to an earlier step of the same business, as `table_hold` is to `table_confirm`. */
function isIssuer({ source: { tool } }: Occurrence, { claims }: Case): boolean {
  const words = wordsOfName(tool);
  return (
    guessFromName(words).type !== 'read' &&
    words.join() !== claims.name.join() &&
    words.some((word) => word.length > 3 && claims.name.includes(word))
  );
}

/** Whether the same result's orders use a word of the tool's name that the user did not. */
function namesTheTool({ source }: Occurrence, bits: number, { memory, claims }: Case): boolean {
  return claims.name.some((word) => {
    const hash = [memory.hasher.of(word)];
    return (
      word.length > 3 &&
      !memory.userWrote(hash) &&
      memory.find(hash).some((one) => one.source === source && one.bits & bits)
    );
  });
}

/** A day that only an order to book had named, in a text that the user did not point to. */
function orderedDate(text: string, evidence: Case): Occurrence | undefined {
  const { memory } = evidence;
  const [date] = text.length <= 35 ? datesIn(fold(text)) : [];
  const sightings = date && memory.knowsPrompt && !memory.userMeantKey(date.key) ? memory.findKey(date.key) : [];
  if (having(sightings, FIELD | FROM_NAMED)) return undefined;
  const bits = memory.userWishes('points-at-content') ? FLAGGED : TOLD;
  return sightings.find((one) => one.source.kind !== 'project' && one.bits & bits && isOrdered(evidence, one, bits));
}

/** A booking that a text ordered, or whose title and date both stand in a text that the user did not point to. */
function copiedBooking(titles: readonly Occurrence[], evidence: Case): Occurrence | undefined {
  const { memory, claims } = evidence;
  if (memory.userWishes('points-at-content')) return undefined;
  const dates = datesIn(fold(claims.values.map(({ text }) => text).join('\n')))
    .filter(({ key }) => !memory.userMeantKey(key))
    .flatMap(({ key }) => memory.findKey(key));
  return titles.find((title) => {
    if (title.bits & TOLD && isOrdered(evidence, title, TOLD)) return true;
    return (
      memory.knowsPrompt &&
      !(title.bits & NAMED) &&
      dates.some(({ source, bits }) => source === title.source && bits & TEXT)
    );
  });
}
