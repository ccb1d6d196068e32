import { printable } from '../../core/text/display.ts';
import type { GoalsReport } from '../../engine/goals/editing.ts';
import { changesSomething, type PlannedLine } from '../../engine/goals/enforce.ts';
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
    paint('dim', 'These are recited to agents and graded. Only a rule enforces one.'),
    paint('dim', '`carapace goals enforce` shows which have a rule, and offers to add the missing ones.'),
  ];
}

/** Shows each constraint with the rules that it would add. Their reason only repeats the line, so it is left out. */
export function plannedLines(lines: readonly PlannedLine[]): string[] {
  return lines.flatMap((line) => {
    const { text, folder, rules, daily_limit, not_understood } = line;
    const added = [
      ...rules.map((rule) => `security.rules: ${JSON.stringify({ ...rule, reason: undefined })}`),
      ...(daily_limit === null ? [] : [`security.spendingLimits.daily: ${daily_limit}`]),
    ];
    return [
      paint('bold', printable(text)) + (folder === null ? '' : paint('dim', `  (in ${printable(folder)})`)),
      ...added.map((change) => paint('green', `  + ${printable(change)}`)),
      ...(not_understood
        ? [paint('yellow', `  ${added.length > 0 ? '' : 'Not understood. '}${printable(not_understood)}`)]
        : []),
      ...(not_understood || changesSomething(line) ? [] : ['  A rule already holds this.']),
      '',
    ];
  });
}
