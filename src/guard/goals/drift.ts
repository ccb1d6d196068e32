import type { Action } from '../../actions/action.ts';
import { type Activity, assessActions, place, WINDOW } from '../../focus/activity.ts';
import { type Aim, afterPrompt, aimOf, subjectOf, withoutSmallTalk } from '../../focus/aim.ts';
import { assessText, type Drift, isDrifting } from '../../focus/drift.ts';
import { type Goals, hasGoals } from '../../focus/goals.ts';
import { object } from '../../policy/catalogue.ts';
import type { Objection } from '../../policy/decision.ts';
import type { PromptSubject } from '../../store/sessions.ts';
import type { Runtime } from '../runtime.ts';
import type { AgentSession } from '../session.ts';
import { hasherFor } from '../session-key.ts';
import { goalsOf } from './in-force.ts';

const MOST_STEMS = 300;
const MOST_PROMPTS = 200;

/** What a prompt is about, as it is stored: categories, and hashes in place of its words. */
export function subjectOfPrompt({ runtime, id }: AgentSession, goals: Goals, prompt: string): PromptSubject {
  const { topics, hints, stems } = subjectOf(withoutSmallTalk(prompt), aimOf(goals).lexicon);
  const hasher = hasherFor(runtime, id);
  return { topics, hints, stems: stems.slice(0, MOST_STEMS).map((stem) => hasher.of(stem)) };
}

/** Returns a function that takes a session's prompts in turn, and gives the aim after each. */
export function aimTracker(runtime: Runtime, session: string, goals: Goals): (prompt: PromptSubject) => Aim {
  const hasher = hasherFor(runtime, session);
  const stems = new Set<number>();
  const goal = aimOf(goals);
  let aim: Aim = { ...goal, mentions: (stem) => goal.mentions(stem) || stems.has(hasher.of(stem)) };
  return (prompt) => {
    for (const stem of prompt.stems) stems.add(stem);
    aim = afterPrompt(aim, prompt, prompt.stems.length);
    return aim;
  };
}

function aimNow({ runtime, id }: AgentSession, goals: Goals): Aim {
  const prompts = runtime.store.sessions.prompts(id, MOST_PROMPTS);
  return prompts.length === 0 ? aimOf(goals) : (prompts.map(aimTracker(runtime, id, goals)).at(-1) as Aim);
}

export function driftOfActions(session: AgentSession, goals: Goals): Drift {
  return assessActions(session.runtime.store.audit.recentActions(session.id, WINDOW), aimNow(session, goals));
}

export function driftOfSummary(session: AgentSession, goals: Goals, summary: string): Drift {
  return assessText(summary, aimNow(session, goals));
}

/** Whether the action is one that could start a drift. */
export function isOffGoal(session: AgentSession, goals: Goals, activity: Activity): boolean {
  return place(activity, aimOf(goals)).kind === 'off' && place(activity, aimNow(session, goals)).kind === 'off';
}

/** For a user who has opted in: an ask for going further off goal. */
export function driftObjections(session: AgentSession, action: Action, isRealCall: boolean): Objection[] {
  const goals = goalsOf(session.runtime, session.id);
  const { drift = 'none' } = session.runtime.store.sessions.get(session.id) ?? {};
  const placement =
    isDrifting(drift) && hasGoals(goals)
      ? place({ ...action, tool: isRealCall ? action.tool : undefined }, aimNow(session, goals))
      : undefined;
  if (placement?.kind !== 'off') return [];
  return [
    object(
      'focus.drift',
      action.target,
      `The session has drifted, and this is about ${placement.category}, which the goals are not.`,
    ),
  ];
}
