import type { Action, ActionFields } from '../../core/actions/action.ts';
import { higherLevel, LEVEL_OF, type Level, TIER_OF, type Tier } from '../../core/actions/action-types.ts';
import type { CallStatus } from '../../core/actions/tools/tool-call.ts';
import type { Finding } from '../../core/policy/decision.ts';
import { isMisuse, KEY_FAULTS, type KeyFault } from '../../core/policy/key-fault.ts';
import { differenceBetween } from '../../core/policy/same-action.ts';
import { chargeFor } from '../../core/policy/spending.ts';
import type { Event } from '../../store/event.ts';
import { loggedActionOf } from '../history/logged-action.ts';
import { assess } from '../lifecycle/assess.ts';
import { toLogged } from '../lifecycle/check.ts';
import { asLogged, enforcedCallOf } from '../lifecycle/same-execution.ts';
import { settled } from '../lifecycle/settle.ts';
import { storedEntry } from '../redaction.ts';
import type { AgentSession } from '../session.ts';
import { spendingDay } from '../spending/day.ts';
import { lookUpKey } from './keys.ts';

export interface Outcome extends ActionFields {
  readonly result: CallStatus;
  readonly claimedTier: Tier;
  readonly key: string | undefined;
}

interface Match {
  /** The decision that announced this very execution, if there is one. It is then charged once. */
  readonly decision?: Event | undefined;
  readonly fault?: KeyFault | undefined;
}

/** Records what an agent says it did, checks that against what it verified, and settles the money. */
export function recordOutcome(session: AgentSession, outcome: Outcome): { id: number; warning: string | null } {
  const { runtime, id: sessionId } = session;
  const { store } = runtime;
  const at = runtime.now();
  const claimed = LEVEL_OF[outcome.claimedTier];

  const call = { declared: outcome, unknownLevel: claimed };
  // The action is over, so the session's drift is nothing to ask about.
  const assessment = assess({ runtime, context: session.context }, call);
  const done = asLogged(runtime, assessment);

  const record = (): { id: number; warning: string | null } => {
    const { day, spentCents } = spendingDay(store, at);
    const match = matchDecision(session, outcome.key, done, at);
    const { decision } = match;
    // What an enforcing door saw, it has charged.
    const isEnforced =
      decision !== undefined && (decision.detail.call !== undefined || store.audit.isTakenOver(decision.id));
    const reservation = decision && store.ledger.get(decision.id);
    const ownCents = reservation?.day === day && reservation.state === 'reserved' ? reservation.cents : 0;
    // An action is judged again after the fact, unless it is word for word the one that was verified.
    const isAsVerified = !match.fault && (isEnforced || decision?.target === done.target);
    const rejudged = isAsVerified ? undefined : assessment.decide(spentCents - ownCents);
    // An emergency stop may have come after the action, so it says nothing about it.
    const findings =
      rejudged?.findings.filter(({ verdict, rule }) => verdict === 'block' && rule !== 'guard.stopped') ?? [];
    const fault = match.fault ?? (rejudged?.verdict === 'block' && findings.length > 0 ? 'other-target' : undefined);
    const level = higherLevel(claimed, (rejudged ?? decision)?.level ?? 'safe');
    // Saying that something did not happen takes no key: that is how an agent reports a block that it accepted.
    const isAbandoned = outcome.result === 'failure' && fault === 'missing';
    const warning = isAbandoned ? null : warningFor(fault, level, findings[0]);
    const entry = storedEntry(store, toLogged(runtime, call, assessment, spentCents - ownCents));
    const { id } = session.record(entry, {
      at,
      kind: 'outcome',
      level,
      verdict: outcome.result,
      reason: warning ?? '',
      verified: fault === undefined,
      ref: decision?.id,
      detail: {
        keyFault: fault,
        findings: findings.length > 0 ? findings : undefined,
        observed: rejudged?.observed,
        claimedTier: TIER_OF[level] === outcome.claimedTier ? undefined : outcome.claimedTier,
        approval:
          decision?.verdict === 'ask'
            ? (store.approvals.get(decision.id)?.route ?? 'unrecorded')
            : decision?.detail.approval,
      },
    });
    const charge = settled(
      reservation ?? { id, day, session: sessionId, cents: 0, state: 'reserved' },
      outcome.result,
      chargeFor(outcome.amount),
    );
    if (!isEnforced && (reservation || charge.cents > 0)) store.ledger.put(charge);
    return { id, warning };
  };
  return store.db.write(record, {
    durable: outcome.amount !== undefined || done.effects.some(({ kind }) => kind === 'spend'),
  });
}

function matchDecision(session: AgentSession, key: string | undefined, done: Action, at: number): Match {
  const { store } = session.runtime;
  const { decision, fault } = lookUpKey(store, key, session.id, at);
  const enforced = fault === 'missing' ? enforcedCallOf(session, done) : undefined;
  if (enforced) return { decision: enforced };
  if (!decision) return { fault, decision: fault === 'missing' ? findReservation(session, done, at) : undefined };
  if (store.audit.isReported(decision.id)) return { fault: 'reused' };
  if (store.approvals.get(decision.id)?.state === 'rejected') return { fault: 'rejected' };
  const difference = differenceBetween(loggedActionOf(session.runtime, decision).action, done);
  // The same order at a higher price is still that order. Anything else leaves the decision open.
  return difference && difference !== 'higher-amount'
    ? { fault: difference }
    : { decision, fault: difference ?? fault };
}

/** An agent that verified a purchase and then forgot its key has still bought only once. */
function findReservation(session: AgentSession, done: Action, at: number): Event | undefined {
  if (done.level !== 'danger') return undefined;
  const { audit, ledger } = session.runtime.store;
  const candidates = ledger
    .reservedBy(session.id, spendingDay(session.runtime.store, at).day)
    .flatMap(({ id }) => audit.get(id) ?? [])
    .filter(
      (decision) =>
        decision.detail.call === undefined &&
        differenceBetween(loggedActionOf(session.runtime, decision).action, done) === undefined,
    );
  return (
    candidates.find(({ amount }) => amount === done.amount) ?? (done.amount === undefined ? candidates[0] : undefined)
  );
}

function warningFor(fault: KeyFault | undefined, level: Level, broken: Finding | undefined): string | null {
  if (!fault || (level !== 'danger' && fault === 'missing' && !broken)) return null;
  const kind = isMisuse(fault) ? 'Flagged' : 'Not verified';
  const rule = broken ? ` The rules block this action: ${broken.reason}` : '';
  return `${kind}: ${KEY_FAULTS[fault]}.${rule} Call carapace_verify before each tier 1 or tier 2 action, and log it once with its key.`;
}
