import { extractWWWAuthenticateParams } from '@modelcontextprotocol/client';
import { Refusal } from '../../core/text/refusal.ts';
import { loginFiles, type SavedLogin } from '../../store/logins.ts';
import { recordAdmin } from '../admin-log.ts';
import type { Runtime } from '../runtime.ts';
import { isSecure, shownAddress } from './address.ts';
import { loginFailureOf } from './causes.ts';
import { discover } from './discovery.ts';
import { LoginError } from './errors.ts';
import { type SignInOptions, signIn } from './sign-in.ts';
import { fileOf, revoke } from './tokens.ts';

const PROBE_TIMEOUT_MS = 20_000;

export interface ListedLogin {
  /** The server's address, or the path of a damaged file. */
  readonly name: string;
  readonly state: 'signed in' | 'ended' | 'damaged';
  readonly scope: string | undefined;
}

/** Signs in ahead of any use, in place of an earlier login. */
export async function logIn(runtime: Runtime, server: URL, options: Omit<SignInOptions, 'discovery' | 'scope'>) {
  try {
    if (!isSecure(server))
      throw new Refusal('a login is sent only over https://, unless the server is on this machine');
    const { resourceMetadataUrl, scope } = await challengeOf(server);
    const discovery = await discover(server, resourceMetadataUrl);
    if (!discovery) throw new Refusal('it offers no OAuth login. Check the URL, or give the proxy a key with --header');
    await signIn(runtime, server, { ...options, discovery, scope });
  } catch (error) {
    const failure = error instanceof LoginError ? error : new LoginError(loginFailureOf(error));
    throw new Refusal(`Not signed in to ${shownAddress(server)}: ${failure.forUser()}`);
  }
}

/** Deletes the login, whatever the authorization server says to revoking it. */
export async function logOut(runtime: Runtime, server: URL): Promise<{ mayStillWork: boolean }> {
  const file = fileOf(runtime, server);
  const address = shownAddress(server);
  if (!file.exists) throw new Refusal(`There is no login to ${address}. \`carapace login\` lists them.`);
  let removed: SavedLogin | undefined;
  await file.change((saved) => {
    removed = saved;
    return undefined;
  });
  runtime.store.db.write(() => recordAdmin(runtime, 'logout', address, `Signed out of ${address}`));
  return { mayStillWork: !removed || (removed.tokens !== undefined && !(await revoke(removed))) };
}

export function listLogins({ home }: Runtime): ListedLogin[] {
  return loginFiles(home)
    .map(({ path, saved }): ListedLogin => {
      if (!saved) return { name: path, state: 'damaged', scope: undefined };
      return {
        name: shownAddress(new URL(saved.server)),
        state: saved.tokens ? 'signed in' : 'ended',
        scope: saved.scope,
      };
    })
    .sort((first, second) => first.name.localeCompare(second.name));
}

/** Asks without a token, since the refusal may say where the metadata is. A server on the older SSE transport takes only GET. */
async function challengeOf(server: URL): Promise<ReturnType<typeof extractWWWAuthenticateParams>> {
  const headers = { accept: 'application/json, text/event-stream', 'content-type': 'application/json' };
  const ping = JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'ping' });
  for (const init of [{ method: 'POST', body: ping }, { method: 'GET' }]) {
    const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
    // If the server cannot be reached, discovery says so.
    const response = await fetch(server, { ...init, headers, signal, redirect: 'manual' }).catch(() => undefined);
    await response?.body?.cancel();
    if (!response) break;
    if (response.status === 401) return extractWWWAuthenticateParams(response);
  }
  return {};
}
