import type { Action } from '../../core/actions/action.ts';
import type { CallContext } from '../../core/actions/context.ts';
import { describeDeclared } from '../../core/actions/declared.ts';
import { differenceBetween } from '../../core/policy/same-action.ts';
import type { Event } from '../../store/event.ts';
import type { AgentSession, StoredFields } from '../session.ts';

// Where a host uses both hooks and the MCP tools, one execution is seen up to four times: verified, called, returned and logged.

/** Both sides are compared as stored, so that redaction and clipping make no difference between them. */
export function asAction(context: CallContext, { type, target, description, amount }: StoredFields): Action {
  return describeDeclared({ type, target, description, amount: amount ?? undefined }, context);
}

/** A payment tool seldom names the shop as the agent does, so there the same amount to nobody else is enough. */
function isSameExecution(declared: Action, real: Action): boolean {
  const difference = differenceBetween(declared, real);
  return (
    difference === undefined ||
    (difference === 'other-target' && real.type === 'make_purchase' && real.amount === declared.amount)
  );
}

/** The verification, still open, that announced this call. */
export function announcementOf(
  { id, runtime: { store } }: AgentSession,
  call: Action,
  context: CallContext,
  at: number,
): Event | undefined {
  return store.audit
    .recentDecisions(id, 40)
    .filter(
      ({ id: decision, type, detail }) =>
        type === call.type && at < (detail.keyExpires ?? 0) && !store.audit.isFollowedUp(decision),
    )
    .find((verified) => isSameExecution(asAction(context, verified), call));
}

/** The call, checked by an enforcing door and not yet logged by the agent, that this report is about. */
export function enforcedCallOf(
  { id, runtime: { store } }: AgentSession,
  reported: Action,
  context: CallContext,
): Event | undefined {
  const ran = (event: Event): boolean => event.verdict === 'pass' || store.audit.wasCarriedOut(event.id);
  return store.audit
    .recentDecisions(id, 100)
    .filter(
      (event) =>
        event.detail.call !== undefined && event.type !== 'read' && ran(event) && !store.audit.isReported(event.id),
    )
    .find(
      (call) =>
        (call.amount ?? 0) >= (reported.amount ?? 0) &&
        isSameExecution(
          { ...reported, amount: call.amount ?? undefined },
          asAction(context, { ...call, description: '' }),
        ),
    );
}
