import { once } from 'node:events';
import { computeScopeUnion } from '@modelcontextprotocol/client';
import { Refusal } from '../../core/text/refusal.ts';
import type { SavedLogin } from '../../store/logins.ts';
import { recordAdmin } from '../admin-log.ts';
import type { Runtime } from '../runtime.ts';
import { addressOf, shownAddress } from './address.ts';
import { authorize } from './authorization.ts';
import { Callback } from './callback.ts';
import { loginFailureOf } from './causes.ts';
import type { Discovery } from './discovery.ts';
import { LoginError } from './errors.ts';
import { conceal, fileOf, tokensFrom } from './tokens.ts';

const WAIT_MINUTES = 10;

/** A client that the user registered with the provider. */
export interface GivenClient {
  readonly client: SavedLogin['client'];
  /** 0 is any free port. */
  readonly port: number;
}

/** Shows the link to the user, and never to an agent. `paste` takes the redirected address, and says if it is the one. */
export type ShowLink = (link: URL, paste: (address: string) => boolean) => void;

export interface SignInOptions {
  readonly discovery: Discovery;
  /** The scope that the server's challenge named. */
  readonly scope: string | undefined;
  readonly given?: GivenClient | undefined;
  /** The callback's port. Default: that of the given client, or any free one. */
  readonly port?: number | undefined;
  readonly show: ShowLink;
  readonly signal?: AbortSignal | undefined;
}

/**
 * Takes the user through one sign-in, and saves the login. Nothing is saved before it succeeds, so an earlier login
 * outlasts a failure. Throws a `LoginError` whose message is a whole clause.
 */
export async function signIn(runtime: Runtime, server: URL, options: SignInOptions): Promise<void> {
  const callback = new Callback();
  try {
    const saved = await obtain(runtime, server, callback, options);
    await fileOf(runtime, server).change(() => conceal(runtime, saved));
    const description = `Signed in to ${shownAddress(server)}${saved.scope ? ` with the scope ${saved.scope}` : ''}`;
    runtime.store.db.write(() => recordAdmin(runtime, 'login', shownAddress(server), description));
  } catch (error) {
    const failure = error instanceof LoginError ? error : new LoginError(loginFailureOf(error));
    await callback.close('You are not signed in.', `The reason: ${failure.forUser()}`);
    throw failure;
  }
  await callback.close('You are signed in.', `Carapace can now reach ${shownAddress(server)}. You can close this tab.`);
}

async function obtain(runtime: Runtime, server: URL, callback: Callback, options: SignInOptions): Promise<SavedLogin> {
  const { discovery, show, signal } = options;
  const authority = discovery.authorizationServerMetadata;
  const earlier = fileOf(runtime, server).read();
  const given = options.given ?? givenClientIn(earlier, authority.issuer);
  const port = options.port ?? given?.port ?? 0;
  const { link, exchange } = await authorize({
    server,
    discovery,
    scope: computeScopeUnion(earlier?.scope, earlier?.neededScope, options.scope),
    // A registration is not used twice. If the server had forgotten it, only the browser would be told.
    client: given?.client,
    redirectUrl: await callback.listen(port),
    state: callback.state,
  });
  signal?.throwIfAborted();
  show(link, (address) => callback.offer(address));
  const { client, tokens } = await exchange(await inTime(callback.answer, signal));
  return {
    server: addressOf(server),
    signedInAt: runtime.now(),
    authority,
    resource: discovery.resourceMetadata?.resource,
    client,
    givenPort: given && port,
    scope: link.searchParams.get('scope') ?? undefined,
    tokens: tokensFrom(tokens, runtime.now()),
  };
}

/** The user's own client is used again, but its secret goes only to the authorization server that it was given for. */
function givenClientIn(earlier: SavedLogin | undefined, issuer: string): GivenClient | undefined {
  if (earlier?.givenPort === undefined) return undefined;
  if (earlier.authority.issuer === issuer) return { client: earlier.client, port: earlier.givenPort };
  throw new Refusal('it now names another authorization server than that of your client. Run `carapace logout` first');
}

async function inTime<Result>(answer: Promise<Result>, signal = new AbortController().signal): Promise<Result> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_resolve, reject) => {
    const giveUp = (reason: string): void => reject(new LoginError(reason));
    timer = setTimeout(giveUp, WAIT_MINUTES * 60_000, `nobody signed in within ${WAIT_MINUTES} minutes`);
    void once(signal, 'abort').then(() => giveUp('the sign-in was cancelled'));
  });
  return Promise.race([answer, late]).finally(() => clearTimeout(timer));
}
