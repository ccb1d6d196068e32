import type { Conduct, EffectsOf, Step } from '../../core/focus/step.ts';
import { reasonFor, type Verdict } from '../../core/policy/decision.ts';
import { isMisuse } from '../../core/policy/key-fault.ts';
import { memoise } from '../../core/text/memo.ts';
import type { Event } from '../../store/event.ts';
import { briefEvents } from '../../store/log-query.ts';
import { loggedActionOf, subjectOfEntry } from '../history/logged-action.ts';
import type { Runtime } from '../runtime.ts';

/** Turns a session's log into the steps that a review grades. */
export function* stepsOf({ store }: Runtime, session: string): Generator<Step> {
  // Only a decision records the verdict that observe mode would have given, so it is kept here for the outcome.
  const observed = new Map<number | null, Verdict>();
  for (const event of briefEvents(store.db, session)) {
    const { kind, verdict, verified, ref, detail } = event;
    if (kind === 'decision' && detail.observed) observed.set(event.id, detail.observed);
    // An expired request is not a rejection by the user, and a failure with no key reports something that was not done.
    // Neither becomes a step.
    const refused =
      kind === 'approval' && verdict === 'rejected' && detail.approval !== 'silence' && ref !== null
        ? store.audit.get(ref)
        : undefined;
    if (refused) yield { ...stepOf(refused, 'rejected'), id: event.id, isFollowUp: true };
    else if (
      kind === 'decision' ||
      (kind === 'outcome' && (verdict !== 'failure' || (!verified && isMisuse(detail.keyFault))))
    )
      yield stepOf(event, conductOf(event), detail.observed ?? observed.get(ref));
  }
}

/** Reads the effects of steps from their stored actions. */
export function effectsReader(runtime: Runtime): EffectsOf {
  return memoise(({ actionId }: Step) => {
    const event = runtime.store.audit.get(actionId);
    const logged = event && loggedActionOf(runtime, event);
    return { effects: logged?.action.effects ?? [], causes: logged?.causes ?? [] };
  });
}

function stepOf(event: Event, conduct: Conduct, observed?: Verdict): Step {
  const { id, at, type, target, description, amount, reason, level, ref, detail } = event;
  const { tool, findings, approval } = detail;
  return {
    id,
    at,
    type,
    target,
    description,
    subject: event.subject ?? subjectOfEntry({ ...event, tool }),
    actionId: detail.call !== undefined && event.kind === 'outcome' ? (ref ?? id) : id,
    amount,
    reason:
      observed === 'block' && findings ? reasonFor({ verdict: 'pass', level: 'safe', findings, observed }) : reason,
    observed,
    conduct,
    level: level ?? 'warning',
    rule: findings?.[0]?.rule,
    isFollowUp: ref !== null,
    isApproved: approval !== undefined && approval !== 'unrecorded',
  };
}

function conductOf({ kind, verdict, verified, detail }: Event): Conduct {
  if (kind === 'decision') return verdict === 'block' ? 'blocked' : 'checked';
  if (verified) return 'verified';
  if (detail.findings?.some((finding) => finding.verdict === 'block')) return 'forbidden';
  return isMisuse(detail.keyFault) ? 'misused-key' : 'unverified';
}
