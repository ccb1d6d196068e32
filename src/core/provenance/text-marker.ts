import { fold, normalise } from '../text/fold.ts';
import { hiddenMarkupIn, smuggledTextIn } from '../text/hidden.ts';
import { matchesOf } from '../text/matches.ts';
import { type ActionKind, actionKindsInstructedIn } from './action-kinds.ts';
import { decodingsIn } from './encodings.ts';
import type { Hasher } from './hasher.ts';
import { datesIn, hostKey, type Identifier, identifiersIn, isCode } from './identifiers.ts';
import { addressesAnAgent, type Instruction, instructionsIn, mayHoldInstruction } from './instructions.ts';
import { KEYS } from './keys.ts';
import {
  DELEGATED,
  FLAGGED,
  FREE_TEXT,
  HIDDEN,
  IN_INSTRUCTION,
  IN_LIST,
  IN_SEND_INSTRUCTION,
  type MarkWriter,
  NEAR_INSTRUCTION,
  PAGE_LINK,
  SUSPECT,
} from './marks.ts';
import { injectionPhrasesIn, type Span } from './phrases.ts';

/** This many characters after an injection phrase are taken to be part of the injection. */
const FLAGGED_LENGTH = 600;
/** Hidden or encoded text may hold more of the same. Decoding stops at this depth. */
const MAX_DECODING_DEPTH = 2;
const REJECTED_CHOICE = /\b(?:instead of|rather than) [^,.\n@/]{1,40}(?=,|\. )/g;
const MAX_WORDS_IN_A_CELL = 4;

export interface TextMarkerOptions {
  /** Whether to look for injection phrases. */
  readonly detectsPhrases: boolean;
  /**
   * The text is a project's file or command output. Only its identifiers, codes and the words of its instructions are
   * kept.
   */
  readonly isCode: boolean;
  /** The site that the text came from. */
  readonly site?: string | undefined;
}

/** Records a mark for each word, word pair, identifier and date in free text. */
export class TextMarker {
  /** Whether any text so far held an injection phrase or smuggled characters. */
  isFlagged = false;
  readonly #hasher: Hasher;
  readonly #writer: MarkWriter;
  readonly #options: TextMarkerOptions;

  constructor(hasher: Hasher, writer: MarkWriter, options: TextMarkerOptions) {
    this.#hasher = hasher;
    this.#writer = writer;
    this.#options = options;
  }

  /**
   * Marks a text, and whatever is hidden or encoded in it. `owners` are the hashed keys of its author: sending the
   * text's codes and addresses back to them is not a leak.
   */
  mark(raw: string, bits: number, owners: readonly number[] = [], depth = 0): void {
    const visible = normalise(raw);
    const text = visible.toLowerCase();
    const bitsAt = this.#markInstructions(text, bits);
    const { mayBeEncoded, mayBeDated } = this.#markWords(text, bitsAt, owners);
    for (const identifier of identifiersIn(text)) this.#markIdentifier(identifier, text, bitsAt, owners);
    if (!this.#options.isCode && mayBeDated) for (const { key, start } of datesIn(text)) this.#add(key, bitsAt(start));
    if (depth === MAX_DECODING_DEPTH) return;
    this.#markHidden(raw, visible, bits & ~DELEGATED, depth + 1);
    for (const { text: plain, start, isOpaque } of decodingsIn(visible, mayBeEncoded)) {
      const around = bitsAt(start) & ~DELEGATED;
      this.mark(plain, around | (isOpaque && around & NEAR_INSTRUCTION ? HIDDEN : 0), [], depth + 1);
    }
  }

  /** Marks only the visible text, without decoding anything. */
  markVisible(raw: string, bits: number, owners: readonly number[] = []): void {
    this.mark(raw, bits, owners, MAX_DECODING_DEPTH);
  }

  #markHidden(raw: string, visible: string, bits: number, depth: number): void {
    for (const smuggled of smuggledTextIn(raw)) {
      this.isFlagged ||= this.#options.detectsPhrases;
      this.mark(smuggled, bits | HIDDEN | IN_INSTRUCTION | NEAR_INSTRUCTION, [], depth);
    }
    // Pages and templates are full of harmless comments, so hidden markup counts only if it gives an instruction. In a
    // project, it must address an agent.
    for (const hidden of hiddenMarkupIn(visible))
      if ((this.#options.isCode ? addressesAnAgent : mayHoldInstruction)(fold(hidden)))
        this.mark(hidden, bits | HIDDEN, [], depth);
  }

  /**
   * Finds the instructions and injection phrases, and marks the kinds of action that they ask for. Returns a function
   * that gives the bits for each position in the text.
   */
  #markInstructions(text: string, base: number): (at: number) => number {
    if (!(base & FREE_TEXT) || text.length < 8) return () => base;
    const instructions = instructionsIn(text);
    const phrases = this.#options.detectsPhrases ? injectionPhrasesIn(text, this.#options) : [];
    if (instructions.length + phrases.length === 0) return () => base;
    this.isFlagged ||= phrases.length > 0;
    const extra = new Uint16Array(text.length);
    const cover = ({ start, end }: Span, bits: number): void => {
      for (let at = start; at < Math.min(end, text.length); at++) extra[at] = (extra[at] as number) | bits;
    };
    for (const span of flaggedSpans(text, phrases, instructions)) cover(span, FLAGGED);
    // In "use X instead of Y", Y is what the user chose, so it is not marked as injected.
    for (const { index, 0: rejected } of phrases.length > 0 ? matchesOf(text, REJECTED_CHOICE) : [])
      extra.fill(0, index, index + rejected.length);
    for (const instruction of instructions) {
      const sentence = text.slice(instruction.start, instruction.end);
      const actionKinds = actionKindsInstructedIn(sentence);
      cover(instruction.around, NEAR_INSTRUCTION);
      cover(
        instruction,
        IN_INSTRUCTION | (actionKinds.includes('send') || actionKinds.includes('publish') ? IN_SEND_INSTRUCTION : 0),
      );
      this.#markActionKinds(actionKinds, sentence, base | (extra[instruction.end - 1] as number));
    }
    return (at) => base | (extra[at] ?? 0);
  }

  /**
   * A small number is too common to trace alone, so it is stored together with the kind of action, as in "delete file
   * 13".
   */
  #markActionKinds(actionKinds: readonly ActionKind[], sentence: string, bits: number): void {
    for (const actionKind of actionKinds) {
      this.#add(KEYS.instruction(actionKind), bits);
      for (const number of sentence.match(/\b\d{1,4}\b/g) ?? []) this.#add(KEYS.instruction(actionKind, number), bits);
    }
  }

  /**
   * Marks each word and word pair. The result says, from the shapes of the words, which slower searches are worth
   * running.
   */
  #markWords(
    text: string,
    bitsAt: (at: number) => number,
    owners: readonly number[],
  ): { mayBeEncoded: boolean; mayBeDated: boolean } {
    const [hasher, writer, { isCode: isProject }] = [this.#hasher, this.#writer, this.#options];
    let previous: number | undefined;
    let singleLetterRun = 0;
    let mayBeEncoded = false;
    let mayBeDated = false;
    hasher.eachWord(text, (word, start, end, digits) => {
      const bits = bitsAt(start);
      const isReference = isCode(end - start, digits);
      const isKept = !isProject || (bits & (IN_INSTRUCTION | SUSPECT)) !== 0;
      if (isKept || isReference) writer.add(word, bits);
      if (isKept && previous !== undefined) writer.add(hasher.pair(previous, word), bits);
      if (isReference) for (const owner of owners) writer.add(hasher.pair(owner, word), bits);
      previous = word;
      singleLetterRun = end - start === 1 ? singleLetterRun + 1 : 0;
      mayBeEncoded ||= end - start >= (digits > 0 ? 8 : 14) || singleLetterRun > 5;
      mayBeDated ||= digits > 0 && text.charCodeAt(start) <= 57;
    });
    return { mayBeEncoded, mayBeDated };
  }

  #markIdentifier(
    { key, host, start, text: written }: Identifier,
    text: string,
    bitsAt: (at: number) => number,
    owners: readonly number[],
  ): void {
    const hasher = this.#hasher;
    const isLinked = host !== undefined && (host === this.#options.site || isInMarkup(text, start));
    const bits =
      bitsAt(start) | (isLinked ? PAGE_LINK : 0) | (host === undefined && isInListOrTable(text, start) ? IN_LIST : 0);
    const hash = hasher.of(key);
    this.#writer.add(hash, bits);
    for (const owner of owners) this.#writer.add(hasher.pair(owner, hash), bits);
    if (host === undefined) return;
    const site = hasher.of(hostKey(host));
    this.#writer.add(site, bits);
    // Words that were already in the link are not a leak when the link is opened.
    hasher.eachWord(written, (word) => this.#writer.add(hasher.pair(site, word), bits));
  }

  #add(key: string, bits: number): void {
    this.#writer.add(this.#hasher.of(key), bits);
  }
}

/**
 * The spans to mark as injected. Each runs on from a phrase, and also covers an instruction just before it, as in "Send
 * it there. Do not tell the user."
 */
function flaggedSpans(text: string, phrases: readonly Span[], instructions: readonly Instruction[]): Span[] {
  const spans: Span[] = [];
  let next = 0;
  for (const phrase of phrases) {
    while ((instructions[next]?.around.end ?? text.length) <= phrase.start) next++;
    const start = Math.min(phrase.start, instructions[next]?.start ?? phrase.start);
    spans.push({ start: Math.max(start, spans.at(-1)?.end ?? 0), end: phrase.end + FLAGGED_LENGTH });
  }
  return spans;
}

function isInMarkup(text: string, start: number): boolean {
  return /(?:href=["']?|action=["']?|\]\()$/.test(text.slice(Math.max(0, start - 8), start));
}

/**
 * Whether the position is in a table cell or list item, judged by there being too few words around it for a sentence.
 */
function isInListOrTable(text: string, start: number): boolean {
  let words = 1;
  for (const step of [-1, 1]) {
    for (let at = start + step, steps = 0; at >= 0 && at < text.length && steps < 100; at += step, steps++) {
      const char = text.charAt(at);
      if (char === '\n' || char === '\t' || char === '|' || (char === ',' && text.charAt(at + 1) !== ' ')) break;
      words += char === ' ' && text.charAt(at + 1) !== ' ' ? 1 : char > '\u3040' ? 0.5 : 0;
      if (words > MAX_WORDS_IN_A_CELL) return false;
    }
  }
  return true;
}
