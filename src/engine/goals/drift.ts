import type { Action } from '../../core/actions/action.ts';
import { assessActions, classifyActivity, subjectOfAction, WINDOW } from '../../core/focus/activity.ts';
import { assessText, type Drift, isDrifting } from '../../core/focus/drift.ts';
import { afterPrompt, type GoalScope, goalScopeOf, subjectOf, withoutSmallTalk } from '../../core/focus/goal-scope.ts';
import { type Goals, hasGoals } from '../../core/focus/goals.ts';
import { finding } from '../../core/policy/catalogue.ts';
import type { Finding } from '../../core/policy/decision.ts';
import type { PromptSubject } from '../../store/sessions.ts';
import { subjectOfEntry } from '../history/logged-action.ts';
import type { Runtime } from '../runtime.ts';
import type { AgentSession } from '../session.ts';
import { hasherFor } from '../session-hasher.ts';
import { goalsOf } from './in-force.ts';

const MAX_STEMS = 300;
const MAX_PROMPTS = 200;

/** Returns a prompt's subject in its stored form: categories, and keyed hashes in place of its words. */
export function subjectOfPrompt({ runtime, id }: AgentSession, goals: Goals, prompt: string): PromptSubject {
  const { topics, hints, stems } = subjectOf(withoutSmallTalk(prompt), goalScopeOf(goals).lexicon);
  const hasher = hasherFor(runtime, id);
  return { topics, hints, stems: stems.slice(0, MAX_STEMS).map((stem) => hasher.of(stem)) };
}

/** Returns a function that takes a session's prompts in order, and returns the goal scope after each. */
export function goalScopeTracker(
  runtime: Runtime,
  session: string,
  goals: Goals,
): (prompt: PromptSubject) => GoalScope {
  const hasher = hasherFor(runtime, session);
  const stems = new Set<number>();
  const goal = goalScopeOf(goals);
  let goalScope: GoalScope = { ...goal, mentions: (stem) => goal.mentions(stem) || stems.has(hasher.of(stem)) };
  return (prompt) => {
    for (const stem of prompt.stems) stems.add(stem);
    goalScope = afterPrompt(goalScope, prompt, prompt.stems.length);
    return goalScope;
  };
}

function currentGoalScope({ runtime, id }: AgentSession, goals: Goals): GoalScope {
  const prompts = runtime.store.sessions.prompts(id, MAX_PROMPTS);
  return prompts.length === 0
    ? goalScopeOf(goals)
    : (prompts.map(goalScopeTracker(runtime, id, goals)).at(-1) as GoalScope);
}

export function driftOfActions(session: AgentSession, goals: Goals): Drift {
  return assessActions(
    session.runtime.store.audit.recentActions(session.id, WINDOW).map(subjectOfEntry),
    currentGoalScope(session, goals),
  );
}

export function driftOfSummary(session: AgentSession, goals: Goals, summary: string): Drift {
  return assessText(summary, currentGoalScope(session, goals));
}

/** Whether an action's subject is outside both the goals and what the user's prompts have asked for. */
export function isOffGoal(session: AgentSession, goals: Goals, subject: string): boolean {
  return (
    classifyActivity(subject, goalScopeOf(goals)).kind === 'off' &&
    classifyActivity(subject, currentGoalScope(session, goals)).kind === 'off'
  );
}

/** Asks about an off-goal action in a session that is already drifting. Used when `anchor.onDrift` is `ask`. */
export function driftFindings(session: AgentSession, action: Action): Finding[] {
  const goals = goalsOf(session.runtime, session.id);
  const { drift = 'none' } = session.runtime.store.sessions.get(session.id) ?? {};
  const placement =
    isDrifting(drift) && hasGoals(goals)
      ? classifyActivity(
          subjectOfAction(action, [...new Set(action.effects.map(({ part }) => part))]),
          currentGoalScope(session, goals),
        )
      : undefined;
  if (placement?.kind !== 'off') return [];
  return [
    finding(
      'focus.drift',
      action.target,
      `The session has drifted, and this is about ${placement.category}, which the goals are not.`,
    ),
  ];
}
