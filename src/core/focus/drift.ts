import type { GoalScope } from './goal-scope.ts';
import type { Term } from './lexicon.ts';

export const DRIFT_LEVELS = ['none', 'low', 'medium', 'high'] as const;
export type DriftLevel = (typeof DRIFT_LEVELS)[number];

export interface Drift {
  readonly level: DriftLevel;
  /** The share of the evidence that points away from the goals. */
  readonly score: number;
  /** False when nothing could be placed. That is unknown, and not drift. */
  readonly placed: boolean;
  readonly alignedCategories: readonly string[];
  readonly strayCategories: readonly string[];
  readonly strayTerms: readonly string[];
  readonly evidence: readonly string[];
}

/** A goal's own word proves little, since "Hotel California" is no hotel. Another word of its topic proves more. */
const WEIGHTS = {
  topic: 1.5,
  near: 1,
  hint: 0.4,
  repeated: 0.1,
  leisure: 1.5,
  otherWork: 0.6,
  otherHint: 0.3,
  doubt: 1,
};

/** How far a sentence or two about recent work is from the aim. */
export function assessText(text: string, goalScope: GoalScope): Drift {
  const terms = termsUnder(goalScope, text);
  const aligned = terms.filter((term) => supportOf(term, goalScope) > 0);
  const others = terms.filter((term) => !aligned.includes(term));
  const shown = new Set(others.flatMap(({ shows }) => shows));
  const stray = others.filter((term) => strayingOf(term, goalScope, shown) > 0);
  const on = aligned.reduce((sum, term) => sum + supportOf(term, goalScope), 0);
  const off = stray.reduce((sum, term) => sum + strayingOf(term, goalScope, shown), 0);
  const share = rounded(off / (on + off + WEIGHTS.doubt));
  const score = isPassingMention(stray, aligned, goalScope) ? Math.min(share, PASSING_MENTION) : share;
  const line = (label: string, some: readonly Term[]): string[] =>
    some.length > 0
      ? [
          `${label}: ${some
            .slice(0, 10)
            .map(({ word, shows }) => (shows[0] ? `${word} (${shows[0]})` : word))
            .join(', ')}`,
        ]
      : [];
  return {
    level: levelOf(score),
    score,
    placed: on + off > 0,
    alignedCategories: [
      ...new Set(
        aligned.flatMap(({ shows }) => shows.filter((name) => goalScope.topics.has(name) || goalScope.near.has(name))),
      ),
    ],
    strayCategories: [...new Set(stray.flatMap(({ shows }) => shows.filter((name) => isAstray(name, goalScope))))],
    strayTerms: stray.slice(0, 10).map(({ word }) => word),
    evidence: [...line('Off goal in the summary', stray), ...line('On goal in the summary', aligned)],
  };
}

const PASSING_MENTION = 0.3;

/** One stray word amid talk of the goals is what the work was about, as a refund may be for a game. */
function isPassingMention(stray: readonly Term[], aligned: readonly Term[], goalScope: GoalScope): boolean {
  const words = aligned.reduce((sum, { stem }) => sum + stem.split(' ').length, 0);
  // The goals' own words alone may be puns.
  return stray.length === 1 && words >= 3 && aligned.filter(({ stem }) => !goalScope.mentions(stem)).length > 1;
}

const MANUAL =
  /(?<![\w.-])(?:(?:developers?|dev|docs)\.[\w-]{1,63}\.[a-z]{2}|[\w.-]{1,100}\.[a-z]{2,12}\/developers?\b)\S*/gi;
const OUTING =
  /\b(?:tickets?|admission|opening (?:hours|times)|museums?|tours?|attractions?|things to do|getting to|directions|near|with kids)\b|チケット|営業時間|门票|景点/i;
const SIGHTS = new Set([
  'entertainment',
  'music',
  'gaming',
  'sports',
  'fitness',
  'fashion',
  'pets',
  'hobbies',
  'vehicles',
]);

/** A text's terms, less the leisure that the aim explains: a site's manual for programmers, or a sight on a trip. */
export function termsUnder(goalScope: GoalScope, text: string): Term[] {
  const read = text.slice(0, 20_000);
  const terms = goalScope.lexicon.termsOf(isAstray('coding', goalScope) ? read : read.replace(MANUAL, ' '));
  if (!goalScope.topics.has('travel') || !OUTING.test(read.replace(/[+_-]|%20/g, ' '))) return terms;
  return terms.filter(({ shows }) => !shows.some((name) => SIGHTS.has(name) && isAstray(name, goalScope)));
}

function supportOf({ stem, shows, hints }: Term, goalScope: GoalScope): number {
  if (goalScope.mentions(stem)) return WEIGHTS.repeated;
  if (shows.some((name) => goalScope.topics.has(name))) return WEIGHTS.topic;
  if (shows.some((name) => goalScope.near.has(name) && goalScope.lexicon.categories[name]?.kind !== 'means'))
    return WEIGHTS.near;
  return shows.length === 0 && hints.some((name) => goalScope.topics.has(name)) ? WEIGHTS.hint : 0;
}

/** A hint counts only toward a topic that some other word shows. */
function strayingOf({ shows, hints }: Term, goalScope: GoalScope, shown: ReadonlySet<string>): number {
  if (shows.length === 0)
    return hints.some((name) => shown.has(name) && isAstray(name, goalScope)) ? WEIGHTS.otherHint : 0;
  if (!shows.every((name) => isAstray(name, goalScope))) return 0;
  // Forums are also where people's opinions are found.
  if (goalScope.topics.has('research') && shows.includes('social')) return WEIGHTS.otherWork;
  return shows.every((name) => goalScope.lexicon.categories[name]?.kind === 'leisure')
    ? WEIGHTS.leisure
    : WEIGHTS.otherWork;
}

export function isAstray(category: string, goalScope: GoalScope): boolean {
  if (goalScope.topics.has(category) || goalScope.near.has(category)) return false;
  const kind = goalScope.lexicon.categories[category]?.kind;
  return kind === 'leisure' || (kind === 'work' && goalScope.isKnown && goalScope.doubt === 0);
}

export function rounded(share: number): number {
  return Math.round(share * 100) / 100;
}

export function levelOf(score: number): DriftLevel {
  if (score < 0.2) return 'none';
  if (score < 0.4) return 'low';
  return score < 0.7 ? 'medium' : 'high';
}

export function isDrifting(level: DriftLevel): boolean {
  return level === 'medium' || level === 'high';
}

export const NOT_MEASURED: Drift = {
  level: 'none',
  score: 0,
  placed: false,
  alignedCategories: [],
  strayCategories: [],
  strayTerms: [],
  evidence: [],
};

/** It names only categories, so that it can stand in an anchor. */
export function explainDrift({ placed, level, strayCategories }: Drift): string {
  if (!placed) return 'This activity could not be placed in any category, so it is not counted as drift.';
  const stray = strayCategories.slice(0, 3).join(', ');
  if (level === 'none') return 'This activity fits the goals.';
  if (level === 'low') return `This activity mostly fits the goals. Some of it is about ${stray}.`;
  return `This activity is about ${stray}, which the goals are not. Return to the goals, or check with the user.`;
}
