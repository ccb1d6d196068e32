import type { Guard, GuardOptions } from '../../guard/contract.ts';
import { guardFor } from '../../guard/guard.ts';
import { trackDrift } from '../../guard/reminders.ts';
import { openRuntime } from '../../guard/runtime.ts';
import { AgentSession } from '../../guard/session.ts';

export type {
  ActionType,
  AnchorInput,
  AnchorResult,
  Finding,
  Guard,
  GuardOptions,
  LogInput,
  LogResult,
  ReviewInput,
  ReviewResult,
  StatusResult,
  VerifyInput,
  VerifyResult,
} from '../../guard/contract.ts';

/** Opens Carapace's home, creating it if need be, and starts a session. Close it when the agent is done. */
export function createGuard({ home, clock, cwd, agent, session }: GuardOptions = {}): Guard {
  const options = { door: 'library', agent: () => agent, id: session || undefined, cwd };
  const agentSession = new AgentSession(openRuntime({ home, clock }), options);
  return guardFor(agentSession, () => trackDrift(agentSession));
}
