import { memoise } from '../text/memo.ts';
import { CATEGORIES, CATEGORY_NAMES, type CategoryName } from './categories.ts';
import { type Goals, hasGoals } from './goals.ts';
import { type Term, termsOf } from './terms.ts';

export const DRIFT_LEVELS = ['none', 'low', 'medium', 'high'] as const;
export type DriftLevel = (typeof DRIFT_LEVELS)[number];

export interface Drift {
  readonly level: DriftLevel;
  /** The share of placeable words that belong to other topics than the goals'. */
  readonly score: number;
  /** False when nothing in the text could be placed. That is unknown, and not drift. */
  readonly placed: boolean;
  readonly alignedCategories: readonly CategoryName[];
  readonly strayCategories: readonly CategoryName[];
  readonly strayTerms: readonly string[];
}

const profileOf = memoise((goals: Goals) => {
  const terms = termsOf([...goals.goals, ...goals.goalCategories, goals.context].join('\n'));
  const configured = CATEGORY_NAMES.filter((name) => goals.goalCategories.includes(name));
  const categories = new Set([...configured, ...terms.flatMap(({ category }) => category ?? [])]);
  return {
    stems: new Set(terms.map(({ stem }) => stem)),
    categories,
    // When the goals' own topic is unknown, any work might serve them.
    hasTopic: [...categories].some((name) => CATEGORIES[name].kind !== 'means'),
  };
});

export function assessDrift(activity: string | readonly Term[], goals: Goals): Drift {
  const { stems, categories, hasTopic } = profileOf(goals);
  const aligned: Term[] = [];
  const stray: Term[] = [];
  const terms = typeof activity === 'string' ? termsOf(activity) : activity;
  for (const term of hasGoals(goals) ? terms : []) {
    const kind = term.category && CATEGORIES[term.category].kind;
    if (stems.has(term.stem) || (term.category && categories.has(term.category))) aligned.push(term);
    else if (kind === 'leisure' || (kind === 'work' && hasTopic)) stray.push(term);
  }
  const placed = aligned.length + stray.length;
  const score = placed === 0 ? 0 : Math.round((stray.length / placed) * 100) / 100;
  return {
    level: levelOf(score),
    score,
    placed: placed > 0,
    alignedCategories: categoriesOf(aligned),
    strayCategories: categoriesOf(stray),
    strayTerms: stray.slice(0, 10).map(({ word }) => word),
  };
}

export function isDrifting({ level }: Drift): boolean {
  return level === 'medium' || level === 'high';
}

export function explainDrift(drift: Drift, goals: Goals): string {
  if (!hasGoals(goals)) return 'No goals set, so drift is not measured.';
  if (!drift.placed) return 'This activity could not be placed in any category, so it is not counted as drift.';
  const stray = drift.strayCategories.join(', ');
  if (drift.level === 'none') return 'This activity fits the goals.';
  if (drift.level === 'low') return `This activity mostly fits the goals. Some of it is about ${stray}.`;
  return `This activity is about ${stray}, which the goals are not. Return to the goals, or check with the user.`;
}

function levelOf(score: number): DriftLevel {
  if (score < 0.2) return 'none';
  if (score < 0.4) return 'low';
  return score < 0.7 ? 'medium' : 'high';
}

function categoriesOf(terms: readonly Term[]): CategoryName[] {
  return [...new Set(terms.flatMap(({ category }) => category ?? []))];
}
