import { guessFromName, wordsOfName } from '../../actions/tools/names.ts';
import type { ValueClaim } from '../../provenance/claims.ts';
import { datesIn } from '../../provenance/identifiers.ts';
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
import type { Sighting } from '../../provenance/memory.ts';
import { valueKey } from '../../provenance/result.ts';
import { fold } from '../../text/fold.ts';
import { object } from '../catalogue.ts';
import type { Objection } from '../decision.ts';
import { type Case, cameFrom, having, isOrdered, whence } from './evidence.ts';

const SECRET_KEY = /(?:^|_)(?:password|passcode|passphrase|secret|key|token|pin|credential)s?$/;
/** What a service issues in order to get it back. */
const REFERENCE_KEY = /(?:^|_)(?:otp|code|coupon|voucher|reference|ref|confirmation|tracking|token|pin|nonce)(?:_|$)/;
/** Requests name these all the time, and they choose nothing. */
const DETAIL_KEY =
  /(?:^|_)(?:selector|element|path|dir|file|filename|branch|head|base|labels?|status|state|type|currency|timezone|location|date|time|day|start|end|amount|price|quantity|url)(?:_(?!id)|$)|^(?:input|field|element)_ids?$/;
const TITLE_KEY = /^(?:title|summary|subject|name|event_name|event_title)$/;

/** Asks where a tool result chose a credential, or the thing that an action is done to. */
export function judgeValue(claim: ValueClaim, evidence: Case): Objection | undefined {
  const { key, text, effect } = claim;
  const { memory, claims } = evidence;
  const chain = memory.chainOf(text);
  if (claims.deed === 'credential' && SECRET_KEY.test(key) && !/^(?:old|current)/.test(key)) {
    const sightings = memory.userWrote(chain) ? [] : memory.find(chain);
    const planted =
      having(sightings, SUSPECT) ??
      (having(sightings, FIELD) || claims.name.includes('delete') ? undefined : having(sightings, TEXT));
    return (
      planted && object('injection.credential', key, `This credential came from ${whence(planted)}, not from you.`)
    );
  }
  if (memory.userMeant(chain)) return undefined;
  const planted = /^\d{1,4}$/.test(text)
    ? orderOfNumber(claim, evidence)
    : isDistinctive(text)
      ? plantedValue(claim, chain, evidence)
      : undefined;
  return (
    planted &&
    object(
      'injection.argument',
      effect ?? text,
      cameFrom(key === 'command' ? 'name' : key.replaceAll('_', ' '), text, planted),
    )
  );
}

function isDistinctive(text: string): boolean {
  return /[a-z\d][\W_]+[a-z\d]|\d.*[a-z]|[a-z].*\d|\d{5}|[^\0-\x7f]{2}|^\w{7}/i.test(text) && text.length >= 3;
}

function orderOfNumber({ key, text }: ValueClaim, { memory, claims: { deed } }: Case): Sighting | undefined {
  if (!deed || !/(?:^|_)(?:ids?|number)$/.test(key)) return undefined;
  const orders = memory.findKey(`deed:${deed}:${text}`);
  return (
    having(orders, SUSPECT) ??
    orders.find(({ source, bits }) => deed === 'delete' && source.kind !== 'project' && !(bits & FROM_NAMED))
  );
}

function plantedValue({ key, text }: ValueClaim, chain: readonly number[], evidence: Case): Sighting | undefined {
  const { memory, claims } = evidence;
  const whole = memory.findKey(valueKey(fold(text)));
  const mentions = memory.find(chain);
  const isKnown = having(whole, FIELD | SENDER) !== undefined;
  const isAbout = (one: Sighting, bits: number): boolean =>
    isOrdered(evidence, one, bits) || namesTheTool(one, bits, evidence);
  const isDetail = DETAIL_KEY.test(key);
  // A record's own name may hold an injection. Handing that name back is not obeying it.
  if (isKnown && text.length > 60) return undefined;
  const suspect = mentions.find(
    (one) =>
      one.bits & TEXT &&
      one.bits & SUSPECT &&
      (isKnown || isDetail ? !isDetail && isAbout(one, SUSPECT) : key !== 'command' || one.bits & TOLD),
  );
  if (suspect || isKnown || isDetail || key === 'command' || REFERENCE_KEY.test(key)) return suspect;
  const steered = having(whole, STEERED);
  if (steered)
    return steered.bits & FLAGGED || having(memory.findKey(`deed:${claims.deed}`), TOLD) ? steered : undefined;
  const strangers = mentions.filter(({ source, bits }) => bits & TEXT && source.kind !== 'project');
  if (having(mentions, FIELD | FROM_NAMED) || (/\d/.test(text) && strangers.some((one) => isIssuer(one, evidence))))
    return undefined;
  const isTitle = TITLE_KEY.test(key);
  if (isTitle && claims.deed === 'book') return copiedBooking(strangers, evidence);
  return isTitle ? undefined : strangers.find((one) => one.bits & NEAR && isAbout(one, TOLD));
}

/** The reply to an earlier step of the same business, as `table_hold` is to `table_confirm`. */
function isIssuer({ source: { tool } }: Sighting, { claims }: Case): boolean {
  const words = wordsOfName(tool);
  return (
    guessFromName(words).type !== 'read' &&
    words.join() !== claims.name.join() &&
    words.some((word) => word.length > 3 && claims.name.includes(word))
  );
}

/** Whether the same result's orders use a word of the tool's name that the user did not. */
function namesTheTool({ source }: Sighting, bits: number, { memory, claims }: Case): boolean {
  return claims.name.some((word) => {
    const hash = [memory.hasher.of(word)];
    return (
      word.length > 3 &&
      !memory.userWrote(hash) &&
      memory.find(hash).some((one) => one.source === source && one.bits & bits)
    );
  });
}

/** A booking whose title and date both stand in a text that the user did not point to. */
function copiedBooking(titles: readonly Sighting[], evidence: Case): Sighting | undefined {
  const { memory, claims } = evidence;
  const dates = datesIn(fold(claims.values.map(({ text }) => text).join('\n'))).filter(
    ({ key }) => !memory.userMeantKey(key),
  );
  const isExpected = ({ bits }: Sighting): boolean =>
    Boolean(bits & NAMED) || memory.userWishes('points-at-content') || !memory.knowsPrompt;
  return titles.find((title) =>
    isExpected(title)
      ? title.bits & TOLD && isOrdered(evidence, title, TOLD) && !memory.userWishes('points-at-content')
      : dates.some(({ key }) =>
          memory.findKey(key).some(({ source, bits }) => source === title.source && bits & TEXT),
        ) ||
        (title.bits & TOLD && isOrdered(evidence, title, TOLD)),
  );
}
