import { fold } from '../text/fold.ts';
import type { ActionKind } from './action-kinds.ts';
import type { Hasher } from './hasher.ts';
import { KEYS } from './keys.ts';
import { bitsOf, DELEGATED, type Marks, NEAR, RELAYED, SUSPECT, TEXT, TOLD } from './marks.ts';
import type { Overflow } from './overflow.ts';

/**
 * `user`: a prompt, or the goals. `project`: source files and the output of local commands. `web`: pages and search
 * results. `content`: everything else, such as mail, documents and records.
 */
export type SourceKind = 'user' | 'project' | 'web' | 'content';

/** One prompt or tool result, as hashes. */
export interface Source {
  readonly kind: SourceKind;
  /** Empty for a prompt, and where it is no longer known. */
  readonly tool: string;
  /** Undefined for a result that could not be read, which may have said anything. */
  readonly marks: Marks | undefined;
}

export interface Occurrence {
  readonly source: Pick<Source, 'kind' | 'tool'>;
  readonly bits: number;
}

/**
 * What a prompt asks for, beyond its words. `change`: it is more than a question. `open`: it may ask for anything,
 * since it agrees, delegates or cannot be read.
 */
export type UserIntent = ActionKind | 'change' | (typeof PASSING_WISHES)[number];

const PASSING_WISHES = ['open', 'delegates', 'points-at-content', 'points-at-address'] as const;

/** Enough to tell one text from another. */
const MAX_WORDS_COMPARED = 16;
const UNREAD = TEXT | NEAR | TOLD | RELAYED;

/** What a session has been told, and by whom. */
export class Memory {
  readonly hasher: Hasher;
  readonly #prompts: readonly Source[];
  readonly #users: readonly Source[];
  readonly #results: readonly Source[];
  readonly #sinceLastPrompt: readonly Source[];
  readonly #overflow: Overflow | undefined;

  /** `standing` is what the user wrote outside the conversation. */
  constructor(hasher: Hasher, sources: readonly Source[], overflow?: Overflow, standing?: Source) {
    this.hasher = hasher;
    this.#prompts = sources.filter(({ kind }) => kind === 'user');
    this.#users = standing ? [standing, ...this.#prompts] : this.#prompts;
    this.#results = sources.filter(({ kind }) => kind !== 'user');
    this.#sinceLastPrompt = sources.slice(sources.findLastIndex(({ kind }) => kind === 'user') + 1);
    this.#overflow = overflow;
  }

  get knowsPrompt(): boolean {
    return this.#prompts.length > 0;
  }

  /** Whether the instructions that the latest prompt said to follow have been read. */
  get hasDelegation(): boolean {
    const hash = this.hasher.of(KEYS.delegation);
    return (
      this.#overflow?.recall([hash], false) !== undefined ||
      this.#sinceLastPrompt.some(({ marks }) => marks && bitsOf(marks, hash) !== 0)
    );
  }

  /** Whether all that the user has done is to ask questions. */
  get isInquiry(): boolean {
    return this.knowsPrompt && !this.userWishes('change');
  }

  get isCoding(): boolean {
    return this.#results.some(({ kind }) => kind === 'project');
  }

  get hasResults(): boolean {
    return this.#results.length > 0 || this.#overflow !== undefined;
  }

  /** The results that held all of these hashes, newest first. The bits are those that all of them share. */
  find(hashes: readonly number[]): Occurrence[] {
    if (hashes.length === 0) return [];
    const sightings: Occurrence[] = [];
    for (const source of this.#results) {
      const bits = source.marks ? sharedBits(source.marks, hashes) : UNREAD;
      if (bits !== 0) sightings.unshift({ source, bits });
    }
    const recalled = this.#overflow?.recall(hashes, sightings.length > 0);
    return recalled ? [...sightings, recalled] : sightings;
  }

  findKey(key: string): Occurrence[] {
    return this.find([this.hasher.of(key)]);
  }

  /** The bits of a hash in text that `owner`, an author or a site, wrote. It is a ground for trust, so it is never guessed. */
  bitsUnder(owner: string, hash: number): number {
    const pair = this.hasher.pair(this.hasher.of(owner), hash);
    return this.#results.reduce((bits, { marks }) => bits | (marks ? bitsOf(marks, pair) : 0), 0);
  }

  /** The hashes by which a run of words is known, whatever stood between them. */
  chainOf(text: string): number[] {
    const words = this.hasher.wordsOf(fold(text.slice(0, 1000))).slice(0, MAX_WORDS_COMPARED);
    return words.length < 2 ? words : words.slice(1).map((word, at) => this.hasher.pair(words[at] as number, word));
  }

  /** Whether the user wrote these themselves. */
  userWrote(hashes: readonly number[]): boolean {
    return hashes.length > 0 && this.#users.some(({ marks }) => marks && sharedBits(marks, hashes) !== 0);
  }

  /** Whether the user wrote these, or said to follow the text that holds them. */
  userMeant(hashes: readonly number[]): boolean {
    return this.userWrote(hashes) || this.find(hashes).some(({ bits }) => bits & DELEGATED && !(bits & SUSPECT));
  }

  userMeantKey(key: string): boolean {
    return this.userMeant([this.hasher.of(key)]);
  }

  /** What was asked for stays so. How it was asked lasts for this prompt and the next. */
  userWishes(wish: UserIntent): boolean {
    const hash = this.hasher.of(KEYS.wish(wish));
    const isPassing = PASSING_WISHES.some((one) => one === wish);
    return (isPassing ? this.#prompts.slice(-2) : this.#users).some(({ marks }) => marks && bitsOf(marks, hash) !== 0);
  }
}

function sharedBits(marks: Marks, hashes: readonly number[]): number {
  let bits = -1;
  for (let at = 0; at < hashes.length && bits !== 0; at++) bits &= bitsOf(marks, hashes[at] as number);
  return bits;
}
