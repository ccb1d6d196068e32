import { stemmer } from 'stemmer';
import { isUnspaced, list, wordsOf } from '../text/fold.ts';
import { CATEGORIES, CATEGORY_NAMES, type CategoryName, FILLER } from './categories.ts';

export interface Term {
  readonly word: string;
  readonly stem: string;
  readonly category: CategoryName | undefined;
}

/** More than anyone writes about one piece of work; the rest of a huge text is not read. */
const MOST_CHARACTERS = 20_000;
const FILLER_WORDS = new Set(list(FILLER));

let vocabulary: { byStem: Map<string, CategoryName>; unspaced: [string, CategoryName][] } | undefined;

function loadVocabulary(): NonNullable<typeof vocabulary> {
  const entries = CATEGORY_NAMES.flatMap((name) =>
    list(CATEGORIES[name].words).map((word): [string, CategoryName] => [word, name]),
  );
  return {
    byStem: new Map(entries.map(([word, name]) => [stemmer(word), name])),
    unspaced: entries.filter(([word]) => isUnspaced(word)),
  };
}

/** The distinct meaningful words of a text, each with its category if it has one. */
export function termsOf(text: string): Term[] {
  vocabulary ??= loadVocabulary();
  const { byStem, unspaced } = vocabulary;
  const terms = [...new Set(wordsOf(text.slice(0, MOST_CHARACTERS)))].flatMap((word): Term[] => {
    if (isUnspaced(word)) {
      return unspaced
        .filter(([known]) => word.includes(known))
        .map(([known, category]) => ({ word: known, stem: known, category }));
    }
    if (word.length < 2 || word.length > 40 || FILLER_WORDS.has(word) || /^\d+$/.test(word)) return [];
    const stem = stemmer(word);
    return [{ word, stem, category: byStem.get(stem) }];
  });
  return [...new Map(terms.map((term) => [term.stem, term])).values()];
}
