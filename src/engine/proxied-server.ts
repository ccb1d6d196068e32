import { randomUUID } from 'node:crypto';
import { fullToolName } from '../core/text/tool-names.ts';
import type { Event } from '../store/event.ts';
import { isStopped } from '../store/signals.ts';
import type { Answer, Request } from './approvals/requests.ts';
import { clientSession } from './client-session.ts';
import { reminderFor } from './goals/reminders.ts';
import { reviewEnded } from './goals/review.ts';
import { type Result, recordReturn } from './lifecycle/after-call.ts';
import { enforce, type InterceptedCall } from './lifecycle/enforce.ts';
import { takeRuling } from './lifecycle/handoff.ts';
import { PinnedTools, type ToolDefinition } from './pinned-tools.ts';
import { absorbResult } from './provenance.ts';
import type { Runtime } from './runtime.ts';
import { AgentSession } from './session.ts';

export type { Result, ToolDefinition };

export interface ProxiedCall {
  readonly name: string;
  readonly args: Readonly<Record<string, unknown>>;
  /** The id under which the host's hook saw it, if the client sends that along. */
  readonly hostId: string | undefined;
}

/** Where a text that the agent is about to read came from. */
export interface Source {
  readonly tool: string;
  /** Remembers it, and returns whether it is to be marked as untrusted. Throws if it could not be recorded. */
  absorb(result: unknown): boolean;
  /** The anchor, if it is due to go along with this result. */
  reminder?(): string | undefined;
}

/** A call that may go to the server. */
export interface Admitted extends Source {
  /** Records what came of it. */
  finish(result: Result): void;
}

interface Asking {
  readonly elicit: ((request: Request) => Promise<Answer | undefined>) | undefined;
  readonly signal: AbortSignal;
}

/** The guard in front of one MCP server. All that serve one client process share a session. */
export class ProxiedServer {
  readonly #runtime: Runtime;
  readonly #name: string;
  readonly #tools: PinnedTools;
  readonly #clientSession: AgentSession;
  #hookSession: AgentSession | undefined;

  constructor(runtime: Runtime, name: string, agent: () => string | undefined) {
    this.#runtime = runtime;
    this.#name = name;
    this.#tools = new PinnedTools(runtime, name);
    this.#clientSession = clientSession(runtime, { door: 'proxy', agent });
  }

  /** The client has gone. */
  end(): void {
    if (this.#clientSession.isStored) reviewEnded(this.#runtime, this.#clientSession.id);
  }

  seeTools(tools: readonly ToolDefinition[]): void {
    // Such a definition may steer any other tool, and never be called itself.
    for (const text of this.#tools.see(tools)) this.sourceFor('list_tools', {}).absorb(text);
  }

  /** For what reaches the agent by no call that was ruled on here. */
  sourceFor(name: string, args: ProxiedCall['args']): Source {
    return sourceOf(this.#clientSession, this.#callOf(name, args));
  }

  definitionOf(name: string): ToolDefinition | undefined {
    return this.#tools.get(name);
  }

  async admit({ name, args, hostId }: ProxiedCall, asking: Asking): Promise<Admitted | { readonly denial: string }> {
    const plain = { ...this.#callOf(name, args), ...this.#tools.about(name) };
    const ruled = isStopped(this.#runtime.home) ? undefined : takeRuling(this.#runtime, { ...plain, id: hostId });
    const session = ruled ? this.#sessionOf(ruled) : this.#clientSession;
    const call = { ...plain, tool: ruled?.detail.tool ?? plain.tool };
    // The hook has judged and charged what the call does. That leaves the definition, which it cannot see.
    const unjudged = ruled ? call.rawFindings && { ...call, operation: { kind: 'look' as const } } : call;
    if (unjudged) {
      const onApproved = (): void => this.#tools.noteApproval(name);
      const ruling = await enforce(session, unjudged, { hostCanAsk: false, ...asking, onApproved });
      if (ruling.kind !== 'pass') return { denial: ruling.reason };
    }
    const source = sourceOf(session, call);
    return {
      tool: source.tool,
      // The hook marks the result, when it comes to see it.
      absorb: (result) => source.absorb(result) && !ruled,
      reminder: () => (ruled ? undefined : reminderFor(session)),
      finish(result) {
        if (!ruled) recordReturn(session, call, result, { hostCanAsk: false });
      },
    };
  }

  #callOf(name: string, args: ProxiedCall['args']): InterceptedCall {
    return { id: randomUUID(), tool: fullToolName(this.#name, name), shortName: name, server: this.#name, args };
  }

  #sessionOf({ session: id, door }: Event): AgentSession {
    if (this.#hookSession?.id !== id)
      this.#hookSession = new AgentSession(this.#runtime, { door: 'proxy', agent: () => door, id });
    return this.#hookSession;
  }
}

function sourceOf(session: AgentSession, call: InterceptedCall): Source {
  return { tool: call.shortName ?? call.tool, absorb: (result) => absorbResult(session, call, result) };
}
