import { stemmer } from 'stemmer';
import { hostAndParents } from '../actions/hosts.ts';
import { fold, list } from '../text/fold.ts';
import { lazy, memoise } from '../text/memo.ts';
import { CATEGORIES } from './categories.ts';
import type { OwnCategory } from './goals.ts';
import type { Category } from './vocabulary/category.ts';

/** A word, phrase or site found in a text, with the categories that it points to. */
export interface Term {
  /** The term as it appears in the text. */
  readonly word: string;
  readonly stem: string;
  /** The categories that this term alone is enough to show. */
  readonly shows: readonly string[];
  /** The categories in which the term is common, but which it does not prove. */
  readonly hints: readonly string[];
}

interface Entry {
  readonly written: string;
  readonly category: string;
  readonly isHint: boolean;
}

type Stemmed = Entry & { readonly stems: readonly string[] };

/** A token's meaning as a single word, and the phrases that start with it, keyed by the stem of their second word. */
interface TokenInfo {
  readonly stem: string;
  readonly alone: Term | undefined;
  readonly phrases: ReadonlyMap<string, readonly Stemmed[]>;
}

const NO_TOKEN_INFO: TokenInfo = { stem: '', alone: undefined, phrases: new Map() };

/** The rest of a longer text is ignored. No description of one piece of work is this long. */
const MAX_CHARACTERS = 20_000;
const MAX_CACHED_TOKENS = 20_000;
const TOKEN = /[a-z\d\u00c0-\u024f]+|[\u3041-\u30fa\u30fc-\u9fff]+/g;
const HOST = /(?<![\w.@-])(?:[a-z\d-]{1,63}\.){1,6}[a-z]{2,12}(?![\w-])/g;

const STOP_WORDS = new Set(
  list(`a about after all also always an and any are as at be been before but by can com could did do does done don each every example for
  from get got had has have her his http https i if in into is it its just keep made make me more must my net never new no not of on one
  only or org other our out over s should so some than that the their them then there these they this three to two up us use was we were
  what when which while who will with without work would www you your`),
);

/**
 * Maps words to categories. An entry is stemmed only when a word with the same prefix turns up, which keeps hooks fast.
 */
export class Lexicon {
  readonly categories: Readonly<Record<string, Pick<Category, 'kind' | 'near'>>>;
  readonly #byPrefix = new Map<string, Entry[]>();
  readonly #byStem = new Map<string, Map<string, Stemmed[]>>();
  readonly #sites = new Map<string, string[]>();
  readonly #tokenCache = new Map<string, TokenInfo>();

  constructor(custom: readonly OwnCategory[]) {
    const added = custom.map(({ name, kind }) => [name, { near: '', kind }]);
    this.categories = { ...Object.fromEntries(added), ...CATEGORIES };
    for (const [category, { words, hints, sites }] of Object.entries(CATEGORIES)) {
      for (const written of list(words)) this.#add({ written, category, isHint: false });
      for (const written of list(hints)) this.#add({ written, category, isHint: true });
      for (const site of list(sites)) this.#sites.set(site, [...(this.#sites.get(site) ?? []), category]);
    }
    for (const { name, words, sites } of custom) {
      for (const word of words)
        this.#add({ written: fold(word).match(TOKEN)?.join('_') ?? '', category: name, isHint: false });
      // The user's category for a site replaces the built-in one.
      for (const site of sites) this.#sites.set(fold(site).replace(/^(?:\w+:\/\/)?(?:www\.|\*\.)?|\/.*/g, ''), [name]);
    }
  }

  /** The distinct meaningful terms of a text. */
  termsOf(raw: string): Term[] {
    const terms = new Map<string, Term>();
    let text = fold(raw.slice(0, MAX_CHARACTERS));
    if (text.includes('.')) text = text.replace(HOST, (host) => this.#takeSite(host, terms));
    const tokens = text.match(TOKEN) ?? [];
    for (let at = 0; at < tokens.length; ) {
      const token = tokens[at] as string;
      if (token.charCodeAt(0) > 0x3000) {
        this.#takeUnspaced(token, terms);
        at++;
      } else {
        at += this.#takeSpaced(tokens, at, terms);
      }
    }
    return [...terms.values()];
  }

  /** The stems of a text's meaningful words, in order and with their repeats. */
  stemsOf(text: string): string[] {
    return (fold(text.slice(0, MAX_CHARACTERS)).match(TOKEN) ?? []).flatMap((token) =>
      token.charCodeAt(0) > 0x3000
        ? this.termsOf(token).map(({ stem }) => stem)
        : (this.#infoOf(token).alone?.stem ?? []),
    );
  }

  #add(entry: Entry): void {
    const start = indexPrefixOf(entry.written);
    const entries = this.#byPrefix.get(start);
    if (entries) entries.push(entry);
    else this.#byPrefix.set(start, [entry]);
  }

  /** Adds a term if the host is a known site. Returns the text that remains to be read as words. */
  #takeSite(host: string, terms: Map<string, Term>): string {
    const site = hostAndParents(host).find((name) => this.#sites.has(name));
    if (site)
      terms.set(site, {
        word: site,
        stem: stemOf(site.split('.')[0] ?? ''),
        shows: this.#sites.get(site) ?? [],
        hints: [],
      });
    return site ? ' ' : host;
  }

  /** Adds the longest phrase or word that starts at `at`, and returns how many tokens it took. */
  #takeSpaced(tokens: readonly string[], at: number, terms: Map<string, Term>): number {
    const { alone, phrases } = this.#infoOf(tokens[at] as string);
    const fits = ({ stems }: Stemmed): boolean =>
      stems.every((expected, offset) => offset === 0 || expected === this.#infoOf(tokens[at + offset] ?? '').stem);
    const next = phrases.size > 0 ? phrases.get(this.#infoOf(tokens[at + 1] ?? '').stem) : undefined;
    const fitting = next?.filter(fits) ?? [];
    const length = fitting.reduce((longest, { stems }) => Math.max(longest, stems.length), 1);
    const longest = fitting.filter(({ stems }) => stems.length === length);
    const term = longest[0]
      ? termOf(tokens.slice(at, at + length).join(' '), longest[0].stems.join(' '), longest)
      : alone;
    if (term) terms.set(term.stem, term);
    return length;
  }

  #infoOf(token: string): TokenInfo {
    let info = this.#tokenCache.get(token);
    if (info) return info;
    if (token.length > 40 || /\d{4}/.test(token)) return NO_TOKEN_INFO;
    const stem = stemOf(token);
    const entries = this.#stemmedEntries(indexPrefixOf(token)).get(stem) ?? [];
    const words = entries.filter(({ stems }) => stems.length === 1);
    // An exact match wins over a match by stem, because unrelated words such as "animation" and "animal" share a stem.
    const exact = words.filter(({ written }) => written === token || `${written}s` === token);
    const isEmpty = STOP_WORDS.has(token) || (words.length === 0 && /^(?:.?|\d+)$/.test(token));
    const phrases = new Map<string, Stemmed[]>();
    for (const entry of entries)
      if (entry.stems[1]) phrases.set(entry.stems[1], [...(phrases.get(entry.stems[1]) ?? []), entry]);
    info = { stem, phrases, alone: isEmpty ? undefined : termOf(token, stem, exact.length > 0 ? exact : words) };
    if (this.#tokenCache.size >= MAX_CACHED_TOKENS) this.#tokenCache.clear();
    this.#tokenCache.set(token, info);
    return info;
  }

  #takeUnspaced(text: string, terms: Map<string, Term>): void {
    for (let at = 0; at < text.length; ) {
      const fitting = (this.#byPrefix.get(text.charAt(at)) ?? []).filter(({ written }) => text.startsWith(written, at));
      const length = fitting.reduce((longest, { written }) => Math.max(longest, written.length), 0);
      const word = text.slice(at, at + (length || 2));
      // Text without spaces cannot be split without a dictionary, so any two adjacent characters are treated as a word.
      if (length > 0 || /^[\u30a1-\u9fff]{2}$/.test(word))
        terms.set(
          word,
          termOf(
            word,
            word,
            fitting.filter(({ written }) => written.length === length),
          ),
        );
      at += length || 1;
    }
  }

  #stemmedEntries(start: string): Map<string, Stemmed[]> {
    let stemmed = this.#byStem.get(start);
    if (!stemmed) {
      stemmed = new Map();
      for (const entry of this.#byPrefix.get(start) ?? []) {
        const stems = entry.written.split('_').map((word) => stemOf(word));
        stemmed.set(stems[0] as string, [...(stemmed.get(stems[0] as string) ?? []), { ...entry, stems }]);
      }
      this.#byStem.set(start, stemmed);
    }
    return stemmed;
  }
}

/** Most configs add no category, so one lexicon serves them all, however often they are read again. */
const builtIn = lazy(() => new Lexicon([]));

export const lexiconFor = memoise((custom: readonly OwnCategory[]) =>
  custom.length === 0 ? builtIn() : new Lexicon(custom),
);

function indexPrefixOf(word: string): string {
  return word.slice(0, word.charCodeAt(0) > 0x3000 ? 1 : 2);
}

function termOf(word: string, stem: string, entries: readonly Entry[]): Term {
  const named = (isHint: boolean): string[] =>
    entries.flatMap((entry) => (entry.isHint === isHint ? entry.category : []));
  return { word, stem, shows: named(false), hints: named(true) };
}

function stemOf(word: string): string {
  return /\d/.test(word) ? word : stemmer(word);
}
