import { isLocalWork } from '../focus/activity.ts';
import { DRIFT_LEVELS, type Drift, explainDrift, isDrifting, NOT_MEASURED } from '../focus/drift.ts';
import { type Goals, hasGoals, rankedPriorities, recite, shortened } from '../focus/goals.ts';
import { lessonsIn } from '../focus/insights.ts';
import { readIfPresent } from '../store/home.ts';
import type { Session } from '../store/sessions.ts';
import { decodeText } from '../text/encoding.ts';
import type { AnchorResult } from './contract.ts';
import { driftOfActions, driftOfSummary, isOffGoal, subjectOfPrompt } from './drift.ts';
import { goalsOf } from './goals.ts';
import { reviewForgotten } from './review.ts';
import type { Runtime } from './runtime.ts';
import { type AgentSession, storable } from './session.ts';

const NO_GOALS = 'No goals set. Keep to what the user asked for in this conversation.';
const NO_DRIFT_WITHOUT_GOALS = 'No goals set, so drift is not measured.';

/** The anchor, for an agent that asks. A summary can raise the drift that its actions show, and cannot lower it. */
export function anchorSession(session: AgentSession, given: string | undefined): AnchorResult {
  const { runtime, id } = session;
  const goals = goalsOf(runtime, id);
  const at = runtime.now();
  const before = runtime.store.sessions.get(id);
  if (before?.anchored_at === null) reviewForgotten(runtime, { except: id });
  const summary = given?.trim() ? given : undefined;
  const drift = assess(session, goals, summary);
  const explanation = drift && hasGoals(goals) ? explainDrift(drift) : NO_DRIFT_WITHOUT_GOALS;
  runtime.store.db.write(() => {
    if (drift && (summary || drift.level !== before?.drift)) recordDrift(session, drift, explanation, summary);
    runtime.store.sessions.markAnchored(id, at, drift?.level);
  });
  return {
    anchor_block: {
      goals: [...goals.goals],
      priorities: rankedPriorities(goals),
      constraints: [...goals.constraints],
      context: goals.context,
      message: [hasGoals(goals) ? '' : NO_GOALS, recite(goals, lessonsOf(runtime))].filter(Boolean).join('\n'),
    },
    drift_assessment: drift
      ? {
          level: drift.level,
          score: drift.score,
          explanation,
          aligned_categories: [...drift.alignedCategories],
          unaligned_terms: [...drift.strayTerms],
          evidence: [...drift.evidence],
        }
      : null,
    next_refresh_in_minutes: runtime.config().config.anchor.refreshIntervalMinutes,
    message: adviceFor(goals, drift),
    timestamp: new Date(at).toISOString(),
  };
}

function assess(session: AgentSession, goals: Goals, summary: string | undefined): Drift | undefined {
  if (!hasGoals(goals)) return summary === undefined ? undefined : NOT_MEASURED;
  const seen = driftOfActions(session, goals);
  if (summary === undefined) return isDrifting(seen.level) ? seen : undefined;
  const told = driftOfSummary(session, goals, summary);
  return { ...(seen.score > told.score ? seen : told), evidence: [...told.evidence, ...seen.evidence] };
}

function adviceFor(goals: Goals, drift: Drift | undefined): string {
  if (!hasGoals(goals)) return 'No goals set. The user can add them with `carapace goals set`.';
  return drift && isDrifting(drift.level)
    ? 'You have drifted from the goals. Pause, and check that the user asked for this work.'
    : 'Keep to these goals, priorities and constraints.';
}

/** Notes that the user has spoken, and of what: that is never drift. */
export function hearPrompt(session: AgentSession, prompt: string): void {
  const { runtime, id } = session;
  const { db, sessions, audit } = runtime.store;
  const goals = goalsOf(runtime, id);
  const subject = hasGoals(goals) ? subjectOfPrompt(session, goals, prompt) : { topics: [], hints: [], stems: [] };
  db.write(() => sessions.addPrompt(id, audit.lastId(), subject));
}

/** The agent has started, or lost its context. This also stores a new session, which fixes its workspace and start. */
export function forgetAnchor({ runtime: { store }, id }: AgentSession): void {
  store.sessions.markUnanchored(id);
}

/** The anchor, if it is due or drift has risen, for a door that is about to speak to the agent anyway. */
export function reminderFor(session: AgentSession): string | undefined {
  return unlessFailing(() => remind(session));
}

/** A missed reminder must not cost the agent its answer. A fault of the home shows in the next check. */
function unlessFailing<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function remind(session: AgentSession): string | undefined {
  const { runtime, id } = session;
  const { db, sessions } = runtime.store;
  const state = sessions.get(id);
  if (!state) return undefined;
  const goals = goalsOf(runtime, id);
  const risen = hasGoals(goals) ? watchDrift(session, state, goals) : undefined;
  const isFirst = state.anchored_at === null;
  if (!risen && !isAnchorDue(runtime, state)) return undefined;
  if (isFirst) reviewForgotten(runtime, { except: id });
  const anchor = recite(shortened(goals, { withContext: isFirst }), lessonsOf(runtime));
  // Of two calls that return together, one is enough.
  const isOurs = db.write(() => {
    if (!risen && sessions.get(id)?.anchored_at !== state.anchored_at) return false;
    sessions.markAnchored(id, runtime.now(), undefined);
    return true;
  });
  if (!isOurs || anchor === '') return undefined;
  const lead = risen
    ? `Carapace: your recent actions have drifted. ${explainDrift(risen)}`
    : "Carapace: the user's standing notes. What they ask for in this conversation comes first.";
  return `${lead}\n${anchor}`;
}

export function isAnchorDue(
  { config, store, now }: Runtime,
  { id, anchored_at, total_when_anchored }: Session,
): boolean {
  const { anchor, monitoring } = config().config;
  return (
    anchored_at === null ||
    Math.abs(now() - anchored_at) >= anchor.refreshIntervalMinutes * 60_000 ||
    store.sessions.counts(id).actions - total_when_anchored >= monitoring.maxActionsBeforeAnchor
  );
}

/** For a door that sends no reminders: keeps the session's level of drift up to date. */
export function trackDrift(session: AgentSession): void {
  unlessFailing(() => {
    const goals = goalsOf(session.runtime, session.id);
    const state = hasGoals(goals) ? session.runtime.store.sessions.get(session.id) : undefined;
    return state && watchDrift(session, state, goals);
  });
}

/** Keeps the session's level up to date. Returns the drift if it has risen to a level that warns. */
function watchDrift(session: AgentSession, { drift: before }: Session, goals: Goals): Drift | undefined {
  const { db, audit, sessions } = session.runtime.store;
  const [last] = audit.recentActions(session.id, 1);
  if (!last) return undefined;
  const activity = { ...last, tool: last.detail.tool };
  if (before === 'none' && (isLocalWork(activity) || !isOffGoal(session, goals, activity))) return undefined;
  const drift = driftOfActions(session, goals);
  if (drift.level === before) return undefined;
  const hasRisen = isDrifting(drift.level) && DRIFT_LEVELS.indexOf(drift.level) > DRIFT_LEVELS.indexOf(before);
  db.write(() => {
    sessions.setDrift(session.id, drift.level);
    if (hasRisen) recordDrift(session, drift, explainDrift(drift));
  });
  return hasRisen ? drift : undefined;
}

/** Call inside a write transaction. */
function recordDrift(session: AgentSession, drift: Drift, reason: string, summary?: string): void {
  const description = summary
    ? `Anchor refresh. Drift: ${drift.level}. Summary: ${summary}`
    : `Drift: ${drift.level}. ${drift.evidence.join('. ')}.`;
  const stored = storable(session.runtime, {
    type: summary ? 'anchor_refresh' : 'drift',
    target: 'context_window',
    description,
  });
  session.record(stored, {
    at: session.runtime.now(),
    kind: 'anchor',
    level: null,
    verdict: 'pass',
    reason,
    verified: true,
    detail: {},
  });
}

function lessonsOf({ home }: Runtime): string[] {
  return lessonsIn(decodeText(readIfPresent(home.insights) ?? new Uint8Array()).text);
}
