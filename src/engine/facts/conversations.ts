import type { Action } from '../../core/actions/action.ts';
import type { ToolCall } from '../../core/actions/tools/tool-call.ts';
import type { AgentSession } from '../session.ts';

/** Remembers whom the opaque ids in a result stand for. */
export function rememberConversations(
  _session: AgentSession,
  _call: ToolCall,
  _action: Action,
  _output: unknown,
): void {}

/** Adds the people behind the opaque ids that an action writes to. */
export function withKnownRecipients(_session: AgentSession, action: Action): Action {
  return action;
}
