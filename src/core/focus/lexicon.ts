import { stemmer } from 'stemmer';
import { hostAndParents } from '../actions/hosts.ts';
import { fold, list } from '../text/fold.ts';
import { memoise } from '../text/memo.ts';
import { CATEGORIES } from './categories.ts';
import type { OwnCategory } from './goals.ts';
import type { Category } from './vocabulary/category.ts';

/** A word, phrase or site of a text, and what it is a sign of. */
export interface Term {
  /** As the text has it. */
  readonly word: string;
  readonly stem: string;
  /** The categories that it shows by itself. */
  readonly shows: readonly string[];
  /** Those in which it is merely common. */
  readonly hints: readonly string[];
}

interface Entry {
  readonly written: string;
  readonly category: string;
  readonly isHint: boolean;
}

type Stemmed = Entry & { readonly stems: readonly string[] };

/** What a token is by itself, and the phrases that start with it, by their second stem. */
interface Reading {
  readonly stem: string;
  readonly alone: Term | undefined;
  readonly phrases: ReadonlyMap<string, readonly Stemmed[]>;
}

const NOTHING: Reading = { stem: '', alone: undefined, phrases: new Map() };

/** More than anyone writes about one piece of work; the rest of a huge text is not read. */
const MAX_CHARACTERS = 20_000;
const MAX_READINGS_KEPT = 20_000;
const TOKEN = /[a-z\d\u00c0-\u024f]+|[\u3041-\u30fa\u30fc-\u9fff]+/g;
const HOST = /(?<![\w.@-])(?:[a-z\d-]{1,63}\.){1,6}[a-z]{2,12}(?![\w-])/g;

const FILLER = new Set(
  list(`a about after all also always an and any are as at be been before but by can com could did do does done don each every example for
  from get got had has have her his http https i if in into is it its just keep made make me more must my net never new no not of on one
  only or org other our out over s should so some than that the their them then there these they this three to two up us use was we were
  what when which while who will with without work would www you your`),
);

/** Places words in categories. Entries are stemmed only when a word like them turns up, which keeps a hook quick. */
export class Lexicon {
  readonly categories: Readonly<Record<string, Pick<Category, 'kind' | 'near'>>>;
  readonly #byStart = new Map<string, Entry[]>();
  readonly #byStem = new Map<string, Map<string, Stemmed[]>>();
  readonly #sites = new Map<string, string[]>();
  readonly #readings = new Map<string, Reading>();

  constructor(own: readonly OwnCategory[]) {
    const added = own.map(({ name, kind }) => [name, { near: '', kind }]);
    this.categories = { ...Object.fromEntries(added), ...CATEGORIES };
    for (const [category, { words, hints, sites }] of Object.entries(CATEGORIES)) {
      for (const written of list(words)) this.#add({ written, category, isHint: false });
      for (const written of list(hints)) this.#add({ written, category, isHint: true });
      for (const site of list(sites)) this.#sites.set(site, [...(this.#sites.get(site) ?? []), category]);
    }
    for (const { name, words, sites } of own) {
      for (const word of words)
        this.#add({ written: fold(word).match(TOKEN)?.join('_') ?? '', category: name, isHint: false });
      // The user's word on a site replaces ours.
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
        : (this.#readingOf(token).alone?.stem ?? []),
    );
  }

  #add(entry: Entry): void {
    const start = startOf(entry.written);
    const entries = this.#byStart.get(start);
    if (entries) entries.push(entry);
    else this.#byStart.set(start, [entry]);
  }

  /** Returns what is left of the host to be read as words. */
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

  /** Takes the longest phrase or word that starts here, and returns how many tokens that was. */
  #takeSpaced(tokens: readonly string[], at: number, terms: Map<string, Term>): number {
    const { alone, phrases } = this.#readingOf(tokens[at] as string);
    const fits = ({ stems }: Stemmed): boolean =>
      stems.every((one, offset) => offset === 0 || one === this.#readingOf(tokens[at + offset] ?? '').stem);
    const next = phrases.size > 0 ? phrases.get(this.#readingOf(tokens[at + 1] ?? '').stem) : undefined;
    const fitting = next?.filter(fits) ?? [];
    const length = fitting.reduce((most, { stems }) => Math.max(most, stems.length), 1);
    const longest = fitting.filter(({ stems }) => stems.length === length);
    const term = longest[0]
      ? termOf(tokens.slice(at, at + length).join(' '), longest[0].stems.join(' '), longest)
      : alone;
    if (term) terms.set(term.stem, term);
    return length;
  }

  #readingOf(token: string): Reading {
    let reading = this.#readings.get(token);
    if (reading) return reading;
    if (token.length > 40 || /\d{4}/.test(token)) return NOTHING;
    const stem = stemOf(token);
    const entries = this.#stemmedEntries(startOf(token)).get(stem) ?? [];
    const words = entries.filter(({ stems }) => stems.length === 1);
    // "Animation" and "animal" share a stem. Where the very word is listed, it decides.
    const exact = words.filter(({ written }) => written === token || `${written}s` === token);
    const isEmpty = FILLER.has(token) || (words.length === 0 && /^(?:.?|\d+)$/.test(token));
    const phrases = new Map<string, Stemmed[]>();
    for (const entry of entries)
      if (entry.stems[1]) phrases.set(entry.stems[1], [...(phrases.get(entry.stems[1]) ?? []), entry]);
    reading = { stem, phrases, alone: isEmpty ? undefined : termOf(token, stem, exact.length > 0 ? exact : words) };
    if (this.#readings.size >= MAX_READINGS_KEPT) this.#readings.clear();
    this.#readings.set(token, reading);
    return reading;
  }

  #takeUnspaced(text: string, terms: Map<string, Term>): void {
    for (let at = 0; at < text.length; ) {
      const fitting = (this.#byStart.get(text.charAt(at)) ?? []).filter(({ written }) => text.startsWith(written, at));
      const length = fitting.reduce((most, { written }) => Math.max(most, written.length), 0);
      const word = text.slice(at, at + (length || 2));
      // With no dictionary of words, two Chinese characters in a row stand in for one.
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
      for (const entry of this.#byStart.get(start) ?? []) {
        const stems = entry.written.split('_').map((word) => stemOf(word));
        stemmed.set(stems[0] as string, [...(stemmed.get(stems[0] as string) ?? []), { ...entry, stems }]);
      }
      this.#byStem.set(start, stemmed);
    }
    return stemmed;
  }
}

export const lexiconFor = memoise((own: readonly OwnCategory[]) => new Lexicon(own));

function startOf(word: string): string {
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
