import { takeSessionId } from '../../engine/lifecycle/handoff.ts';
import type { Runtime } from '../../engine/runtime.ts';
import { AgentSession } from '../../engine/session.ts';

/**
 * Tracks the MCP server's session. `sessionOf` returns the host's session if its hooks announced the call, and
 * otherwise this process's own.
 */
export function trackSessions(
  runtime: Runtime,
  agent: () => string | undefined,
): { sessionOf(tool: string, args: object): AgentSession; current(): AgentSession } {
  let session = new AgentSession(runtime, { door: 'mcp', agent });
  let hasHooks: boolean | undefined;
  const sessionOf = (tool: string, args: object): AgentSession => {
    // Hooks announce every call, so if the first call was not announced, no hooks are installed.
    if (hasHooks === false) return session;
    try {
      const id = takeSessionId(runtime, tool, args);
      if (id !== undefined && (!hasHooks || id !== session.id))
        session = new AgentSession(runtime, { door: 'mcp', agent, id });
      hasHooks ??= id !== undefined;
    } catch {
      // The call itself will hit the same database error and report it.
    }
    return session;
  };
  return { sessionOf, current: () => session };
}
