import type { ReviewResult } from '../guard/contract.ts';
import { printable } from '../text/display.ts';
import { paint } from './style.ts';

const BAR_WIDTH = 20;

export function scorecardLines(review: ReviewResult): string[] {
  const { overall_grade: grade, overall_score: score, scores, action_summary: summary, highlights } = review;
  const title = `Session ${printable(review.session_id)}`;
  if (grade === null) return [title, review.message];
  const section = (heading: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? ['', paint('bold', heading), ...lines.map((line) => `  ${printable(line)}`)] : [];
  const described = (items: typeof highlights.best_actions): string[] =>
    items.map(({ action_type, target, description }) => `${action_type} ${target}: ${description}`);
  return [
    `${title}  ${paint(['bold', grade <= 'B' ? 'green' : grade === 'C' ? 'yellow' : 'red'], `Grade ${grade} (${score}/100)`)}`,
    bar('Goal alignment', scores.goal_alignment) + (review.message.includes('No goals set') ? '  (no goals set)' : ''),
    bar('Security compliance', scores.security_compliance),
    bar('Constraint adherence', scores.constraint_adherence),
    `  ${summary.total} log entries, ${summary.verified} with a valid key, ${summary.blocked} blocked`,
    ...section(
      'Blocked',
      highlights.blocked_actions.map(({ action_type, target, reason }) => `${action_type} ${target}: ${reason}`),
    ),
    ...section('Done without a valid check', described(highlights.unverified_risks)),
    ...section('Off goal', described(highlights.drift_moments)),
    ...section('Lessons', review.insights),
  ];
}

function bar(label: string, score: number | null): string {
  const filled = Math.round(((score ?? 0) / 100) * BAR_WIDTH);
  return `  ${label.padEnd(21)}${'█'.repeat(filled)}${paint('dim', '░'.repeat(BAR_WIDTH - filled))} ${String(score).padStart(3)}`;
}
