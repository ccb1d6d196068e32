import { randomUUID } from 'node:crypto';
import { inspect } from 'node:util';
import { adviceFor } from '../../guard/advice.ts';
import type { Answer, Request } from '../../guard/approvals/requests.ts';
import type { Guard, GuardOptions, RunInput, RunResult } from '../../guard/contract.ts';
import { type Done, hearUser, throughGate } from '../../guard/gate.ts';
import { reminderFor, trackDrift } from '../../guard/goals/reminders.ts';
import { openRuntime } from '../../guard/runtime.ts';
import { AgentSession } from '../../guard/session.ts';
import { isObject } from '../../text/json.ts';
import { Refusal } from '../../text/refusal.ts';
import { plainRequest } from '../../views/request.ts';
import { toldOf } from '../../views/untrusted.ts';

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
  RunInput,
  RunResult,
  StatusResult,
  VerifyInput,
  VerifyResult,
} from '../../guard/contract.ts';

/** Opens Carapace's home, creating it if need be, and starts a session. Close it when the agent is done. */
export function createGuard({ home, clock, cwd, agent, session }: GuardOptions = {}): Guard {
  const options = { door: 'library', agent: () => agent, id: session || undefined, cwd };
  const agentSession = new AgentSession(openRuntime({ home, clock, mayStandIn: true }), options);
  return {
    ...adviceFor(agentSession, () => trackDrift(agentSession)),
    hear(prompt) {
      if (typeof prompt !== 'string') throw new Refusal('Invalid arguments: the prompt must be text.');
      hearUser(agentSession, prompt);
      return reminderFor(agentSession) ?? null;
    },
    run: (input, execute) => run(agentSession, input, execute),
  };
}

async function run(session: AgentSession, input: RunInput, execute: () => unknown): Promise<RunResult> {
  const { tool, args, confirm, signal } = input ?? {};
  if (typeof tool !== 'string' || tool === '' || !isObject(args) || typeof execute !== 'function')
    throw new Refusal('Invalid arguments: run takes { tool, args }, and a function.');
  const call = { id: randomUUID(), tool, args };
  const ask = async (request: Request): Promise<Answer | undefined> => {
    const isAllowed = await confirm?.({ text: plainRequest(request), level: request.about.level });
    return isAllowed === undefined ? undefined : { kind: isAllowed === true ? 'allow' : 'reject' };
  };
  const perform = async (): Promise<Done> => {
    return { output: asText(await execute()), result: 'success' };
  };
  const gated = await throughGate(session, call, perform, { elicit: confirm && ask, route: 'host', signal });
  return 'denial' in gated ? { ran: false, text: gated.denial } : { ran: true, text: toldOf(gated, call) };
}

/** The call has been made by now, so nothing here may make it look like a failure. */
function asText(output: unknown): string {
  try {
    return typeof output === 'string' ? output : (JSON.stringify(output) ?? '');
  } catch {
    return inspect(output);
  }
}
