import { randomUUID } from 'node:crypto';
import { fieldsOf } from '../../core/text/json.ts';
import type { ToolDefinition } from '../../engine/pinned-tools.ts';
import type { ProxyGuard } from './guard.ts';
import { compose, ENVELOPE, isStateless, type Message, type Request } from './message.ts';
import type { Reply, ServerLink } from './server-link.ts';

const MAX_PAGES = 100;

/** Shows the guard every definition that the client gets, and fetches those that a client calls without listing. */
export class ToolList {
  readonly #server: ServerLink;
  readonly #guard: () => ProxyGuard;
  /** Those listed since the server last announced a change. */
  readonly #current = new Set<string>();
  #fetching: Promise<void> | undefined;

  constructor(server: ServerLink, guard: () => ProxyGuard) {
    this.#server = server;
    this.#guard = guard;
  }

  see({ body }: Message): void {
    const tools = [fieldsOf(body.result).tools].flat().filter(isDefinition);
    const guard = this.#guard();
    guard.tools.recordListing(guard.session, tools);
    for (const { name } of tools) this.#current.add(name);
  }

  forget(): void {
    this.#current.clear();
    this.#fetching = undefined;
  }

  /** Undefined if the tool's definition is known. One that the server will not list is called without. */
  fetchFor(name: string, call: Request): Promise<void> | undefined {
    if (this.#current.has(name)) return undefined;
    this.#fetching ??= this.#fetch(call).catch((error) => {
      this.#fetching = undefined;
      throw error;
    });
    return this.#fetching;
  }

  async #fetch(call: Request): Promise<void> {
    const envelope = Object.entries(fieldsOf(call.params._meta)).filter(([key]) => key.startsWith(ENVELOPE));
    const _meta = isStateless(call) ? Object.fromEntries(envelope) : undefined;
    let cursor: unknown;
    for (let page = 0; page === 0 || (typeof cursor === 'string' && page < MAX_PAGES); page++) {
      const request = compose({ method: 'tools/list', params: { cursor, _meta } }, `"carapace-${randomUUID()}"`);
      const reply = await new Promise<Reply>((resolve) => this.#server.request(request as Request, resolve));
      if (reply === 'cancelled' || 'cause' in reply) {
        this.#fetching = undefined;
        return;
      }
      this.see(reply);
      cursor = fieldsOf(reply.body.result).nextCursor;
    }
  }
}

function isDefinition(value: unknown): value is ToolDefinition {
  return typeof fieldsOf(value).name === 'string';
}
