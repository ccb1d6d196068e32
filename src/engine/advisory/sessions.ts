import { takeSessionId } from '../../engine/lifecycle/handoff.ts';
import type { Runtime } from '../../engine/runtime.ts';
import { AgentSession } from '../../engine/session.ts';

/** `sessionOf` gives a call's session: the host's if its hooks announced the call, else this process's own. */
export function trackSessions(
  runtime: Runtime,
  agent: () => string | undefined,
): { sessionOf(tool: string, args: object): AgentSession; current(): AgentSession } {
  let session = new AgentSession(runtime, { door: 'mcp', agent });
  let hasHooks: boolean | undefined;
  const sessionOf = (tool: string, args: object): AgentSession => {
    // Hooks announce every call, so if they missed the first there are none.
    if (hasHooks === false) return session;
    try {
      const id = takeSessionId(runtime, tool, args);
      if (id !== undefined && (!hasHooks || id !== session.id))
        session = new AgentSession(runtime, { door: 'mcp', agent, id });
      hasHooks ??= id !== undefined;
    } catch {
      // The call itself will meet the same fault in the database, and report it.
    }
    return session;
  };
  return { sessionOf, current: () => session };
}
