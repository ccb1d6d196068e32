import { list } from '../text/fold.ts';
import { memoise } from '../text/memo.ts';
import type { Goals } from './goals.ts';
import { type Lexicon, lexiconFor, type Term } from './lexicon.ts';

/** What some text of the user's is about. */
export interface Subject {
  readonly topics: readonly string[];
  /** Topics that it only hints at. */
  readonly hints: readonly string[];
  readonly stems: readonly string[];
}

/** What work may be about without being drift. */
export interface Aim {
  readonly lexicon: Lexicon;
  readonly topics: ReadonlySet<string>;
  /** Topics that such goals lead into. */
  readonly near: ReadonlySet<string>;
  /** When the goals' own topic is unknown, any work might serve them, and only leisure is drift. */
  readonly isKnown: boolean;
  mentions(stem: string): boolean;
}

/** "Stay off Reddit" does not make Reddit a goal. */
const FORBIDDEN =
  /\b(?:don['’]?t|do not|never|stop|avoid|quit|no more|stay (?:off|away from)|keep off|instead of)\b[^.,;!?\n]{0,200}|(?:不要|别再|禁止)[^。，,！\n]{0,60}|[^。、！\n]{0,40}(?:ないで|やめて|禁止)/gi;

export function subjectOf(text: string, lexicon: Lexicon): Subject {
  const terms = lexicon.termsOf(text.slice(0, 20_000).replace(FORBIDDEN, ' '));
  const all = (pick: (term: Term) => readonly string[]): string[] => [...new Set(terms.flatMap(pick))];
  return {
    topics: all(({ shows }) => shows),
    hints: all(({ hints }) => hints),
    stems: all(({ stem }) => [stem, ...stem.split(' ')]),
  };
}

export const aimOf = memoise((goals: Goals): Aim => {
  const lexicon = lexiconFor(goals.categories);
  const configured = goals.goalCategories.filter((name) => Object.hasOwn(lexicon.categories, name));
  const unknown = goals.goalCategories.filter((name) => !configured.includes(name));
  const subject = subjectOf([...goals.goals, ...unknown, goals.context].join('\n'), lexicon);
  const stems = new Set(subject.stems);
  const topics = [...configured, ...subject.topics];
  return {
    lexicon,
    topics: new Set(topics),
    near: new Set(nearTo({ topics, hints: subject.hints }, lexicon)),
    isKnown: topics.length > 0,
    mentions: (stem) => stems.has(stem),
  };
});

/** More words than a "yes, go on" has. */
const FEWEST_WORDS_OF_A_REQUEST = 3;

/** The aim, once the user has also asked for this. */
export function afterPrompt(aim: Aim, prompt: Omit<Subject, 'stems'>, words: number): Aim {
  // Everyday words such as "post" and "watch" are no request for leisure, and one pastime does not lead to the next.
  const near = nearTo(prompt, aim.lexicon).filter((name) => aim.lexicon.categories[name]?.kind !== 'leisure');
  return {
    ...aim,
    topics: new Set([...aim.topics, ...prompt.topics]),
    near: new Set([...aim.near, ...near]),
    // Work that was asked for in words that cannot be placed may be of any kind.
    isKnown: aim.isKnown && (prompt.topics.length > 0 || words < FEWEST_WORDS_OF_A_REQUEST),
  };
}

function nearTo({ topics, hints }: Omit<Subject, 'stems'>, { categories }: Lexicon): string[] {
  // Words of several senses tell what it is about only where no plain word does.
  const hinted = topics.some((name) => categories[name]?.kind !== 'means') ? [] : hints;
  return [...topics.flatMap((name) => list(categories[name]?.near ?? '')), ...hinted];
}
