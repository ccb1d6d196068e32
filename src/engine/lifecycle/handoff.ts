import { resourceUriOf } from '../../core/actions/tools/mcp-requests.ts';
import { inKeyOrder } from '../../core/text/json.ts';
import { hooksOf } from '../../hosts/index.ts';
import type { Event } from '../../store/event.ts';
import type { Runtime } from '../runtime.ts';
import { AgentSession } from '../session.ts';
import type { InterceptedCall, OpenCall } from './call.ts';
import { hadFindings } from './call.ts';

// A host's hook sees an MCP call just before the server does, and that server may be one of Carapace's own doors. The
// hook leaves a note under the call's digest, and the second door takes it, so that both treat it as one call.

const NOTE_TTL_MS = 10 * 60_000;

/**
 * Whether the call is to one of the five advisory tools. The server's name must match as well as the tool's. No server of
 * Carapace's runs inside a launch.
 */
export function isOwnTool({ containment }: AgentSession, { server = '', shortName = '' }: InterceptedCall): boolean {
  if (containment) return false;
  return /^carapace(?:[-_]mcp)?$/i.test(server) && /^carapace_(?:verify|anchor|log|status|review)$/.test(shortName);
}

/** Leaves the hook's session id for the MCP server that is about to get this advisory call. */
export function leaveSessionId({ runtime, id }: AgentSession, { shortName = '', args }: InterceptedCall): void {
  runtime.store.db.write(() => leaveNote(runtime, shortName, args, id));
}

export function takeSessionId(runtime: Runtime, tool: string, args: object): string | undefined {
  return takeNote(runtime, tool, args);
}

/** Leaves the decision's id for the door that may get this MCP call next. Call inside a write transaction. */
export function leaveDecision(runtime: Runtime, call: InterceptedCall, { id, door }: Event): void {
  const hooks = call.server === undefined && resourceUriOf(call) === undefined ? undefined : hooksOf(door);
  if (hooks) leaveNote(runtime, ...addressOf(call, hooks.callIdKey ? call.id : undefined, call.args), String(id));
}

/**
 * Returns the call that a hook has just allowed, as an open call in the hook's session. Each can be taken only once.
 */
export function takeHookedCall(
  session: AgentSession,
  call: InterceptedCall,
  { id, args }: Pick<InterceptedCall, 'id' | 'args'>,
): (OpenCall & { readonly isServerUnknown: boolean }) | undefined {
  const { audit, approvals } = session.runtime.store;
  const note = takeNote(session.runtime, ...addressOf(call, id, args));
  const decision = note === undefined ? undefined : audit.get(Number(note));
  // A call that has already returned went to another server, and one refused at the host's prompt was never sent.
  if (!decision || audit.isFollowedUp(decision.id)) return undefined;
  const request = decision.verdict === 'pass' ? undefined : approvals.forDecision(decision.id);
  const isAtPrompt = request?.about.isAtHostPrompt !== false && /^(?:approved|waiting)$/.test(request?.state ?? '');
  if (decision.verdict !== 'pass' && !isAtPrompt) return undefined;
  const { server, shortName = call.tool } = call;
  return {
    session: joinedSession(session, decision),
    call: { id: call.id, tool: decision.detail.tool ?? call.tool, shortName, server, args },
    isHooked: true,
    isServerUnknown: hooksOf(decision.door)?.hidesServers === true,
    isApproved: hadFindings(decision),
  };
}

/** Caches the hook session that each door joined last, because provenance data is cached on the session object. */
const lastJoined = new WeakMap<AgentSession, AgentSession>();

function joinedSession(own: AgentSession, { session: id, door: host }: Event): AgentSession {
  const last = lastJoined.get(own);
  const joined =
    last?.id === id ? last : new AgentSession(own.runtime, { door: own.door, agent: () => host, id, cwd: own.cwd });
  lastJoined.set(own, joined);
  return joined;
}

/**
 * Returns a label and arguments that the hook and the MCP request agree on. A host reads a resource with a tool of its
 * own, so there only the URI is shared.
 */
function addressOf(call: InterceptedCall, id: string | undefined, args: object): [label: string, args: object] {
  const uri = call.mcpRequest || call.server === undefined ? resourceUriOf(call) : undefined;
  if (uri !== undefined) return ['resource', { uri }];
  // Hosts replace the characters in a name that their models do not accept.
  return [id === undefined ? `name ${(call.shortName ?? call.tool).replace(/[^a-z\d]/gi, '_')}` : `id ${id}`, args];
}

function leaveNote(runtime: Runtime, label: string, args: object, note: string): void {
  const at = runtime.now();
  runtime.store.sessions.leaveHandoff(digestOf(runtime, label, args), note, at, at - NOTE_TTL_MS);
}

function takeNote(runtime: Runtime, label: string, args: object): string | undefined {
  return runtime.store.sessions.takeHandoff(digestOf(runtime, label, args), runtime.now() - NOTE_TTL_MS);
}

function digestOf({ store }: Runtime, label: string, args: object): string {
  return store.signer.sign('call', JSON.stringify([label, args], inKeyOrder));
}
