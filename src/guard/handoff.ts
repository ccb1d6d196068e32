import { inKeyOrder } from '../text/json.ts';
import type { Runtime } from './runtime.ts';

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
