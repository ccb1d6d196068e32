import { identifyClient } from '../store/client-process.ts';
import type { Runtime } from './runtime.ts';
import { AgentSession, type SessionOptions } from './session.ts';

/** The one session of all the servers that a client's process has started. */
export function clientSession(runtime: Runtime, options: Omit<SessionOptions, 'id'>): AgentSession {
  // Desktop clients start their servers in `/`, which is nobody's project.
  const cwd = options.cwd ?? (process.cwd() === '/' ? undefined : process.cwd());
  return new AgentSession(runtime, { ...options, cwd, id: identifyClient() });
}
