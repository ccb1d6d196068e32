import type { Config } from '../../config/spec.ts';
import type { Action } from '../../core/actions/action.ts';
import type { CallContext } from '../../core/actions/context.ts';
import type { ToolCall } from '../../core/actions/tools/tool-call.ts';
import type { Finding } from '../../core/policy/decision.ts';
import { inKeyOrder } from '../../core/text/json.ts';
import type { AgentSession } from '../session.ts';

export interface InterceptedCall extends ToolCall {
  /** The host's id for this call, if it has one. */
  readonly id: string | undefined;
  /** The MCP server that the tool belongs to. */
  readonly server?: string | undefined;
  /** What is held against the tool itself, whatever its arguments. */
  readonly rawFindings?: readonly Finding[] | undefined;
  /** The rules of the door's own agent, for a door that is one. */
  readonly ownRules?: ((action: Action, config: Config, context: CallContext) => readonly Finding[]) | undefined;
  /** The tool's definition, where the door knows it. `preview` is what a request shows of it. */
  readonly definition?: { readonly digest: string; readonly preview?: string | undefined } | undefined;
}

/** The same tool doing the same thing in the same folder. A model's own note on a command is no part of what it does. */
export function fingerprintOf({ runtime, door, context }: AgentSession, call: InterceptedCall): string {
  const { tool, args, operation, definition } = call;
  const signed = runtime.store.signer.sign(
    'call',
    JSON.stringify([door, context().cwd, tool, operation?.kind === 'run' ? operation : args], inKeyOrder),
  );
  // An approval holds for the definition that the person was shown, and for no later one.
  return definition ? `${signed}/${definition.digest}` : signed;
}

export function isOfDefinition(fingerprint: string, digest: string): boolean {
  return fingerprint.endsWith(`/${digest}`);
}

/** What ties a call to its return: the host's id for it, or else its fingerprint. */
export function keyOf(session: AgentSession, call: InterceptedCall): string {
  return call.id === undefined
    ? fingerprintOf(session, call).slice(0, 16)
    : session.runtime.store.signer.conceal(call.id.slice(-100));
}
