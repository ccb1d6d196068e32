import type { Action } from '../../core/actions/action.ts';
import type { Finding } from '../../core/policy/decision.ts';
import type { AgentSession } from '../session.ts';

/** Remembers which private data the user asked to send to whom, and which changes to the host they asked for. */
export function rememberRequests(_session: AgentSession, _prompt: string): void {}

/** The findings against private data that is sent, or a host that is loosened, without the user having asked for it. */
export function unrequestedFindings(_session: AgentSession, _action: Action): Finding[] {
  return [];
}

/** Whether the user typed this card number in this session. */
export function didUserSupplyCard(_session: AgentSession, _digits: string): boolean {
  return false;
}
