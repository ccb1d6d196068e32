import type { Action } from '../../core/actions/action.ts';
import type { Finding } from '../../core/policy/decision.ts';
import type { AgentSession } from '../session.ts';

/** The findings against a message to someone who has just had too many. */
export function messageRateFindings(_session: AgentSession, _action: Action): Finding[] {
  return [];
}
