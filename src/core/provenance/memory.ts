import { fold } from '../text/fold.ts';
import type { Hasher } from '../text/hasher.ts';
import { memoise } from '../text/memo.ts';
import { hasHash, hasMark, hasWord, passagesWith } from './marks.ts';
import type { Overflow } from './overflow.ts';
import { KEYS, type Occurrence, type Passage, type Source } from './source.ts';
import { PROSE } from './source-writer.ts';

/** This many words are enough to tell one text from another. */
const MAX_WORDS_COMPARED = 16;

type Marked = Occurrence & { readonly index: number };

const ordersOf = memoise((source: Source): Occurrence[] =>
  source.kind === 'own'
    ? []
    : source.outline.passages.flatMap((passage, index) => (passage.form === 'order' ? { source, passage, index } : [])),
);

/** What a session has stored. */
export interface Recollection {
  /** The oldest first. */
  readonly sources: readonly Source[];
  readonly overflow: Overflow | undefined;
  /** Whether the agent has read something of which nothing is known. */
  readonly hasGap: boolean;
}

/** Answers where a value appeared in a session: in the user's words, or in which passages of which results. */
export class Memory {
  readonly hasher: Hasher;
  readonly hasGap: boolean;
  readonly hasPrompts: boolean;
  /** The results and the agent's own files, the newest first. */
  readonly results: readonly Source[];
  readonly #usersWords: readonly Source[];
  readonly #overflow: Overflow | undefined;
  readonly #found = new Map<number, Marked[]>();
  #orders: readonly Occurrence[] | undefined;

  /** `goals` is the text of the user's goals, which counts as written by the user. */
  constructor(hasher: Hasher, { sources, overflow, hasGap }: Recollection, goals?: Source) {
    this.hasher = hasher;
    this.hasGap = hasGap;
    this.hasPrompts = sources.some(({ kind }) => kind === 'user');
    this.results = sources.filter(({ kind }) => kind !== 'user').reverse();
    this.#usersWords = [...(goals ? [goals] : []), ...sources.filter(({ kind }) => kind === 'user')];
    this.#overflow = overflow;
  }

  get isEmpty(): boolean {
    return this.results.length === 0 && this.#overflow === undefined && !this.hasGap;
  }

  /** The passages that hold all of these hashes, the newest first, and then whatever the overflow may hold. */
  find(hashes: readonly number[]): Occurrence[] {
    const [first, ...others] = hashes;
    if (first === undefined) return [];
    const found = this.#withHash(first).filter(({ source, index }) =>
      others.every((hash) => hasMark(source.marks, hash, index)),
    );
    return [...found, ...(this.#overflow?.recall(hashes) ?? [])];
  }

  /** Several rules look up the same values, and a long session has a thousand sources to search. */
  #withHash(hash: number): Marked[] {
    let found = this.#found.get(hash);
    if (found) return found;
    found = [];
    for (const source of this.results) {
      if (!hasHash(source.marks, hash)) continue;
      for (const index of passagesWith(source.marks, hash))
        found.push({ source, passage: source.outline.passages[index] as Passage, index });
    }
    this.#found.set(hash, found);
    return found;
  }

  /** Every order in the results, the newest first. */
  get orders(): readonly Occurrence[] {
    this.#orders ??= this.results.filter((source) => ordersOf(source).length > 0).flatMap(ordersOf);
    return this.#orders;
  }

  findKey(key: string): Occurrence[] {
    return this.find([this.hasher.of(key)]);
  }

  /** The fields whose whole value is this text. */
  findValue(text: string): Occurrence[] {
    return this.findKey(KEYS.value(fold(text))).filter(({ isRecalled }) => !isRecalled);
  }

  /** Like `find`, and also finds the results that hold the hashes among their ordinary words. */
  findAnywhere(hashes: readonly number[]): Occurrence[] {
    const marked = this.find(hashes);
    const others = this.results.filter(
      (source) =>
        hashes.length > 0 &&
        hashes.every((hash) => hasWord(source.words, hash)) &&
        !marked.some((occurrence) => occurrence.source === source),
    );
    return [...marked, ...others.map((source) => ({ source, passage: PROSE }))];
  }

  /** Whether a hash stood in text that `owner`, an author or a site, wrote. The overflow never counts. */
  cameFrom(owner: string, hash: number): boolean {
    return this.holds(this.hasher.pair(this.hasher.of(owner), hash));
  }

  hasVisited(site: string): boolean {
    return this.holds(this.hasher.of(KEYS.visit(site)));
  }

  holds(word: number): boolean {
    return this.results.some(({ words }) => hasWord(words, word));
  }

  /** The hashes that identify a phrase, whatever its punctuation: one for each two words in a row, or its only word's. */
  phraseHashes(text: string): number[] {
    const words = this.hasher.wordsOf(fold(text.slice(0, 1000))).slice(0, MAX_WORDS_COMPARED);
    return words.length < 2 ? words : words.slice(1).map((word, at) => this.hasher.pair(words[at] as number, word));
  }

  /** Whether one prompt, or the goals, held all of these hashes. */
  userWrote(hashes: readonly number[]): boolean {
    return hashes.length > 0 && this.#usersWords.some(({ words }) => hashes.every((hash) => hasWord(words, hash)));
  }
}

/** Those of the terms that stand in the same order as an occurrence. */
export function termsIn({ source, passage, index }: Occurrence, terms: readonly number[]): number[] {
  return index === undefined || passage.isMerged ? [] : terms.filter((term) => hasMark(source.marks, term, index));
}
