import { printable } from '../../core/text/display.ts';
import type { GoalsReport } from '../../engine/goals/editing.ts';
import { paint } from './style.ts';

export function goalLines(
  { project, goals, priorities, constraints, context, topics }: GoalsReport,
  { isUnread = false } = {},
): string[] {
  const section = (heading: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? [paint('bold', heading), ...lines.map((line) => `  ${printable(line)}`)] : [];
  const noKnownTopic =
    goals.length > 0 ? ['none that is known, so only leisure counts as drift. --category names one'] : [];
  const lines = [
    ...section('Goals', goals),
    ...section(
      'Priorities',
      priorities.map(({ rank, text }) => `${rank}. ${text}`),
    ),
    ...section('Constraints', constraints),
    ...section('Context', context ? [context] : []),
    ...section('Topics on goal', topics.length > 0 ? [topics.join(', ')] : noKnownTopic),
  ];
  if (lines.length === 0)
    return isUnread ? ['No goals in force.'] : ["No goals set. Add one: carapace goals set 'Clear the support inbox'"];
  return [
    ...(project === null ? [] : [`For ${printable(project)}`]),
    ...lines,
    paint('dim', 'These are recited to agents and graded, not enforced.'),
  ];
}
