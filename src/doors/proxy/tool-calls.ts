import { messageOf, printable } from '../../core/text/display.ts';
import { isObject } from '../../core/text/json.ts';
import { hostsCallId } from '../../engine/lifecycle/handoff.ts';
import type { Admitted, ProxiedCall, ProxiedServer } from '../../engine/proxied-server.ts';
import type { ClientLink } from './client-link.ts';
import { ERROR, fieldsOf, isSameCall, type Message, type Request } from './message.ts';
import { type HeldCall, Questions } from './questions.ts';
import type { Returns } from './returns.ts';
import type { ToolList } from './tool-list.ts';

interface Parts {
  readonly client: ClientLink;
  readonly guard: () => ProxiedServer;
  readonly list: ToolList;
  readonly returns: Returns;
  /** Sends the call to the server. */
  forward(request: Request, admitted: Admitted, inputSchema: unknown): void;
}

/** Holds each `tools/call` until the guard has ruled on it. */
export class ToolCalls {
  readonly #parts: Parts;
  readonly #questions: Questions;
  readonly #held = new Map<HeldCall, Promise<void>>();

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#questions = new Questions(parts.client);
  }

  /** Whether a response is owed. */
  get isBusy(): boolean {
    return [...this.#held.keys()].some(({ isOpen }) => isOpen);
  }

  has(id: string): boolean {
    return this.#find(id) !== undefined;
  }

  receive(request: Request): void {
    const call = readCall(request);
    const asked = this.#questions.askedIn(request);
    if (!call) {
      this.#parts.client.refuse(request.id, ERROR.params, 'a call needs a name, and arguments that are an object.');
    } else if (asked === undefined) {
      const held = { request, isOpen: true, cancel: new AbortController() };
      this.#held.set(
        held,
        this.#rule(held, call).finally(() => this.#held.delete(held)),
      );
    } else if (asked && isSameCall(asked.request, request)) {
      this.#questions.resume(asked, request);
    } else {
      this.#deny(
        request,
        'This answer belongs to no open question about this call, so it has not run. Call the tool again.',
      );
    }
  }

  takeResponse(response: Message): boolean {
    return this.#questions.takeResponse(response);
  }

  /** Returns whether the call was still held, and so is unknown to the server. */
  cancel(id: string): boolean {
    const held = this.#find(id);
    held?.cancel.abort();
    return held !== undefined;
  }

  async cancelAll(): Promise<void> {
    for (const { cancel } of this.#held.keys()) cancel.abort();
    await Promise.all(this.#held.values());
  }

  async #rule(held: HeldCall, call: ProxiedCall): Promise<void> {
    const { client, guard, list, returns, forward } = this.#parts;
    const { signal } = held.cancel;
    try {
      let ruling: Admitted | { denial: string } | undefined = returns.takeUnfinished(held.request);
      if (!ruling) {
        const fetching = list.fetchFor(call.name, held.request);
        if (fetching) await fetching;
        if (signal.aborted) return;
        const elicit = client.canBeAsked(held.request) ? this.#questions.ask.bind(this.#questions, held) : undefined;
        ruling = await guard().admit(call, { elicit, signal });
      }
      const isWanted = held.isOpen && !signal.aborted;
      held.isOpen = false;
      if ('denial' in ruling) {
        if (isWanted) this.#deny(held.request, ruling.denial);
      } else if (isWanted) forward(held.request, ruling, guard().definitionOf(call.name)?.inputSchema);
      else ruling.finish('failure');
    } catch (error) {
      const reason = `Carapace could not check this, so it has not run: ${messageOf(error)} The user can run \`carapace doctor\`.`;
      if (!signal.aborted) this.#deny(held.request, reason);
    }
  }

  #deny(request: Request, reason: string): void {
    const { client } = this.#parts;
    // A client that asked for a task can read nothing else as a result.
    if (request.params.task) client.refuse(request.id, ERROR.request, reason);
    else client.answer(request, { content: [{ type: 'text', text: printable(reason) }], isError: true });
  }

  #find(id: string): HeldCall | undefined {
    return [...this.#held.keys()].find(({ request, isOpen }) => isOpen && request.id === id);
  }
}

function readCall({ params }: Request): ProxiedCall | undefined {
  const { name } = params;
  const args = params.arguments ?? {};
  if (typeof name !== 'string' || !isObject(args)) return undefined;
  return { name, args, hostId: hostsCallId(fieldsOf(params._meta)) };
}
