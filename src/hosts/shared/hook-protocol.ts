import type { ActionType } from '../../core/actions/action-types.ts';
import type { Behaviour } from '../../core/actions/tools/profile.ts';
import type { CallStatus, KeptText, ToolCall, ToolOperation } from '../../core/actions/tools/tool-call.ts';
import type { Message } from '../../core/provenance/message.ts';

export type Json = Readonly<Record<string, unknown>>;

/** Translates between a host's hook events and replies and Carapace's own types. */
export interface HookProtocol {
  /** Set if the host reports every shell command as a success, whatever its exit code. */
  readonly hidesExitCodes?: boolean;
  /** Set if the host shows nobody what a hook writes to stderr. */
  readonly hidesStderr?: boolean;
  /** Set if the host names an MCP tool without its server. */
  readonly hidesServers?: boolean;
  /** Set only if the host's own prompt shows Carapace's reason, and denies the call when nobody is there. */
  readonly prompt?: HostPrompt;
  /** The name of the event that comes before a tool call, and can stop it. */
  readonly gateEvent: string;
  readonly tools: BuiltInTools;
  /** The key in an MCP request's `_meta` that repeats the hook's id for the call. Without one, calls are matched by name. */
  readonly callIdKey?: string;
  /** The reply that raises no objection, for a host that takes an empty reply for a failure. */
  readonly neutralReply?: object;
  /** Set for a host that also runs the hooks of other hosts. It recognises this host's events, whichever hook gets them. */
  isOwnEvent?(event: Json): boolean;
  /** For an action type, the host's own tool for it and the argument that takes its target. */
  readonly simpleTools: Readonly<Partial<Record<ActionType, readonly [tool: string, argument: string]>>>;
  /** The event that the host would send before a call, so that a call can be tried as the host would make it. */
  eventBefore(tool: string, args: Json): Json;
  /** Returns undefined for an event that Carapace has no use for. Throws if one that it needs is malformed. */
  read(event: Json): HookEvent | undefined;
  /** The reply that stops a call. A pass has no reply, since saying "allow" would skip the host's own checks. */
  stop(ruling: Denial | PromptRequest): object;
  /** The reply that passes a notice to the model, for any other event. `event` is as the host sent it. */
  inform(event: Json, notice: Notice): object;
}

/**
 * With `reports-answers`, the host sends the person's answer as an event. With `hides-answers`, the only sign of a yes is that
 * the call runs.
 */
export type HostPrompt = 'reports-answers' | 'hides-answers';

/** What each of a host's own tools does. A key may list several names. */
export type BuiltInTools = Readonly<Record<string, Behaviour | ((args: Json, turn: Turn) => ToolReading | undefined)>>;

/** What one call does, and the text that it keeps for later. */
export type ToolReading = (ToolOperation | CallProfile) & { readonly keeps?: KeptText | undefined };

/** The profile of one call. */
export interface CallProfile extends Behaviour {
  /** Arguments that no role can describe as they stand, restated. They are added to the call's under the key `restated`. */
  readonly restated?: Json | undefined;
}

/** What the host says of the turn in which a call is made. */
export interface Turn {
  /** The direct chat with the agent's owner, if the owner started this turn from a chat service. */
  readonly ownChat?: { readonly provider: string | undefined; readonly ids: readonly string[] } | undefined;
}

/** Where an event comes from. */
export interface EventOrigin {
  readonly session: string;
  readonly cwd: string | undefined;
  /** Set for a subagent whose host names only the agent that started it. `session` is then that agent's id. */
  readonly subagent?: string | undefined;
  /** Set if the reply to this event does not reach the model. */
  readonly isOneWay?: boolean;
}

/** A host's event, in terms that all hosts share. */
export type HookEvent = EventOrigin &
  (
    | { readonly kind: 'start'; readonly isResumed?: boolean }
    | {
        readonly kind: 'end';
        /** Whether a person left the session at the host's own screen, as opposed to a headless run coming to its end. */
        readonly isByUser?: boolean;
      }
    | { readonly kind: 'prompt'; readonly message: Message }
    | { readonly kind: 'before'; readonly call: ToolCall }
    | {
        readonly kind: 'after';
        readonly call: ToolCall;
        readonly status: CallStatus;
        readonly output: unknown;
        readonly isRepeat?: boolean;
      }
    /** A result on its way to the model, for hosts with a separate event for it. A repeat only wraps earlier results. */
    | { readonly kind: 'result'; readonly call: ToolCall; readonly output: unknown; readonly isRepeat: boolean }
    | { readonly kind: 'answer'; readonly request: number; readonly answer: 'allow' | 'always' | 'reject' }
  );

export interface Denial {
  readonly kind: 'deny';
  readonly reason: string;
  /** The id of the request that waits in the queue, if a yes to it would let the call through. */
  readonly waitingRequest?: number | undefined;
}

/** Tells the host to ask the person. */
export interface PromptRequest {
  readonly kind: 'prompt';
  readonly reason: string;
  /** The id of the approval request. Undefined if it could not be recorded. */
  readonly request: number | undefined;
  readonly isDanger: boolean;
}

/** What the model is to be told, and how a tool's result is to be changed where the host lets a hook replace it. */
export interface Notice {
  readonly context: string;
  /** What to say instead if the host does not let the result be replaced. */
  readonly contextIfUnchanged?: string;
  /** The event's output without the secrets that it held. Absent if it held none. */
  readonly maskedOutput?: unknown;
  /** Marks a text of the result as untrusted. Absent if the result needs no mark. */
  readonly mark?: ((text: string) => string) | undefined;
}

/** `doctor` calls a tool of this name to prove that a hook works. The hook always denies it with `CANARY_REASON`. */
export const CANARY_TOOL = 'carapace_canary';
export const CANARY_REASON = 'Carapace canary: the hook works.';
