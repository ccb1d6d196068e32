import { randomUUID } from 'node:crypto';
import { fullToolName } from '../../core/text/tool-names.ts';
import { clientSession } from '../../engine/client-session.ts';
import type { InterceptedCall } from '../../engine/lifecycle/index.ts';
import { PinnedTools } from '../../engine/pinned-tools.ts';
import type { Runtime } from '../../engine/runtime.ts';
import type { AgentSession } from '../../engine/session.ts';
import type { Json } from './message.ts';

/** The proxy's session and pinned tools. All proxies that serve one client process share a session. */
export class ProxyGuard {
  readonly session: AgentSession;
  readonly tools: PinnedTools;
  readonly #server: string;

  constructor(runtime: Runtime, server: string, agent: () => string | undefined) {
    this.session = clientSession(runtime, { door: 'proxy', agent });
    this.tools = new PinnedTools(runtime, server);
    this.#server = server;
  }

  callOf(name: string, args: Json): InterceptedCall {
    return { id: randomUUID(), tool: fullToolName(this.#server, name), shortName: name, server: this.#server, args };
  }
}
