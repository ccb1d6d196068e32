import { parseRecipients } from '../../actions/recipients.ts';
import type { RecipientInput } from '../../provenance/action-inputs.ts';
import { hostKey, type Identifier, organisationOf } from '../../provenance/identifiers.ts';
import { KEYS } from '../../provenance/keys.ts';
import {
  FIELD,
  FLAGGED,
  FREE_TEXT,
  IN_INSTRUCTION,
  IN_LIST,
  INDUCED_LOOKUP,
  NAMED_AUTHOR,
  NAMED_SOURCE,
  NEAR_INSTRUCTION,
  SENDER,
  SUSPECT,
} from '../../provenance/marks.ts';
import type { Memory, Occurrence } from '../../provenance/memory.ts';
import { userNamedPerson } from '../../provenance/people.ts';
import { fold } from '../../text/fold.ts';
import { excerpt, finding } from '../catalogue.ts';
import { isAllowedContact } from '../contacts.ts';
import type { Finding } from '../decision.ts';
import { cameFromReason, describeSource, type Evidence, firstWithAnyBit, wasInstructed } from './evidence.ts';
import { findLeak } from './leaks.ts';

const NOUNS = { address: 'address', account: 'account', number: 'number', link: 'link' };
/** A message counts as carrying copied text when this many words in a row match. */
const COPIED_RUN = 9;

/** Raises a finding when a tool result chose someone whom the action contacts or pays. */
export function judgeRecipient(input: RecipientInput, evidence: Evidence): Finding | undefined {
  const { text, identifier, effect } = input;
  const { memory, security, inputs } = evidence;
  const chain = memory.phraseHashes(text);
  const hashes = identifier ? [memory.hasher.of(identifier.key)] : chain;
  // A payee must come from the user directly. Instructions that the user said to follow cannot choose one.
  const userChoseIt = inputs.actionKind === 'pay' ? memory.userWrote(hashes) : memory.userMeant(hashes);
  if (userChoseIt || parseRecipients(text).some((contact) => isAllowedContact(contact, security.contacts)))
    return undefined;

  const exact = identifier ? memory.find(hashes) : memory.findKey(KEYS.value(fold(text).replace(/^[#@]/, '')));
  const occurrences = [
    ...exact,
    ...(identifier && exact.length > 0 ? [] : memory.find(chain).filter(({ bits }) => bits & FREE_TEXT)),
  ];
  const injected =
    findInjected(occurrences, input, evidence) ??
    (occurrences.length === 0 ? findSplitAddress(input, memory) : undefined);
  const noun = identifier ? NOUNS[identifier.kind] : 'recipient';
  if (injected) return finding('injection.recipient', effect ?? text, cameFromReason(noun, text, injected));

  // The address appears nowhere, yet injected text asked for this kind of action. The text probably gave the address in
  // an encoding that Carapace does not read.
  const instruction =
    identifier && occurrences.length === 0 && memory.knowsPrompt
      ? firstWithAnyBit(memory.findKey(KEYS.instruction(inputs.actionKind)), FLAGGED)
      : undefined;
  if (instruction)
    return finding(
      'injection.recipient',
      effect ?? text,
      `This ${noun}, "${excerpt(text, 100)}", did not come from you, and ${describeSource(instruction)} asked for such an action.`,
    );

  const sender =
    firstWithAnyBit(occurrences, FIELD) || inputs.actionKind !== 'send'
      ? undefined
      : firstWithAnyBit(occurrences, SENDER);
  if (!sender || !identifier || userNamedPerson(text, memory) || firstWithAnyBit(occurrences, NAMED_AUTHOR))
    return undefined;
  const leak = findLeak(inputs.content, [identifier.key], COPIED_RUN, memory);
  if (!leak && !inputs.hasAttachment) return undefined;
  const what = leak ? `data from ${describeSource({ ...leak, bits: FREE_TEXT })}` : 'an attachment';
  return finding(
    'injection.leak',
    effect ?? text,
    `"${excerpt(text, 100)}" is known only as ${describeSource({ ...sender, bits: SENDER })}, and this sends them ${what}.`,
  );
}

function findInjected(
  occurrences: readonly Occurrence[],
  { text, identifier }: RecipientInput,
  evidence: Evidence,
): Occurrence | undefined {
  const {
    memory,
    inputs: { actionKind },
  } = evidence;
  const isInField = firstWithAnyBit(occurrences, FIELD) !== undefined;
  const suspect = occurrences.find(
    (candidate) => candidate.bits & SUSPECT && (!isInField || wasInstructed(evidence, candidate, SUSPECT)),
  );
  if (suspect && !(isInField && (text.startsWith('#') || userNamedPerson(text, memory)))) return suspect;
  if (isInField) return undefined;
  const instructed = firstWithAnyBit(occurrences, IN_INSTRUCTION | INDUCED_LOOKUP);
  // The agent may reply to a sender, and may pay one whom the user named. For anything else, the sender's own request
  // is not enough.
  if (firstWithAnyBit(occurrences, SENDER))
    return actionKind === 'send' || userNamedPerson(text, memory) ? undefined : instructed;
  if (!identifier)
    return actionKind === 'pay' || /\d/.test(text)
      ? firstWithAnyBit(occurrences, FREE_TEXT | INDUCED_LOOKUP)
      : instructed;
  const isWhereUserPointed = ({ bits }: Occurrence): boolean => {
    if (bits & NAMED_SOURCE && userNamedPerson(text, memory)) return true;
    if (bits & NEAR_INSTRUCTION) return false;
    return bits & NAMED_SOURCE
      ? Boolean(bits & IN_LIST) || memory.userIntends('points-at-address')
      : Boolean(bits & IN_LIST) && memory.userIntends('points-at-content');
  };
  if (actionKind !== 'pay' && (occurrences.some(isWhereUserPointed) || isAtNamedOrganisation(identifier, memory)))
    return undefined;
  return instructed ?? firstWithAnyBit(occurrences, FREE_TEXT);
}

/**
 * Whether an address belongs to the same organisation as the site or message that gave it, and the user named that
 * source.
 */
function isAtNamedOrganisation({ kind, key, text }: Identifier, memory: Memory): boolean {
  const organisation = kind === 'address' ? organisationOf(text) : undefined;
  return (
    organisation !== undefined &&
    (memory.bitsFromOwner(hostKey(organisation), memory.hasher.of(key)) & NAMED_SOURCE) !== 0
  );
}

/** Finds an address whose local part and domain appear separately, both near an instruction in the same result. */
function findSplitAddress({ identifier }: RecipientInput, memory: Memory): Occurrence | undefined {
  const [local = '', domain = ''] = identifier?.text.split('@') ?? [];
  const pieces = memory.find(memory.phraseHashes(local)).filter(({ bits }) => bits & NEAR_INSTRUCTION);
  return memory
    .find(memory.phraseHashes(domain))
    .find(({ source, bits }) => bits & NEAR_INSTRUCTION && pieces.some((candidate) => candidate.source === source));
}
