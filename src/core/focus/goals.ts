import { isWithin } from '../actions/context.ts';
import { clip } from '../text/display.ts';

/**
 * What the user wants done. Goals are repeated to the agent and used in reviews, but they block nothing by themselves.
 */
export interface GoalSettings {
  readonly goals: readonly string[];
  readonly priorities: readonly { readonly rank: number; readonly text: string }[];
  readonly constraints: readonly string[];
  readonly context: string;
  readonly goalCategories: readonly string[];
}

/** A category that the user defined in the config. */
export interface OwnCategory {
  readonly name: string;
  readonly kind: 'work' | 'leisure';
  readonly words: readonly string[];
  readonly sites: readonly string[];
}

export interface Goals extends GoalSettings {
  readonly categories: readonly OwnCategory[];
}

export interface Project extends GoalSettings {
  readonly folder: string;
}

/** Finds the innermost project that contains a folder. `resolve` makes a project's configured folder absolute. */
export function projectAt(
  projects: readonly Project[],
  folder: string,
  resolve: (written: string) => string,
): Project | undefined {
  return projects
    .map((project) => ({ project, path: resolve(project.folder) }))
    .filter(({ path }) => isWithin(folder, path))
    .sort((a, b) => b.path.length - a.path.length)[0]?.project;
}

/**
 * Applies a project's settings. Its goals replace the general ones. Its constraints are added to them, because a
 * general prohibition holds everywhere.
 */
export function withProject(general: Goals, project: Project): Goals {
  const { goals, goalCategories } = hasGoals(project) ? project : general;
  return {
    goals,
    goalCategories,
    priorities: project.priorities.length > 0 ? project.priorities : general.priorities,
    constraints: [...general.constraints, ...project.constraints],
    context: project.context || (hasGoals(project) ? '' : general.context),
    categories: general.categories,
  };
}

export function hasGoals({ goals, goalCategories }: GoalSettings): boolean {
  return goals.length > 0 || goalCategories.length > 0;
}

export function rankedPriorities({ priorities }: GoalSettings): { rank: number; text: string }[] {
  return priorities.map(({ rank, text }) => ({ rank, text })).sort((a, b) => a.rank - b.rank);
}

/**
 * Formats the anchor, the reminder of the goals that the agent reads. It holds only the user's words and Carapace's own
 * lessons, so no untrusted text gets in.
 */
export function recite(goals: GoalSettings, lessons: readonly string[] = []): string {
  const section = (title: string, lines: readonly string[]): string[] => (lines.length > 0 ? [title, ...lines] : []);
  const bullets = (items: readonly string[]): string[] => items.map((item) => `- ${item}`);
  return [
    ...section('Goals:', bullets(goals.goals.length > 0 ? goals.goals : goals.goalCategories)),
    ...section(
      'Priorities, highest first:',
      rankedPriorities(goals).map(({ rank, text }) => `${rank}. ${text}`),
    ),
    ...section('Constraints:', bullets(goals.constraints)),
    ...section('Context:', goals.context ? [goals.context] : []),
    ...section('Lessons from earlier sessions:', bullets(lessons)),
  ].join('\n');
}

const MAX_ITEMS = 10;
const MAX_ITEM_LENGTH = 240;
const MAX_CONTEXT_LENGTH = 600;

/** Shortens the goals for an automatic reminder, since every word of it costs the user tokens. */
export function shortened(goals: GoalSettings, { withContext }: { withContext: boolean }): GoalSettings {
  const few = (items: readonly string[]): string[] =>
    items.slice(0, MAX_ITEMS).map((item) => clip(item, MAX_ITEM_LENGTH));
  return {
    goals: few(goals.goals),
    goalCategories: few(goals.goalCategories),
    priorities: rankedPriorities(goals)
      .slice(0, MAX_ITEMS)
      .map(({ rank, text }) => ({ rank, text: clip(text, MAX_ITEM_LENGTH) })),
    constraints: few(goals.constraints),
    context: withContext ? clip(goals.context, MAX_CONTEXT_LENGTH) : '',
  };
}
