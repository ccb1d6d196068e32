import { Facts } from '../../store/facts.ts';
import type { AgentSession } from '../session.ts';
import { asRecorded, type RecordedDecision } from './delivery.ts';

// A host that also runs another host's hooks may give each event to two of Carapace's hooks, in either order or at once. Neither
// can know that the other is installed and working, so whichever comes first does the work.

/** One hook's copy of such an event. */
export interface EventCopy {
  /** The host in whose settings this hook is installed. */
  readonly hook: string;
  /** The event as the host sent it, which is the same for both hooks. */
  readonly text: string;
}

interface Claim {
  readonly hook: string;
  readonly decision?: number;
}

/** The second copy follows within moments, so only a session's latest events are remembered. */
const MAX_CLAIMS = 200;

const claimsOf = ({ runtime, id }: AgentSession): Facts<Claim> => new Facts(runtime.store.db, id, 'event-copy');

function keyOf({ runtime }: AgentSession, { text }: EventCopy): string {
  return runtime.store.signer.sign('call', text.trim()).slice(0, 32);
}

function otherHooksClaim(session: AgentSession, copy: EventCopy): Claim | undefined {
  const claim = claimsOf(session).get(keyOf(session, copy))?.value;
  return claim?.hook === copy.hook ? undefined : claim;
}

/** Marks the event as handled by this hook, with the decision that it led to. Call inside a write transaction. */
export function recordClaim(session: AgentSession, copy: EventCopy, decision?: number): void {
  const claims = claimsOf(session);
  claims.put(keyOf(session, copy), { hook: copy.hook, ...(decision && { decision }) }, session.runtime.now());
  claims.keepNewest(MAX_CLAIMS);
}

/** Claims an event that needs no decision. Returns false if the other hook has claimed it. */
export function claimEvent(session: AgentSession, copy: EventCopy): boolean {
  // Reading the id stores a new session, which must not happen inside the transaction.
  void session.id;
  return session.runtime.store.db.write(() => {
    if (otherHooksClaim(session, copy)) return false;
    recordClaim(session, copy);
    return true;
  });
}

/**
 * The decision that the other hook recorded on this call. Both hooks then give the same answer, so it does not matter which of
 * them the host believes. Call inside a write transaction.
 */
export function otherHooksDecision(session: AgentSession, copy: EventCopy): RecordedDecision | undefined {
  const id = otherHooksClaim(session, copy)?.decision;
  const event = id === undefined ? undefined : session.runtime.store.audit.get(id);
  return event && asRecorded(session, event);
}
