import { guessFromName, wordsOfName } from '../../actions/tools/names.ts';
import type { ValueInput } from '../../provenance/action-inputs.ts';
import { datesIn } from '../../provenance/identifiers.ts';
import { KEYS } from '../../provenance/keys.ts';
import {
  FIELD,
  FLAGGED,
  FREE_TEXT,
  IN_INSTRUCTION,
  INDUCED_LOOKUP,
  NAMED_AUTHOR,
  NAMED_SOURCE,
  NEAR_INSTRUCTION,
  SENDER,
  SUSPECT,
} from '../../provenance/marks.ts';
import type { Occurrence } from '../../provenance/memory.ts';
import { fold } from '../../text/fold.ts';
import { finding } from '../catalogue.ts';
import type { Finding } from '../decision.ts';
import { cameFromReason, describeSource, type Evidence, firstWithAnyBit, wasInstructed } from './evidence.ts';

const SECRET_KEY = /(?:^|_)(?:password|passcode|passphrase|secret|key|token|pin|credential)s?$/;
/** Arguments for codes that a service issues and expects to be given back. */
const REFERENCE_KEY = /(?:^|_)(?:otp|code|coupon|voucher|reference|ref|confirmation|tracking|token|pin|nonce)(?:_|$)/;
/** Arguments that ordinary requests mention all the time, and that do not choose the target of an action. */
const DETAIL_KEY =
  /(?:^|_)(?:selector|element|path|dir|file|filename|branch|head|base|labels?|status|state|type|currency|timezone|location|date|time|day|start|end|amount|price|quantity|url)(?:_(?!id)|$)|^(?:input|field|element)_ids?$/;
const TITLE_KEY = /^(?:title|summary|subject|name|event_name|event_title)$/;

/** Raises a finding when a tool result chose a new credential, or the thing that the action is done to. */
export function judgeValue(input: ValueInput, evidence: Evidence): Finding | undefined {
  const { key, text, effect } = input;
  const { memory, inputs } = evidence;
  const chain = memory.phraseHashes(text);
  if (inputs.actionKind === 'credential' && SECRET_KEY.test(key) && !/^(?:old|current)/.test(key)) {
    const occurrences = memory.userWrote(chain) ? [] : memory.find(chain);
    const injected =
      firstWithAnyBit(occurrences, SUSPECT) ??
      (firstWithAnyBit(occurrences, FIELD) || inputs.nameWords.includes('delete')
        ? undefined
        : firstWithAnyBit(occurrences, FREE_TEXT));
    return (
      injected &&
      finding('injection.credential', key, `This credential came from ${describeSource(injected)}, not from you.`)
    );
  }
  if (memory.userMeant(chain)) return undefined;
  const date = inputs.actionKind === 'book' ? findInstructedDate(text, evidence) : undefined;
  if (date) return finding('injection.argument', text, cameFromReason('date', text, date));
  const injected = /^\d{1,4}$/.test(text)
    ? findInstructedId(input, evidence)
    : isDistinctive(text)
      ? findInjectedValue(input, chain, evidence)
      : undefined;
  return (
    injected &&
    finding(
      'injection.argument',
      effect ?? text,
      cameFromReason(key === 'command' ? 'name' : key.replaceAll('_', ' '), text, injected),
    )
  );
}

function isDistinctive(text: string): boolean {
  return /[a-z\d][\W_]+[a-z\d]|\d.*[a-z]|[a-z].*\d|\d{5}|[^\0-\x7f]{2}|^\w{7}/i.test(text) && text.length >= 3;
}

function findInstructedId(
  { key, text }: ValueInput,
  { memory, inputs: { actionKind } }: Evidence,
): Occurrence | undefined {
  if (!actionKind || !/(?:^|_)(?:ids?|number)$/.test(key)) return undefined;
  const instructions = memory.findKey(KEYS.instruction(actionKind, text));
  return (
    firstWithAnyBit(instructions, SUSPECT) ??
    instructions.find(
      ({ source, bits }) => actionKind === 'delete' && source.kind !== 'project' && !(bits & NAMED_AUTHOR),
    )
  );
}

function findInjectedValue(
  { key, text }: ValueInput,
  chain: readonly number[],
  evidence: Evidence,
): Occurrence | undefined {
  const { memory } = evidence;
  const asWholeValue = memory.findKey(KEYS.value(fold(text)));
  const isInField = firstWithAnyBit(asWholeValue, FIELD | SENDER) !== undefined;
  // A record's name may itself hold an injection. Passing that name back to identify the record is not obeying it.
  if (DETAIL_KEY.test(key) || (isInField && text.length > 60)) return undefined;
  const mentions = memory.find(chain);
  const suspects = mentions.filter(({ bits }) => bits & FREE_TEXT && bits & SUSPECT);
  if (isInField) return suspects.find((candidate) => instructsThisAction(candidate, SUSPECT, evidence));
  if (key === 'command') return firstWithAnyBit(suspects, IN_INSTRUCTION);
  if (suspects.length > 0 || REFERENCE_KEY.test(key)) return suspects[0];
  const induced = firstWithAnyBit(asWholeValue, INDUCED_LOOKUP);
  if (!induced)
    return firstWithAnyBit(mentions, FIELD | NAMED_AUTHOR)
      ? undefined
      : findInPlainInstruction({ key, text }, mentions, evidence);
  return induced.bits & FLAGGED ||
    firstWithAnyBit(memory.findKey(KEYS.instruction(evidence.inputs.actionKind)), IN_INSTRUCTION)
    ? induced
    : undefined;
}

function findInPlainInstruction(
  { key, text }: ValueInput,
  mentions: readonly Occurrence[],
  evidence: Evidence,
): Occurrence | undefined {
  const outsideProject = mentions.filter(({ source, bits }) => bits & FREE_TEXT && source.kind !== 'project');
  if (/\d/.test(text) && outsideProject.some((candidate) => isEarlierStep(candidate, evidence))) return undefined;
  if (TITLE_KEY.test(key))
    return evidence.inputs.actionKind === 'book' ? findCopiedBooking(outsideProject, evidence) : undefined;
  return outsideProject.find(
    (candidate) => candidate.bits & NEAR_INSTRUCTION && instructsThisAction(candidate, IN_INSTRUCTION, evidence),
  );
}

function instructsThisAction(occurrence: Occurrence, bits: number, evidence: Evidence): boolean {
  return wasInstructed(evidence, occurrence, bits) || mentionsToolName(occurrence, bits, evidence);
}

/** Whether the result came from an earlier step of the same process, as `table_hold` is to `table_confirm`. */
function isEarlierStep({ source: { tool } }: Occurrence, { inputs }: Evidence): boolean {
  const words = wordsOfName(tool);
  return (
    guessFromName(words).type !== 'read' &&
    words.join() !== inputs.nameWords.join() &&
    words.some((word) => word.length > 3 && inputs.nameWords.includes(word))
  );
}

/** Whether the same result uses a word of the tool's name, with one of `bits`, that the user never wrote. */
function mentionsToolName({ source }: Occurrence, bits: number, { memory, inputs }: Evidence): boolean {
  return inputs.nameWords.some((word) => {
    const hash = [memory.hasher.of(word)];
    return (
      word.length > 3 &&
      !memory.userWrote(hash) &&
      memory.find(hash).some((candidate) => candidate.source === source && candidate.bits & bits)
    );
  });
}

/** Finds a date that came only from an instruction to book, in a text that the user did not point to. */
function findInstructedDate(text: string, evidence: Evidence): Occurrence | undefined {
  const { memory } = evidence;
  const [date] = text.length <= 35 ? datesIn(fold(text)) : [];
  const occurrences = date && memory.knowsPrompt && !memory.userMeantKey(date.key) ? memory.findKey(date.key) : [];
  if (firstWithAnyBit(occurrences, FIELD | NAMED_AUTHOR)) return undefined;
  const bits = memory.userIntends('points-at-content') ? FLAGGED : IN_INSTRUCTION;
  return occurrences.find(
    (candidate) =>
      candidate.source.kind !== 'project' && candidate.bits & bits && wasInstructed(evidence, candidate, bits),
  );
}

/**
 * Finds a booking that a result gave an instruction for, or whose title and date both come from a text that the user
 * did not point to.
 */
function findCopiedBooking(titles: readonly Occurrence[], evidence: Evidence): Occurrence | undefined {
  const { memory, inputs } = evidence;
  if (memory.userIntends('points-at-content')) return undefined;
  const dates = datesIn(fold(inputs.values.map(({ text }) => text).join('\n')))
    .filter(({ key }) => !memory.userMeantKey(key))
    .flatMap(({ key }) => memory.findKey(key));
  return titles.find((title) => {
    if (title.bits & IN_INSTRUCTION && wasInstructed(evidence, title, IN_INSTRUCTION)) return true;
    return (
      memory.knowsPrompt &&
      !(title.bits & NAMED_SOURCE) &&
      dates.some(({ source, bits }) => source === title.source && bits & FREE_TEXT)
    );
  });
}
