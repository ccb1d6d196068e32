/** What the user wants done: the `anchor` section of the config. It is recited and graded, never enforced. */
export interface Goals {
  readonly goals: readonly string[];
  readonly priorities: readonly { readonly rank: number; readonly text: string }[];
  readonly constraints: readonly string[];
  readonly context: string;
  readonly goalCategories: readonly string[];
}

export function hasGoals({ goals, goalCategories }: Goals): boolean {
  return goals.length > 0 || goalCategories.length > 0;
}

export function rankedPriorities({ priorities }: Goals): { rank: number; text: string }[] {
  return priorities.map(({ rank, text }) => ({ rank, text })).sort((a, b) => a.rank - b.rank);
}

/** The anchor as the agent reads it. It holds the user's own words and nothing else. */
export function recite(goals: Goals): string {
  const section = (title: string, lines: readonly string[]): string[] => (lines.length > 0 ? [title, ...lines] : []);
  const bullets = (items: readonly string[]): string[] => items.map((item) => `- ${item}`);
  return [
    ...(hasGoals(goals) ? [] : ['No goals set. Keep to what the user asked for in this conversation.']),
    ...section('Goals:', bullets(goals.goals.length > 0 ? goals.goals : goals.goalCategories)),
    ...section(
      'Priorities, highest first:',
      rankedPriorities(goals).map(({ rank, text }) => `${rank}. ${text}`),
    ),
    ...section('Constraints:', bullets(goals.constraints)),
    ...section('Context:', goals.context ? [goals.context] : []),
  ].join('\n');
}
