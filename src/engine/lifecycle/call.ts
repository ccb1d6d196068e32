import type { ActionFields } from '../../core/actions/action.ts';
import type { Level } from '../../core/actions/action-types.ts';
import type { CallContext } from '../../core/actions/context.ts';
import { resolveToolPath } from '../../core/actions/context.ts';
import type { ToolCall } from '../../core/actions/tools/tool-call.ts';
import type { ChatPermission } from '../../core/policy/chat.ts';
import type { Finding } from '../../core/policy/decision.ts';
import type { LoggedAction } from '../../core/policy/stored-action.ts';
import { inKeyOrder } from '../../core/text/json.ts';
import type { Event } from '../../store/event.ts';
import type { AgentSession } from '../session.ts';

/** A real tool call, seen by a door that can stop it. */
export interface InterceptedCall extends ToolCall {
  /** What the door knows against the tool itself, whatever its arguments. */
  readonly findings?: readonly Finding[] | undefined;
  /** The tool's definition, where the door knows it. `preview` is what a request shows of it. */
  readonly definition?: { readonly digest: string; readonly preview?: string | undefined } | undefined;
  /** Set for a call of the terminal agent, whose own rules then apply too. */
  readonly chat?: ChatPermission | undefined;
}

/** An action that an agent announces, and then does by itself. */
export interface DeclaredCall {
  readonly declared: ActionFields;
  /** The level of an action whose type is not known. */
  readonly unknownLevel?: Level;
}

/** An action from the log, to be judged again. */
export interface LoggedCall {
  readonly logged: LoggedAction;
}

export type Call = InterceptedCall | DeclaredCall | LoggedCall;

export function isIntercepted(call: Call): call is InterceptedCall {
  return 'tool' in call;
}

/** A call that may run, and has not been finished. A hook's second process makes one from its session and the call alone. */
export interface OpenCall {
  readonly session: AgentSession;
  readonly call: InterceptedCall;
  /** A host's hook decided on it first. That hook also settles it, marks its result and reminds the agent. */
  readonly isHooked?: boolean;
  /** Its asks have been put to the user, so they are not put again when the call continues. */
  readonly isApproved?: boolean;
  /** The same call with more input, where that needed a decision of its own. These are settled with the call. */
  readonly continuations?: readonly InterceptedCall[];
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

/** Where the call would run, which need not be where the agent stands. */
export function folderOf(call: Call, context: CallContext): string {
  const operation = isIntercepted(call) ? call.operation : undefined;
  return operation?.kind === 'run' && operation.folder ? resolveToolPath(operation.folder, context) : context.cwd;
}

/** Whether the rules had something against a call that was let through: the user approved it, or it was only observed. */
export function wasAsked({ verdict, detail }: Event): boolean {
  return verdict === 'ask' || detail.approval !== undefined || detail.observed !== undefined;
}
