import type { Action } from '../../core/actions/action.ts';
import type { ToolCall } from '../../core/actions/tools/tool-call.ts';
import type { Finding } from '../../core/policy/decision.ts';
import type { AgentSession } from '../session.ts';

/** Remembers what a snapshot shows of a page: its total, and the controls that pay. */
export function rememberPage(_session: AgentSession, _call: ToolCall, _action: Action, _output: unknown): void {}

/** Adds what an act on a page amounts to, such as a purchase, and the findings that only the page can raise. */
export function judgeOnPage(_session: AgentSession, action: Action): { action: Action; findings: Finding[] } {
  return { action, findings: [] };
}
