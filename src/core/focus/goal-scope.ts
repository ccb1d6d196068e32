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
export interface GoalScope {
  readonly lexicon: Lexicon;
  readonly topics: ReadonlySet<string>;
  /** Topics that such goals lead into. */
  readonly near: ReadonlySet<string>;
  /** When the goals' own topic is unknown, any work might serve them, and only leisure is drift. */
  readonly isKnown: boolean;
  /** The same holds after a request of unknown topic, until the user has made this many more that can be placed. */
  readonly doubt: number;
  mentions(stem: string): boolean;
}

/** These only sound like prohibitions: "don't forget to book" asks for the booking. */
export const REMINDS =
  /\b(?:don['’]?t|do not|never) (?:forget|fail|hesitate|neglect|overlook|miss|stop)\b|\bwhy don['’]?t\b|(?:不要|别)忘[记了]?|忘れないで/gi;

/** "Stay off Reddit" does not make Reddit a goal. */
const FORBIDDEN =
  /\b(?:don['’]?t|do not|never|stop|avoid|quit|no more|stay (?:off|away from)|keep off|instead of)\b[^.,;!?\n]{0,200}|(?:不要|别再|禁止)[^。，,！\n]{0,60}|[^。、！\n]{0,40}(?:ないで|やめて|禁止)/gi;

export function subjectOf(text: string, lexicon: Lexicon): Subject {
  const terms = lexicon.termsOf(text.slice(0, 20_000).replace(REMINDS, ' ').replace(FORBIDDEN, ' '));
  const all = (pick: (term: Term) => readonly string[]): string[] => [...new Set(terms.flatMap(pick))];
  return {
    topics: all(({ shows }) => shows),
    hints: all(({ hints }) => hints),
    stems: all(({ stem }) => [stem, ...stem.split(' ')]),
  };
}

export const goalScopeOf = memoise((goals: Goals): GoalScope => {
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
    doubt: 0,
    mentions: (stem) => stems.has(stem),
  };
});

/** More words than a "yes, go on" has. */
const MIN_WORDS_OF_A_REQUEST = 3;
const REQUESTS_IN_DOUBT = 3;

/** The aim, once the user has also asked for this. */
export function afterPrompt(goalScope: GoalScope, prompt: Omit<Subject, 'stems'>, words: number): GoalScope {
  // Everyday words such as "post" and "watch" are no request for leisure, and one pastime does not lead to the next.
  const near = nearTo(prompt, goalScope.lexicon).filter(
    (name) => goalScope.lexicon.categories[name]?.kind !== 'leisure',
  );
  // Work that was asked for in words that cannot be placed may be of any kind.
  const isUnplaced = prompt.topics.length === 0 && words >= MIN_WORDS_OF_A_REQUEST;
  const doubt = isUnplaced ? REQUESTS_IN_DOUBT : Math.max(0, goalScope.doubt - Math.sign(prompt.topics.length));
  return {
    ...goalScope,
    doubt,
    topics: new Set([...goalScope.topics, ...prompt.topics]),
    near: new Set([...goalScope.near, ...near]),
  };
}

const SMALL_TALK = new Set(
  list(`a absolutely afternoon again ahead all alright am amazing and appreciate appreciated are awesome back be brilliant bye can carry
  cheers continue cool correct d day did do doing done evening everything exactly excellent fantastic far fine finish for go going good got
  great have hello help helpful hey hi hope how i is it job just keep know let lgtm ll look looking looks lot love lovely m makes many me
  morning much next nice no nope now of off ok okay on one perfect please problem proceed re ready really rest right s seems sense so sorry
  sound sounds still stuff super sure take thank thanks that the there think this time to today too try up ve very wait want was we weekend
  well what when with wonderful work works worries wow yeah yep yes you your`),
);
const UNSPACED_SMALL_TALK =
  /谢谢你?|辛苦了|看起来|不错|很好|好的|没问题|请?继续|早上好|你好|お疲れ様|了解|大丈夫|お願い|続けて/g;

/** A prompt without its clauses of thanks, greeting and "go on", which ask for nothing. */
export function withoutSmallTalk(prompt: string): string {
  return prompt
    .slice(0, 20_000)
    .replace(UNSPACED_SMALL_TALK, ' ')
    .split(/(?<=[.,;!?]\s|\n)/)
    .filter((clause) => !(clause.toLowerCase().match(/[\p{L}\d]+/gu) ?? []).every((word) => SMALL_TALK.has(word)))
    .join('');
}

function nearTo({ topics, hints }: Omit<Subject, 'stems'>, { categories }: Lexicon): string[] {
  // Words of several senses tell what it is about only where no plain word does.
  const hinted = topics.some((name) => categories[name]?.kind !== 'means') ? [] : hints;
  return [...topics.flatMap((name) => list(categories[name]?.near ?? '')), ...hinted];
}
