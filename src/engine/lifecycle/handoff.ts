import { inKeyOrder } from '../../core/text/json.ts';
import { hooksOf } from '../../hosts/index.ts';
import type { Event } from '../../store/event.ts';
import type { Runtime } from '../runtime.ts';
import { AgentSession } from '../session.ts';
import type { InterceptedCall, OpenCall } from './call.ts';
import { wasAsked } from './call.ts';

// A host's hook sees an MCP call just before the server does, and that server may be one of Carapace's own doors. The hook
// leaves a note under the call's digest, and the second door takes it. So one call has one identity, on every host.

const FRESH_MS = 10 * 60_000;

/** Whether this is one of the five advisory tools. Another server gains nothing by borrowing a tool's name. */
export function isOwnTool({ server = '', shortName = '' }: InterceptedCall): boolean {
  return /^carapace(?:[-_]mcp)?$/i.test(server) && /^carapace_(?:verify|anchor|log|status|review)$/.test(shortName);
}

/** For a call of an advisory tool, the note is the id of the hook's session. */
export function leaveSessionId({ runtime, id }: AgentSession, { shortName = '', args }: InterceptedCall): void {
  runtime.store.db.write(() => leave(runtime, shortName, args, id));
}

export function takeSessionId(runtime: Runtime, tool: string, args: object): string | undefined {
  return take(runtime, tool, args);
}

/** For a call that the host may now send to a server, the note is the id of its decision. Call inside a write transaction. */
export function leaveDecision(runtime: Runtime, call: InterceptedCall, { id, door }: Event): void {
  const hooks = call.server === undefined ? undefined : hooksOf(door);
  if (hooks) leave(runtime, labelOf(hooks.callIdKey ? call.id : undefined, call), call.args, String(id));
}

/** The call as a hook has just let it through, open in that hook's session. Each is given out once. */
export function takeHookedCall(
  session: AgentSession,
  call: InterceptedCall,
  { id, args }: Pick<InterceptedCall, 'id' | 'args'>,
): OpenCall | undefined {
  const { audit, approvals } = session.runtime.store;
  const note = take(session.runtime, labelOf(id, call), args);
  const decision = note === undefined ? undefined : audit.get(Number(note));
  // One that has returned went to some other server, and one that the person refused at the host's prompt never left.
  if (!decision || audit.isFollowedUp(decision.id)) return undefined;
  const answer = decision.verdict === 'pass' ? 'approved' : approvals.forDecision(decision.id)?.state;
  if (answer !== 'approved' && answer !== 'waiting') return undefined;
  const { server, shortName = call.tool } = call;
  return {
    session: joinedSession(session, decision),
    call: { id: call.id, tool: decision.detail.tool ?? call.tool, shortName, server, args },
    isHooked: true,
    isApproved: wasAsked(decision),
  };
}

/** A door keeps the hook's session that it joined last, since what a session remembers is cached with it. */
const lastJoined = new WeakMap<AgentSession, AgentSession>();

function joinedSession(own: AgentSession, { session: id, door: host }: Event): AgentSession {
  const last = lastJoined.get(own);
  const joined =
    last?.id === id ? last : new AgentSession(own.runtime, { door: own.door, agent: () => host, id, cwd: own.cwd });
  lastJoined.set(own, joined);
  return joined;
}

/** What both the hook and the MCP request say of a call. Hosts replace the characters that their models do not take in a name. */
function labelOf(id: string | undefined, { tool, shortName = tool }: InterceptedCall): string {
  return id === undefined ? `name ${shortName.replace(/[^a-z\d]/gi, '_')}` : `id ${id}`;
}

function leave(runtime: Runtime, label: string, args: object, note: string): void {
  const at = runtime.now();
  runtime.store.sessions.leaveHandoff(digestOf(runtime, label, args), note, at, at - FRESH_MS);
}

function take(runtime: Runtime, label: string, args: object): string | undefined {
  return runtime.store.sessions.takeHandoff(digestOf(runtime, label, args), runtime.now() - FRESH_MS);
}

function digestOf({ store }: Runtime, label: string, args: object): string {
  return store.signer.sign('call', JSON.stringify([label, args], inKeyOrder));
}
