import { type Action, hasEffect, typesOf } from '../../core/actions/action.ts';
import { differenceBetween } from '../../core/policy/same-action.ts';
import { fromStored } from '../../core/policy/stored-action.ts';
import { lazy } from '../../core/text/memo.ts';
import type { Event } from '../../store/event.ts';
import { loggedActionOf } from '../history/logged-action.ts';
import { storedEntry } from '../redaction.ts';
import type { Runtime } from '../runtime.ts';
import type { AgentSession } from '../session.ts';
import type { Assessment } from './assess.ts';

// Where a host uses both hooks and the MCP tools, one execution is seen up to four times: verified, called, returned and logged.

/**
 * Returns an action as it would be read back from the log. Comparing in this form keeps redaction from hiding a match.
 */
export function asLogged({ store }: Runtime, { action, context }: Assessment): Action {
  const logged = { action, folder: context.cwd, workspace: context.workspace, findings: [], causes: [] };
  const entry = storedEntry(store, logged);
  return fromStored(JSON.parse(entry.action), { ...entry, amount: entry.amount ?? undefined }).action;
}

/**
 * A payment tool seldom names the shop as the agent does, so purchases of the same amount match despite their targets.
 */
function isSameExecution(declared: Action, real: Action): boolean {
  // A click or a command that pays has a type of its own, and nothing else in common with its announcement.
  if (declared.type === 'make_purchase' && real.type !== declared.type && typesOf(real).has(declared.type))
    return real.amount === declared.amount && !hasEffect(real, 'send');
  const difference = differenceBetween(declared, real);
  return (
    difference === undefined ||
    (difference === 'other-target' && real.type === 'make_purchase' && real.amount === declared.amount)
  );
}

/** Finds the unused verification that announced this call. */
export function announcementOf({ id, runtime }: AgentSession, assessment: Assessment, at: number): Event | undefined {
  const { audit } = runtime.store;
  const call = lazy(() => asLogged(runtime, assessment));
  return audit
    .recentDecisions(id, 40)
    .filter(
      (event) =>
        (event.type === assessment.action.type ||
          (event.type === 'make_purchase' && assessment.action.amount !== undefined)) &&
        at < (event.detail.keyExpires ?? 0) &&
        !audit.isFollowedUp(event.id),
    )
    .find((verified) => isSameExecution(loggedActionOf(runtime, verified).action, call()));
}

/**
 * Finds the call that the agent is reporting, among those that an enforcing door checked and the agent has not logged.
 */
export function enforcedCallOf({ id, runtime }: AgentSession, reported: Action): Event | undefined {
  const { audit } = runtime.store;
  const ran = (event: Event): boolean => event.verdict === 'pass' || audit.wasCarriedOut(event.id);
  return audit
    .recentDecisions(id, 100)
    .filter(
      (event) => event.detail.call !== undefined && event.type !== 'read' && ran(event) && !audit.isReported(event.id),
    )
    .find(
      (call) =>
        (call.amount ?? 0) >= (reported.amount ?? 0) &&
        isSameExecution({ ...reported, amount: call.amount ?? undefined }, loggedActionOf(runtime, call).action),
    );
}
