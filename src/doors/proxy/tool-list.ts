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
  /** The names of the tools listed since the server last announced a change. */
  readonly #current = new Set<string>();
  #fetching: Promise<void> | undefined;

  constructor(server: ServerLink, guard: () => ProxyGuard) {
    this.#server = server;
    this.#guard = guard;
  }

  record({ body }: Message): void {
    const tools = [fieldsOf(body.result).tools].flat().filter(isDefinition);
    const guard = this.#guard();
    guard.tools.recordListing(guard.session, tools);
    for (const { name } of tools) this.#current.add(name);
  }

  forget(): void {
    this.#current.clear();
    this.#fetching = undefined;
  }

  /**
   * Fetches the tool list, or returns undefined if this tool's definition is known. A tool that the server does not
   * list is called without a definition.
   */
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
      this.record(reply);
      cursor = fieldsOf(reply.body.result).nextCursor;
    }
  }
}

function isDefinition(value: unknown): value is ToolDefinition {
  return typeof fieldsOf(value).name === 'string';
}
