import type { AgentSession } from '../session.ts';
import { checkpointBefore } from '../undo/around-call.ts';
import { CallCopies } from '../undo/copies.ts';
import { type Assessment, assess, scopeOf } from './assess.ts';
import { type InterceptedCall, keyOf } from './call.ts';

/**
 * Assesses a call, and saves the files that it may change. The rules may pass a call because a copy will be made, so the copy is
 * made before the decision is recorded, and the call is judged again if it was not.
 */
export function assessWithCopies(
  session: AgentSession,
  call: InterceptedCall,
  { takesCheckpoint = false, delivery }: { readonly takesCheckpoint?: boolean; readonly delivery?: unknown },
): Assessment {
  const copies = new CallCopies(session.runtime, session.id);
  const scope = { ...scopeOf(session), context: () => ({ ...session.context(), copies }) };
  const assessment = assess(scope, call);
  const { action, context } = assessment;
  const isBlocked = (): boolean => assessment.decide(0).verdict === 'block';
  if (!takesCheckpoint || call.willRecur || isBlocked()) return assessment;
  const fault = checkpointBefore(session, keyOf(session, call), action, context, delivery !== undefined);
  return copies.settle(fault) ? assess(scope, call) : assessment;
}
