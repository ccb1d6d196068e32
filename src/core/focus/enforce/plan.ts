import { type GoalSettings, type Project, rankedPriorities } from '../goals.ts';
import { type PlainRule, readConstraint } from './read.ts';

/** What one constraint or priority would add to the config. */
export interface PlannedLine {
  readonly text: string;
  /** The project that the line belongs to. Null for the general goals. */
  readonly folder: string | null;
  /** The rules to add to `security.rules`. */
  readonly rules: readonly PlainRule[];
  /** The lower value to give `security.spendingLimits.daily`, if any. */
  readonly daily_limit: number | null;
  /** Why the line, or part of it, gives no rule. Null if all of it was understood. */
  readonly not_understood: string | null;
}

interface RulesInForce {
  readonly rules: readonly PlainRule[];
  readonly spendingLimits: { readonly currency: string; readonly daily: number };
}

/** Plans the rules for every line. It only adds rules and lowers a limit, and it plans nothing that is already there. */
export function planRules(
  general: GoalSettings & { readonly projects: readonly Project[] },
  { rules: existing, spendingLimits }: RulesInForce,
): PlannedLine[] {
  const known = [...existing];
  let daily = spendingLimits.daily;
  const planLine = (text: string, folder: string | undefined): PlannedLine => {
    const { rules: read, gap } = readConstraint(text, spendingLimits.currency);
    const line = {
      text,
      folder: folder ?? null,
      rules: [] as PlainRule[],
      daily_limit: null,
      not_understood: gap ?? null,
    };
    if (read.some(({ dailyOver, site, recipient }) => dailyOver !== undefined && (folder ?? site ?? recipient)))
      return {
        ...line,
        not_understood:
          "The day's total is shared by all agents, so it cannot be limited for one project, site or person.",
      };
    const before = daily;
    for (const plain of read) {
      const rule = { ...plain, folder, reason: `The user's rule: "${text}"` };
      if (rule.dailyOver !== undefined && rule.then === 'block') {
        daily = Math.min(daily, rule.dailyOver);
      } else if (!known.some((other) => covers(other, rule))) {
        known.push(rule);
        line.rules.push(rule);
      }
    }
    return { ...line, daily_limit: daily < before ? daily : null };
  };
  const planGoals = (goals: GoalSettings, folder?: string): PlannedLine[] =>
    [...goals.constraints, ...rankedPriorities(goals).map(({ text }) => text)].map((text) => planLine(text, folder));
  return [
    ...planGoals(general),
    // A project's folder may be written relative to the user's home, and a rule's may not.
    ...general.projects.flatMap((project) => planGoals(project, project.folder.replace(/^(?![~/])/, '~/'))),
  ];
}

/** Whether a rule has the same conditions as another, holds wherever that does, and is at least as strict. */
function covers(rule: PlainRule, wanted: PlainRule): boolean {
  const conditions = ({ then: _then, reason: _reason, folder: _folder, ...rest }: PlainRule): string =>
    Object.entries(rest)
      .filter(([, value]) => value !== undefined)
      .sort()
      .join('\n');
  return (
    (rule.then === 'block' || rule.then === wanted.then) &&
    (rule.folder === undefined || rule.folder === wanted.folder) &&
    conditions(rule) === conditions(wanted)
  );
}
