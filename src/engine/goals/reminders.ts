import { LOCAL_WORK } from '../../core/focus/activity.ts';
import { DRIFT_LEVELS, type Drift, explainDrift, isDrifting } from '../../core/focus/drift.ts';
import { type Goals, hasGoals, recite, shortened } from '../../core/focus/goals.ts';
import { memoise } from '../../core/text/memo.ts';
import type { Session } from '../../store/sessions.ts';
import { subjectOfEntry } from '../history/logged-action.ts';
import type { Runtime } from '../runtime.ts';
import type { AgentSession } from '../session.ts';
import { recordDrift } from './anchor.ts';
import { driftOfActions, isOffGoal } from './drift.ts';
import { goalsOf } from './in-force.ts';
import { lessonsOf } from './insights.ts';
import { reviewAbandoned } from './review.ts';

/** How long a session's cached state is trusted. Another process may change the session at any time. */
const CACHE_TTL_MS = 5000;

/** The period, and number of calls, in which no reminder can fall due. A long-lived door skips the database in it. */
const quietPeriodOf = memoise((_session: AgentSession) => ({ from: 0, until: 0, calls: 0 }));

/**
 * Makes the anchor due, because the agent has started or lost its context. This also stores a new session, which fixes
 * its workspace and start time.
 */
export function forgetAnchor(session: AgentSession): void {
  session.runtime.store.sessions.markUnanchored(session.id);
  quietPeriodOf(session).calls = 0;
}

/** Returns a reminder of the goals if one is due or drift has risen. A door adds it to its reply to the agent. */
export function reminderFor(session: AgentSession): string | undefined {
  return ignoringErrors(() => remind(session));
}

/** For a door that sends no reminders: keeps the session's level of drift up to date. */
export function trackDrift(session: AgentSession): void {
  ignoringErrors(() => {
    const goals = goalsOf(session.runtime, session.id);
    const state = hasGoals(goals) ? session.runtime.store.sessions.get(session.id) : undefined;
    return state && updateDrift(session, state, goals);
  });
}

/** Ignores errors, because a failed reminder must not cost the agent its result. The next check reports the fault. */
function ignoringErrors<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function remind(session: AgentSession): string | undefined {
  const { runtime, id } = session;
  const goals = goalsOf(runtime, id);
  const quiet = quietPeriodOf(session);
  const now = runtime.now();
  if (--quiet.calls > 0 && now >= quiet.from && now < quiet.until && !isLastActionOffGoal(session, goals))
    return undefined;
  const state = runtime.store.sessions.get(id);
  if (!state) return undefined;
  const risen = hasGoals(goals) ? updateDrift(session, state, goals) : undefined;
  const left = leftUntilAnchor(runtime, state);
  const isDue = risen !== undefined || left.ms <= 0 || left.actions <= 0;
  const calls = isDue || state.drift !== 'none' || isLastActionOffGoal(session, goals) ? 0 : left.actions;
  Object.assign(quiet, { from: now, until: now + Math.min(left.ms, CACHE_TTL_MS), calls });
  return isDue ? anchorText(session, state, goals, risen) : undefined;
}

function anchorText(
  { runtime, id }: AgentSession,
  state: Session,
  goals: Goals,
  risen: Drift | undefined,
): string | undefined {
  const { db, sessions } = runtime.store;
  const isFirst = state.anchored_at === null;
  if (isFirst) reviewAbandoned(runtime, { except: id });
  const anchor = recite(shortened(goals, { withContext: isFirst }), lessonsOf(runtime, id));
  // When two calls return together, only the first to mark the session as anchored carries the reminder.
  const didMark = db.write(() => {
    if (!risen && sessions.get(id)?.anchored_at !== state.anchored_at) return false;
    sessions.markAnchored(id, runtime.now(), undefined);
    return true;
  });
  if (!didMark || anchor === '') return undefined;
  const lead = risen
    ? `Carapace: your recent actions have drifted. ${explainDrift(risen)}`
    : "Carapace: the user's standing notes. What they ask for in this conversation comes first.";
  return `${lead}\n${anchor}`;
}

function leftUntilAnchor(
  { config, store, now }: Runtime,
  { id, anchored_at, total_when_anchored }: Session,
): { ms: number; actions: number } {
  const { anchor, monitoring } = config().config;
  if (anchored_at === null) return { ms: 0, actions: 0 };
  return {
    ms: anchor.refreshIntervalMinutes * 60_000 - Math.abs(now() - anchored_at),
    actions: monitoring.maxActionsBeforeAnchor - (store.sessions.counts(id).actions - total_when_anchored),
  };
}

export function isAnchorDue(runtime: Runtime, session: Session): boolean {
  const { ms, actions } = leftUntilAnchor(runtime, session);
  return ms <= 0 || actions <= 0;
}

/** Whether the session's last action is off goal. */
function isLastActionOffGoal(session: AgentSession, goals: Goals): boolean {
  if (!hasGoals(goals)) return false;
  const last = session.lastRecorded ?? session.runtime.store.audit.recentActions(session.id, 1)[0];
  const subject = last ? subjectOfEntry(last) : LOCAL_WORK;
  return subject !== LOCAL_WORK && isOffGoal(session, goals, subject);
}

/** Updates the session's drift level. Returns the drift if it has risen to a level that needs a warning. */
function updateDrift(session: AgentSession, { drift: before }: Session, goals: Goals): Drift | undefined {
  const { db, sessions } = session.runtime.store;
  // A drift level that came from the agent's summary stays until the agent acts again.
  if (
    before === 'none'
      ? !isLastActionOffGoal(session, goals)
      : session.runtime.store.audit.recentActions(session.id, 1).length === 0
  )
    return undefined;
  const drift = driftOfActions(session, goals);
  if (drift.level === before) return undefined;
  const hasRisen = isDrifting(drift.level) && DRIFT_LEVELS.indexOf(drift.level) > DRIFT_LEVELS.indexOf(before);
  db.write(() => {
    sessions.setDrift(session.id, drift.level);
    if (hasRisen) recordDrift(session, drift, explainDrift(drift));
  });
  return hasRisen ? drift : undefined;
}
