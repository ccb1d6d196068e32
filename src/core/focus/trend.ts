export type Trend = 'improving' | 'stable' | 'declining';

const NOTICEABLE_POINTS = 5;

/** Compares the newer half of the scores with the older half. `scores` must be oldest first. */
export function trendOf(scores: readonly number[]): Trend {
  const half = Math.floor(scores.length / 2);
  const sum = (some: readonly number[]): number => some.reduce((total, score) => total + score, 0);
  const change = half === 0 ? 0 : (sum(scores.slice(-half)) - sum(scores.slice(0, half))) / half;
  return Math.abs(change) <= NOTICEABLE_POINTS ? 'stable' : change > 0 ? 'improving' : 'declining';
}
