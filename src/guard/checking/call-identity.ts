import type { Action } from '../../actions/action.ts';
import type { Place } from '../../actions/place.ts';
import type { ToolCall } from '../../actions/tools/tool-call.ts';
import type { Config } from '../../config/spec.ts';
import type { Objection } from '../../policy/decision.ts';
import { inKeyOrder } from '../../text/json.ts';
import type { AgentSession } from '../session.ts';

export interface InterceptedCall extends ToolCall {
  /** The host's id for this call, if it has one. */
  readonly id: string | undefined;
  /** The MCP server that the tool belongs to. */
  readonly server?: string | undefined;
  /** What is held against the tool itself, whatever its arguments. */
  readonly objections?: readonly Objection[] | undefined;
  /** The rules of the door's own agent, for a door that is one. */
  readonly ownRules?: ((action: Action, config: Config, place: Place) => readonly Objection[]) | undefined;
  /** The tool's definition, where the door knows it. `preview` is what a request shows of it. */
  readonly definition?: { readonly digest: string; readonly preview?: string | undefined } | undefined;
}

/** The same tool doing the same thing in the same folder. A model's own note on a command is no part of what it does. */
export function fingerprintOf({ runtime, door, place }: AgentSession, call: InterceptedCall): string {
  const { tool, args, does, definition } = call;
  const signed = runtime.store.signer.sign(
    'call',
    JSON.stringify([door, place().cwd, tool, does?.kind === 'run' ? does : args], inKeyOrder),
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
