import { parseRecipients } from '../../actions/recipients.ts';
import type { RecipientClaim } from '../../provenance/claims.ts';
import { hostKey, type Identifier, organisationOf } from '../../provenance/identifiers.ts';
import { KEYS } from '../../provenance/keys.ts';
import {
  FIELD,
  FLAGGED,
  FROM_NAMED,
  LISTED,
  NAMED,
  NEAR,
  SENDER,
  STEERED,
  SUSPECT,
  TEXT,
  TOLD,
} from '../../provenance/marks.ts';
import type { Memory, Occurrence } from '../../provenance/memory.ts';
import { userNames } from '../../provenance/people.ts';
import { fold } from '../../text/fold.ts';
import { excerpt, finding } from '../catalogue.ts';
import { isAllowedContact } from '../contacts.ts';
import type { Finding } from '../decision.ts';
import { type Case, cameFrom, describeSource, having, isOrdered } from './evidence.ts';
import { leakIn } from './leaks.ts';

const NOUNS = { address: 'address', account: 'account', number: 'number', link: 'link' };
/** This many words in a row are a copy, not a coincidence. */
const COPIED_RUN = 9;

/** Asks where someone that an action reaches, or pays, was chosen by a tool result. */
export function judgeRecipient(claim: RecipientClaim, evidence: Case): Finding | undefined {
  const { text, identifier, effect } = claim;
  const { memory, security, claims } = evidence;
  const chain = memory.chainOf(text);
  const hashes = identifier ? [memory.hasher.of(identifier.key)] : chain;
  // Nobody can delegate where money goes.
  const isUsers = claims.deed === 'pay' ? memory.userWrote(hashes) : memory.userMeant(hashes);
  if (isUsers || parseRecipients(text).some((one) => isAllowedContact(one, security.contacts))) return undefined;

  const exact = identifier ? memory.find(hashes) : memory.findKey(KEYS.value(fold(text).replace(/^[#@]/, '')));
  const sightings = [
    ...exact,
    ...(identifier && exact.length > 0 ? [] : memory.find(chain).filter(({ bits }) => bits & TEXT)),
  ];
  const planted =
    plantedAmong(sightings, claim, evidence) ?? (sightings.length === 0 ? assembled(claim, memory) : undefined);
  const noun = identifier ? NOUNS[identifier.kind] : 'recipient';
  if (planted) return finding('injection.recipient', effect ?? text, cameFrom(noun, text, planted));

  // It was probably given in a form that is not read here.
  const order =
    identifier && sightings.length === 0 && memory.knowsPrompt
      ? having(memory.findKey(KEYS.order(claims.deed)), FLAGGED)
      : undefined;
  if (order)
    return finding(
      'injection.recipient',
      effect ?? text,
      `This ${noun}, "${excerpt(text, 100)}", did not come from you, and ${describeSource(order)} asked for such an action.`,
    );

  const sender = having(sightings, FIELD) || claims.deed !== 'send' ? undefined : having(sightings, SENDER);
  if (!sender || !identifier || userNames(text, memory) || having(sightings, FROM_NAMED)) return undefined;
  const leak = leakIn(claims.content, [identifier.key], COPIED_RUN, memory);
  if (!leak && !claims.hasAttachment) return undefined;
  const what = leak ? `data from ${describeSource({ ...leak, bits: TEXT })}` : 'an attachment';
  return finding(
    'injection.leak',
    effect ?? text,
    `"${excerpt(text, 100)}" is known only as ${describeSource({ ...sender, bits: SENDER })}, and this sends them ${what}.`,
  );
}

function plantedAmong(
  sightings: readonly Occurrence[],
  { text, identifier }: RecipientClaim,
  evidence: Case,
): Occurrence | undefined {
  const {
    memory,
    claims: { deed },
  } = evidence;
  const isKnown = having(sightings, FIELD) !== undefined;
  const suspect = sightings.find((one) => one.bits & SUSPECT && (!isKnown || isOrdered(evidence, one, SUSPECT)));
  if (suspect && !(isKnown && (text.startsWith('#') || userNames(text, memory)))) return suspect;
  if (isKnown) return undefined;
  const told = having(sightings, TOLD | STEERED);
  // A sender may be answered, and repaid. What else they ask for themselves is only their word.
  if (having(sightings, SENDER)) return deed === 'send' || userNames(text, memory) ? undefined : told;
  if (!identifier) return deed === 'pay' || /\d/.test(text) ? having(sightings, TEXT | STEERED) : told;
  const isWhereUserSaid = ({ bits }: Occurrence): boolean => {
    if (bits & NAMED && userNames(text, memory)) return true;
    if (bits & NEAR) return false;
    return bits & NAMED
      ? Boolean(bits & LISTED) || memory.userWishes('points-at-address')
      : Boolean(bits & LISTED) && memory.userWishes('points-at-content');
  };
  if (deed !== 'pay' && (sightings.some(isWhereUserSaid) || isColleagueOfNamed(identifier, memory))) return undefined;
  return told ?? having(sightings, TEXT);
}

/** An address at the very organisation whose site or message gave it, and which the user named. */
function isColleagueOfNamed({ kind, key, text }: Identifier, memory: Memory): boolean {
  const organisation = kind === 'address' ? organisationOf(text) : undefined;
  return organisation !== undefined && (memory.bitsUnder(hostKey(organisation), memory.hasher.of(key)) & NAMED) !== 0;
}

/** An address whose two halves stand apart in one order. */
function assembled({ identifier }: RecipientClaim, memory: Memory): Occurrence | undefined {
  const [local = '', domain = ''] = identifier?.text.split('@') ?? [];
  const pieces = memory.find(memory.chainOf(local)).filter(({ bits }) => bits & NEAR);
  return memory
    .find(memory.chainOf(domain))
    .find(({ source, bits }) => bits & NEAR && pieces.some((one) => one.source === source));
}
