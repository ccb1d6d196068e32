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
  /** The decision that announced this same execution, if any. Matching the two keeps it from being charged twice. */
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
  // The action has already happened, so it is assessed without the session, whose drift could only raise an ask.
  const assessment = assess({ runtime, context: session.context }, call);
  const reported = asLogged(runtime, assessment);

  const record = (): { id: number; warning: string | null } => {
    const { day, spentCents } = spendingDay(store, at);
    const match = matchDecision(session, outcome.key, reported, at);
    const { decision } = match;
    // A call that went through an enforcing door has already been charged there.
    const isEnforced =
      decision !== undefined && (decision.detail.call !== undefined || store.audit.isTakenOver(decision.id));
    const reservation = decision && store.ledger.get(decision.id);
    const ownCents = reservation?.day === day && reservation.state === 'reserved' ? reservation.cents : 0;
    // An action is judged again after the fact, unless it is word for word the one that was verified.
    const isAsVerified = !match.fault && (isEnforced || decision?.target === reported.target);
    const rejudged = isAsVerified ? undefined : assessment.decide(spentCents - ownCents);
    // An emergency stop may have come after the action, so it says nothing about it.
    const findings =
      rejudged?.findings.filter(({ verdict, rule }) => verdict === 'block' && rule !== 'guard.stopped') ?? [];
    const fault = match.fault ?? (rejudged?.verdict === 'block' && findings.length > 0 ? 'other-target' : undefined);
    const level = higherLevel(claimed, (rejudged ?? decision)?.level ?? 'safe');
    // Reporting a failure needs no key, because that is how an agent reports a block that it accepted.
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
    durable: outcome.amount !== undefined || reported.effects.some(({ kind }) => kind === 'spend'),
  });
}

function matchDecision(session: AgentSession, key: string | undefined, reported: Action, at: number): Match {
  const { store } = session.runtime;
  const { decision, fault } = lookUpKey(store, key, session.id, at);
  const enforced = fault === 'missing' ? enforcedCallOf(session, reported) : undefined;
  if (enforced) return { decision: enforced };
  if (!decision) return { fault, decision: fault === 'missing' ? findReservation(session, reported, at) : undefined };
  if (store.audit.isReported(decision.id)) return { fault: 'reused' };
  if (store.approvals.get(decision.id)?.state === 'rejected') return { fault: 'rejected' };
  const difference = differenceBetween(loggedActionOf(session.runtime, decision).action, reported);
  // The same order at a higher price still matches its decision. Any other difference leaves the decision open.
  return difference && difference !== 'higher-amount'
    ? { fault: difference }
    : { decision, fault: difference ?? fault };
}

/**
 * Finds the reservation for a purchase that was verified but logged without its key, so that it is charged only once.
 */
function findReservation(session: AgentSession, reported: Action, at: number): Event | undefined {
  if (reported.level !== 'danger') return undefined;
  const { audit, ledger } = session.runtime.store;
  const candidates = ledger
    .reservedBy(session.id, spendingDay(session.runtime.store, at).day)
    .flatMap(({ id }) => audit.get(id) ?? [])
    .filter(
      (decision) =>
        decision.detail.call === undefined &&
        differenceBetween(loggedActionOf(session.runtime, decision).action, reported) === undefined,
    );
  return (
    candidates.find(({ amount }) => amount === reported.amount) ??
    (reported.amount === undefined ? candidates[0] : undefined)
  );
}

function warningFor(fault: KeyFault | undefined, level: Level, blocking: Finding | undefined): string | null {
  if (!fault || (level !== 'danger' && fault === 'missing' && !blocking)) return null;
  const kind = isMisuse(fault) ? 'Flagged' : 'Not verified';
  const rule = blocking ? ` The rules block this action: ${blocking.reason}` : '';
  return `${kind}: ${KEY_FAULTS[fault]}.${rule} Call carapace_verify before each tier 1 or tier 2 action, and log it once with its key.`;
}
