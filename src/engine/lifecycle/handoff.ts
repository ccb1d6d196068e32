import { inKeyOrder } from '../../core/text/json.ts';
import type { Event } from '../../store/event.ts';
import type { Runtime } from '../runtime.ts';
import type { InterceptedCall } from './call-identity.ts';

// A host's hook sees each call of Carapace's own tools just before the MCP server does. It leaves the session's id
// under the call's digest, and so the two doors share a session on every host, with no id in the call.

const FRESH_MS = 10 * 60_000;

function digestOf({ store }: Runtime, tool: string, args: object): string {
  return store.signer.sign('call', JSON.stringify([tool, args], inKeyOrder));
}

export function leaveHandoff(runtime: Runtime, session: string, tool: string, args: object): void {
  const { db, sessions } = runtime.store;
  db.write(() =>
    sessions.leaveHandoff(digestOf(runtime, tool, args), session, runtime.now(), runtime.now() - FRESH_MS),
  );
}

/** The session whose hook has just seen this call. */
export function takeHandoff(runtime: Runtime, tool: string, args: object): string | undefined {
  return runtime.store.sessions.takeHandoff(digestOf(runtime, tool, args), runtime.now() - FRESH_MS);
}

// In the same way, a hook sees a call of a proxied server just before the proxy does, and leaves its decision's id.

const byId = ({ id }: InterceptedCall): string => `id ${id}`;
/** Hosts replace the characters that their models do not take in a name. */
const byName = ({ shortName = '' }: InterceptedCall): string => `name ${shortName.replace(/[^a-z\d]/gi, '_')}`;

/** What each host's hook and its MCP request both say of a call, besides the arguments. */
const LABELS: Readonly<Record<string, typeof byId>> = {
  'claude-code': byId,
  codex: byId,
  gemini: byName,
  openclaw: byName,
};

/** For a call that the host may now run. Call inside a write transaction. */
export function leaveRuling(runtime: Runtime, call: InterceptedCall, { id, door, at }: Event): void {
  const label = call.server === undefined ? undefined : LABELS[door]?.(call);
  if (label) runtime.store.sessions.leaveHandoff(digestOf(runtime, label, call.args), String(id), at, at - FRESH_MS);
}

/** The decision by which a hook has just let this call go on. Each is given out once. */
export function takeRuling(runtime: Runtime, call: InterceptedCall): Event | undefined {
  const { audit, approvals } = runtime.store;
  const id = takeHandoff(runtime, call.id === undefined ? byName(call) : byId(call), call.args);
  const decision = id === undefined ? undefined : audit.get(Number(id));
  // One that has returned went to some other server, and one that the person refused at the host's prompt never left.
  if (!decision || audit.isFollowedUp(decision.id)) return undefined;
  const answer = decision.verdict === 'pass' ? 'approved' : approvals.forDecision(decision.id)?.state;
  return answer === 'approved' || answer === 'waiting' ? decision : undefined;
}

/** The id under which a host's hook saw a call, from the `_meta` of its MCP request. */
export function hostsCallId(meta: Readonly<Record<string, unknown>> | undefined): string | undefined {
  return [meta?.['claudecode/toolUseId'], meta?.callId].find((id) => typeof id === 'string');
}
