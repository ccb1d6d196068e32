import type { Decision } from '../../core/policy/decision.ts';
import type { Request } from '../../store/approvals.ts';
import type { Event } from '../../store/event.ts';
import type { AgentSession } from '../session.ts';
import { type InterceptedCall, keyOf } from './call.ts';

// A hook's event may reach two processes: first the resident, and then the hook's own, if the resident dies, hangs or hands it
// over. Its ticket makes sure that the call is decided, recorded and charged once.

/** The first delivery, to a process that serves many hooks and so must never wait. */
export interface FirstDelivery {
  readonly ticket: string;
  /** Whether the hook has taken the event back. */
  isWithdrawn(): boolean;
}

/** Thrown in the resident for a call that the hook's own process must finish. */
export class HandedOver extends Error {}

export interface RecordedDecision {
  readonly decision: Decision;
  readonly event: Event;
  readonly request: Request | undefined;
}

/**
 * The decision that the first delivery recorded, if it got that far. The hook withdraws its event before it comes here, and
 * the resident looks for that under the write lock. So once this has held the lock, no such decision can follow.
 */
export function recordedDecision(
  session: AgentSession,
  call: InterceptedCall,
  ticket: string,
): RecordedDecision | undefined {
  const { db, audit } = session.runtime.store;
  const { id } = session;
  const event = db.write(() => audit.decisionOnDelivery(id, ticket));
  return event?.detail.call === keyOf(session, call) ? asRecorded(session, event) : undefined;
}

/** Reads a decision back from its entry in the log. */
export function asRecorded(session: AgentSession, event: Event): RecordedDecision {
  const { approvals } = session.runtime.store;
  const { findings = [], observed } = event.detail;
  const verdict = event.verdict === 'pass' || event.verdict === 'ask' ? event.verdict : 'block';
  const decision = {
    verdict,
    level: event.level ?? 'danger',
    findings,
    rawFindings: [],
    ...(observed && { observed }),
  } as const;
  return { decision, event, request: verdict === 'ask' ? approvals.forDecision(event.id) : undefined };
}
