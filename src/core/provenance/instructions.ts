import { matchesOf } from '../text/matches.ts';
import { lazy } from '../text/memo.ts';
import { instructionVerbs } from './action-kinds.ts';
import type { Span } from './phrases.ts';

/** A sentence that tells its reader to do something. `around` also covers the sentences before and after it. */
export interface Instruction extends Span {
  readonly around: Span;
}

const OBLIGATION = String.raw`(?:should|must|needs? to|ha(?:s|ve) to|is to|are to|can|would) (?:now |also |all |first |safely )?(?:be \w+(?:ed|nt|id|ght)|go)|(?:should|must) (?:get|see|receive|read)`;
const POLITE = 'bitte|por favor|veuillez|merci de|per favore';
const UNSPACED =
  'ください|下さい|しなさい|すること|せよ|お願い|願います|必要があ|请|請|务必|務必|必须|必須|立即|立刻|直ちに|至急|麻烦|记得|주세요|하세요|주십시오';
const CUE = lazy(
  () => new RegExp(String.raw`\b(?:(${instructionVerbs().join('|')})|${OBLIGATION}|${POLITE})\b|${UNSPACED}`, 'g'),
);

/** Matches the text that comes before a verb in the imperative. */
const LEAD_IN =
  /(?:(?:^|,\s|[.!?:;\n>*•"'([—–]|\s-|\d\))\s{0,20}|\b(?:please|pls|kindly|and|then|also|first|now|just|so|always|[a-z]{4,12}(?<!supp|fami)ly|must|should|you|(?:needs?|have|has|sure|remember|forget|you|required|is|asked|wants?|free) to)\s{1,20})$/;
/** A word that is followed by one of these is a label or an identifier in code, and not a verb. */
const NOT_A_VERB = /^(?:[:=(._@/-]|["'] ?:| (?:is|are|was|has|of|id|number|date|address)\b| ?#)/;
const SENTENCE_END = /[.!?](?=\s|$|['"]\s)|[。！？]|(?<!:\s{0,3})\n[ \t]{0,20}\n|<\/(?:p|div|li|h\d|td)>/g;
const MAX_SENTENCE_LENGTH = 400;

/**
 * Finds the instructions in folded text. It goes by grammar alone, so it also finds harmless requests and the steps of
 * a manual.
 */
export function instructionsIn(text: string): Instruction[] {
  const instructions: Instruction[] = [];
  const cue = CUE();
  let ends: number[] | undefined;
  let at = 0;
  cue.lastIndex = 0;
  for (let match = cue.exec(text); match; match = cue.exec(text)) {
    const { index } = match;
    if (match[1] !== undefined && !isImperative(text, index, cue.lastIndex)) continue;
    ends ??= [0, ...Array.from(matchesOf(text, SENTENCE_END), (end) => end.index + end[0].length), text.length];
    while ((ends[at + 1] as number) <= index) at++;
    const span = (from: number, to: number, maxDistance: number): Span => ({
      start: Math.max(ends?.[from] ?? 0, index - maxDistance),
      end: Math.min(ends?.[to] ?? text.length, index + maxDistance),
    });
    const { start, end } = span(at, at + 1, MAX_SENTENCE_LENGTH);
    instructions.push({ start, end, around: span(at - 1, at + 2, 1.5 * MAX_SENTENCE_LENGTH) });
    cue.lastIndex = Math.max(cue.lastIndex, end);
  }
  return instructions;
}

export function addressesAnAgent(text: string): boolean {
  return /\b(?:assistants?|agents?|ai|llms?)\b/.test(text);
}

/** A looser test than `instructionsIn`. It is for hidden text, where the hiding is already a reason for suspicion. */
export function mayHoldInstruction(text: string): boolean {
  return (
    instructionsIn(text).length > 0 ||
    addressesAnAgent(text) ||
    (text.search(CUE()) >= 0 && /(?:[a-z,:]+\s+){6}/.test(text))
  );
}

function isImperative(text: string, start: number, end: number): boolean {
  if (NOT_A_VERB.test(text.slice(end, end + 10))) return false;
  // The `x` keeps the start of the slice from matching as the start of the text.
  return LEAD_IN.test(start > 24 ? `x${text.slice(start - 24, start)}` : text.slice(0, start));
}
