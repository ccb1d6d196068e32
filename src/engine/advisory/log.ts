import type { Action, ActionFields } from '../../core/actions/action.ts';
import { higherLevel, LEVEL_OF, type Level, TIER_OF, type Tier } from '../../core/actions/action-types.ts';
import { describeDeclared } from '../../core/actions/declared.ts';
import type { Finding } from '../../core/policy/decision.ts';
import { isMisuse, KEY_FAULTS, type KeyFault } from '../../core/policy/key-fault.ts';
import { differenceBetween } from '../../core/policy/same-action.ts';
import { chargeFor } from '../../core/policy/spending.ts';
import type { Event, Result } from '../../store/event.ts';
import type { Charge } from '../../store/ledger.ts';
import { judge } from '../lifecycle/check.ts';
import { asAction, enforcedCallOf } from '../lifecycle/same-execution.ts';
import { type AgentSession, storable } from '../session.ts';
import { spendingDay } from '../spending/day.ts';
import { lookUpKey } from './keys.ts';

export interface Outcome extends ActionFields {
  readonly result: Result;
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
  const context = session.context();
  const { store } = runtime;
  const at = runtime.now();
  const stored = storable(runtime, outcome);
  const claimed = LEVEL_OF[outcome.claimedTier];

  const done = asAction(context, stored);
  const judged = judge(runtime, context, outcome, () => describeDeclared(outcome, context, claimed));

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
    const isAsVerified = !match.fault && (isEnforced || decision?.target === stored.target);
    const hindsight = isAsVerified ? undefined : judged.decision(spentCents - ownCents);
    // An emergency stop may have come after the action, so it says nothing about it.
    const findings =
      hindsight?.findings.filter(({ verdict, rule }) => verdict === 'block' && rule !== 'guard.stopped') ?? [];
    const fault = match.fault ?? (hindsight?.verdict === 'block' && findings.length > 0 ? 'other-target' : undefined);
    const level = higherLevel(claimed, (hindsight ?? decision)?.level ?? 'safe');
    // Saying that something did not happen takes no key: that is how an agent reports a block that it accepted.
    const isAbandoned = outcome.result === 'failure' && fault === 'missing';
    const warning = isAbandoned ? null : warningFor(fault, level, findings[0]);
    const { id } = session.record(stored, {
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
        observed: hindsight?.observed,
        claimedTier: TIER_OF[level] === outcome.claimedTier ? undefined : outcome.claimedTier,
        approval:
          decision?.verdict === 'ask'
            ? (store.approvals.get(decision.id)?.route ?? 'unrecorded')
            : decision?.detail.approval,
      },
    });
    const charge = chargeAfter(outcome, reservation ?? { id, day, session: sessionId, cents: 0, state: 'reserved' });
    if (!isEnforced && (reservation || charge.cents > 0)) store.ledger.put(charge);
    return { id, warning };
  };
  return store.db.write(record, {
    durable: outcome.amount !== undefined || done.effects.some(({ kind }) => kind === 'spend'),
  });
}

function chargeAfter({ result, amount }: Outcome, reserved: Charge): Charge {
  if (result === 'failure') return { ...reserved, state: 'released' };
  // Some clients send 0 for "not given", and a paid order does not become free by being logged.
  return { ...reserved, cents: chargeFor(amount) || reserved.cents, state: 'settled' };
}

function matchDecision(session: AgentSession, key: string | undefined, done: Action, at: number): Match {
  const { store } = session.runtime;
  const { decision, fault } = lookUpKey(store, key, session.id, at);
  const enforced = fault === 'missing' ? enforcedCallOf(session, done, session.context()) : undefined;
  if (enforced) return { decision: enforced };
  if (!decision) return { fault, decision: fault === 'missing' ? findReservation(session, done, at) : undefined };
  if (store.audit.isReported(decision.id)) return { fault: 'reused' };
  if (store.approvals.get(decision.id)?.state === 'rejected') return { fault: 'rejected' };
  const difference = differenceBetween(asAction(session.context(), decision), done);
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
        differenceBetween(asAction(session.context(), decision), done) === undefined,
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
