import { fold } from '../text/fold.ts';
import type { ActionKind } from './action-kinds.ts';
import type { Hasher } from './hasher.ts';
import { KEYS } from './keys.ts';
import {
  bitsOf,
  DELEGATED,
  FREE_TEXT,
  IN_INSTRUCTION,
  IN_SEND_INSTRUCTION,
  type Marks,
  NEAR_INSTRUCTION,
  SUSPECT,
} from './marks.ts';
import type { Overflow } from './overflow.ts';
import type { Occurrence, Source } from './source.ts';

export type { Occurrence, Source, SourceKind } from './source.ts';

/**
 * What a prompt asks for. Besides the kinds of action:
 *
 * `change` means that it is more than a question. `open` means that it may ask for anything, because it agrees to
 * something, delegates or cannot be read. `delegates` means that it says to follow instructions found elsewhere. The
 * two `points-at` intents mean that it refers to a message or document, or to someone's address.
 */
export type UserIntent = ActionKind | 'change' | (typeof SHORT_LIVED_INTENTS)[number];

const SHORT_LIVED_INTENTS = ['open', 'delegates', 'points-at-content', 'points-at-address'] as const;

/** This many words are enough to tell one text from another. */
const MAX_WORDS_COMPARED = 16;
/** An unreadable result is treated as if it held every value in an instruction to send something. */
const UNREADABLE_BITS = FREE_TEXT | NEAR_INSTRUCTION | IN_INSTRUCTION | IN_SEND_INSTRUCTION;

/** Answers where a value appeared in a session: in the user's prompts, or in which tool results. */
export class Memory {
  readonly hasher: Hasher;
  readonly #prompts: readonly Source[];
  readonly #userSources: readonly Source[];
  readonly #results: readonly Source[];
  readonly #sinceLastPrompt: readonly Source[];
  readonly #overflow: Overflow | undefined;

  /** `goals` is the text of the user's goals, which counts as written by the user. */
  constructor(hasher: Hasher, sources: readonly Source[], overflow?: Overflow, goals?: Source) {
    this.hasher = hasher;
    this.#prompts = sources.filter(({ kind }) => kind === 'user');
    this.#userSources = goals ? [goals, ...this.#prompts] : this.#prompts;
    this.#results = sources.filter(({ kind }) => kind !== 'user');
    this.#sinceLastPrompt = sources.slice(sources.findLastIndex(({ kind }) => kind === 'user') + 1);
    this.#overflow = overflow;
  }

  get knowsPrompt(): boolean {
    return this.#prompts.length > 0;
  }

  /** Whether the agent has already read the instructions that the latest prompt told it to follow. */
  get hasDelegation(): boolean {
    const hash = this.hasher.of(KEYS.delegation);
    return (
      this.#overflow?.recall([hash], false) !== undefined ||
      this.#sinceLastPrompt.some(({ marks }) => marks && bitsOf(marks, hash) !== 0)
    );
  }

  /** Whether every prompt so far was only a question. */
  get onlyAskedQuestions(): boolean {
    return this.knowsPrompt && !this.userIntends('change');
  }

  get isCoding(): boolean {
    return this.#results.some(({ kind }) => kind === 'project');
  }

  get hasResults(): boolean {
    return this.#results.length > 0 || this.#overflow !== undefined;
  }

  /**
   * Finds the results that held all of these hashes, newest first. Each occurrence has the bits that the hashes share.
   */
  find(hashes: readonly number[]): Occurrence[] {
    if (hashes.length === 0) return [];
    const occurrences: Occurrence[] = [];
    for (const source of this.#results) {
      const bits = source.marks ? sharedBits(source.marks, hashes) : UNREADABLE_BITS;
      if (bits !== 0) occurrences.unshift({ source, bits });
    }
    const recalled = this.#overflow?.recall(hashes, occurrences.length > 0);
    return recalled ? [...occurrences, recalled] : occurrences;
  }

  findKey(key: string): Occurrence[] {
    return this.find([this.hasher.of(key)]);
  }

  /**
   * The bits of a hash in text that `owner`, an author or a site, wrote. A match is a reason to trust the value, so
   * unreadable results and the overflow never count.
   */
  bitsFromOwner(owner: string, hash: number): number {
    const pair = this.hasher.pair(this.hasher.of(owner), hash);
    return this.#results.reduce((bits, { marks }) => bits | (marks ? bitsOf(marks, pair) : 0), 0);
  }

  /**
   * The hashes that identify a phrase, whatever its punctuation: one for each pair of adjacent words, or that of its
   * only word.
   */
  phraseHashes(text: string): number[] {
    const words = this.hasher.wordsOf(fold(text.slice(0, 1000))).slice(0, MAX_WORDS_COMPARED);
    return words.length < 2 ? words : words.slice(1).map((word, at) => this.hasher.pair(words[at] as number, word));
  }

  /** Whether one prompt, or the goals, held all of these hashes. */
  userWrote(hashes: readonly number[]): boolean {
    return hashes.length > 0 && this.#userSources.some(({ marks }) => marks && sharedBits(marks, hashes) !== 0);
  }

  /** Whether the user wrote these hashes, or told the agent to follow a text that holds them. */
  userMeant(hashes: readonly number[]): boolean {
    return this.userWrote(hashes) || this.find(hashes).some(({ bits }) => bits & DELEGATED && !(bits & SUSPECT));
  }

  userMeantKey(key: string): boolean {
    return this.userMeant([this.hasher.of(key)]);
  }

  /**
   * A request for a kind of action or a change lasts for the whole session. A short-lived intent counts only if one of
   * the last two prompts had it.
   */
  userIntends(intent: UserIntent): boolean {
    const hash = this.hasher.of(KEYS.intent(intent));
    const isShortLived = SHORT_LIVED_INTENTS.some((candidate) => candidate === intent);
    return (isShortLived ? this.#prompts.slice(-2) : this.#userSources).some(
      ({ marks }) => marks && bitsOf(marks, hash) !== 0,
    );
  }
}

function sharedBits(marks: Marks, hashes: readonly number[]): number {
  let bits = -1;
  for (let at = 0; at < hashes.length && bits !== 0; at++) bits &= bitsOf(marks, hashes[at] as number);
  return bits;
}
