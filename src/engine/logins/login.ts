import {
  computeScopeUnion,
  extractWWWAuthenticateParams,
  type FetchLike,
  isStrictScopeSuperset,
} from '@modelcontextprotocol/client';
import { clip, messageOf } from '../../core/text/display.ts';
import type { SavedLogin, Tokens } from '../../store/logins.ts';
import type { Runtime } from '../runtime.ts';
import { isSecure, loginCommand } from './address.ts';
import { loginFailureOf } from './causes.ts';
import { discover } from './discovery.ts';
import { LoginError, LoginNeeded, type Need } from './errors.ts';
import { readWhole } from './oauth-fetch.ts';
import { type ShowLink, signIn } from './sign-in.ts';
import { conceal, fileOf, renew } from './tokens.ts';

const POLL_MS = 250;
/** One request is sent again at most this often, when other processes keep replacing the token. */
const MAX_RESENDS = 3;

/** One process's use of the login to one server. The file is read for each request, since other processes change it. */
export class Login {
  readonly command: string;
  /** A sentence for an agent or a user, on how to sign in by hand. */
  readonly advice: string;
  readonly #server: URL;
  readonly #runtime: () => Runtime;
  readonly #closed = new AbortController();
  #renewals: Promise<unknown> = Promise.resolve();
  /** The last sign-in that this process offered. It is forgotten once a newer login has worked. */
  #offer: { readonly after: number | undefined; readonly done: Promise<void> } | undefined;
  #lastUsed: number | undefined;

  /** `runtime` may throw. A server that needs no login is then still reached. */
  constructor(server: URL, runtime: () => Runtime) {
    this.#server = server;
    this.#runtime = runtime;
    this.command = loginCommand(server);
    const wholeUrl = server.search && ", with the server's whole URL";
    this.advice = `To sign in, the user can run \`${this.command}\` in a terminal${wholeUrl}`;
  }

  /** Whether the user has signed in since the last request. */
  get isNew(): boolean {
    return this.#hasSignInAfter(this.#lastUsed);
  }

  /**
   * Sends a request with the token, which it renews if need be. A request is sent again only after a 401, by which the
   * server says that it did nothing. Throws a `LoginError` if a login is lacking, and never starts a sign-in.
   */
  async fetch(url: string | URL, init: RequestInit = {}, send: FetchLike = fetch): Promise<Response> {
    if (new URL(url).origin !== this.#server.origin || new Headers(init.headers).has('authorization'))
      return send(url, init);
    let saved = await this.renewIfDue();
    let isRenewed = false;
    for (let resends = 0; resends <= MAX_RESENDS; resends++) {
      const sent = saved?.tokens;
      this.#lastUsed = saved?.signedInAt;
      const response = await send(url, withToken(init, sent));
      if (response.ok && sent && saved?.signedInAt !== this.#offer?.after) this.#offer = undefined;
      const isScopeTooSmall =
        response.status === 403 && extractWWWAuthenticateParams(response).error === 'insufficient_scope';
      if (isScopeTooSmall && saved) return this.#demandScope(await settled(response), saved);
      if (response.status !== 401) return response;
      const refusal = await settled(response);
      saved = this.#read();
      const isSameToken = saved?.tokens?.access === sent?.access;
      if (isSameToken && !sent?.refresh) return this.#demandLogin(refusal, saved);
      if (isSameToken && sent) {
        if (isRenewed) break;
        isRenewed = true;
        saved = await this.#renew(sent);
      }
      if (!saved?.tokens) return this.#demandLogin(refusal, saved);
    }
    throw new LoginError(`refuses even a renewed login (HTTP 401). ${this.advice}`);
  }

  /** Returns the saved login, after renewing a token that is about to expire. */
  async renewIfDue(): Promise<SavedLogin | undefined> {
    const saved = this.#read();
    const tokens = saved?.tokens;
    const isDue = tokens?.refresh && tokens.renewAt !== undefined && tokens.renewAt <= this.#runtime().now();
    return isDue ? this.#renew(tokens) : saved;
  }

  /**
   * Resolves once the user has signed in, through `show` or in another process. After a sign-in that failed or did not
   * help, no other is offered, so an agent that keeps calling cannot fill the screen with tabs.
   */
  signIn({ message, need }: LoginNeeded, show: ShowLink): Promise<void> {
    if (this.#hasSignInAfter(need.after)) return Promise.resolve();
    if (this.#offer && this.#offer.after !== need.after)
      return Promise.reject(new LoginError(`${message}. ${this.advice}`));
    this.#offer ??= { after: need.after, done: this.#signIn(message, need, show) };
    return this.#offer.done;
  }

  /** Ends an open sign-in, and waits for a renewal, whose new refresh token would otherwise be lost. */
  async close(): Promise<void> {
    this.#closed.abort();
    await this.#renewals;
  }

  async #signIn(lack: string, need: Need, show: ShowLink): Promise<void> {
    const elsewhere = new AbortController();
    const poll = setInterval(() => this.#hasSignInAfter(need.after) && elsewhere.abort(), POLL_MS);
    try {
      const signal = AbortSignal.any([elsewhere.signal, this.#closed.signal]);
      await signIn(this.#runtime(), this.#server, { ...need, show, signal });
    } catch (error) {
      if (!this.#hasSignInAfter(need.after)) throw new LoginError(`${lack}, but ${messageOf(error)}. ${this.advice}`);
    } finally {
      clearInterval(poll);
    }
  }

  #hasSignInAfter(earlier: number | undefined): boolean {
    const saved = this.#read();
    return saved?.tokens !== undefined && saved.signedInAt !== earlier;
  }

  #read(): SavedLogin | undefined {
    try {
      const runtime = this.#runtime();
      return isSecure(this.#server) ? conceal(runtime, fileOf(runtime, this.#server).read()) : undefined;
    } catch {
      // If the server turns out to need a login, `#lack` gives the reason.
      return undefined;
    }
  }

  async #renew(stale: Tokens): Promise<SavedLogin | undefined> {
    const renewal = renew(this.#runtime(), this.#server, stale);
    this.#renewals = Promise.allSettled([this.#renewals, renewal]).then(() => {});
    await renewal.catch((error) => {
      throw new LoginError(`needs its login renewed, but ${loginFailureOf(error)}`);
    });
    return this.#read();
  }

  /** Renewing cannot widen a scope, so that takes a sign-in. */
  async #demandScope(refusal: Response, saved: SavedLogin): Promise<Response> {
    const { scope } = extractWWWAuthenticateParams(refusal);
    const lack = `needs a login with more access${scope ? ` (${clip(scope, 200)})` : ''}`;
    if (!isStrictScopeSuperset(scope, saved.scope)) throw new LoginError(`${lack} than was granted. ${this.advice}`);
    // The note lets `carapace login` ask for this scope. A sign-in in this process does not need it.
    await fileOf(this.#runtime(), this.#server)
      .change((now) => now && { ...now, neededScope: computeScopeUnion(now.neededScope, scope) })
      .catch(() => {});
    return this.#demandLogin(refusal, saved, lack);
  }

  /** Throws, unless the server has no OAuth. Its refusal is then returned. */
  async #demandLogin(refusal: Response, saved: SavedLogin | undefined, lack?: string): Promise<Response> {
    const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(refusal);
    if (!isSecure(this.#server)) {
      if (resourceMetadataUrl) throw new LoginError('needs a login, which Carapace sends only over https://');
      return refusal;
    }
    const discovery = await discover(this.#server, resourceMetadataUrl).catch((error) => {
      throw new LoginError(`${lack ?? this.#lack(saved)}, but ${loginFailureOf(error)}`);
    });
    if (!discovery) return refusal;
    throw new LoginNeeded(lack ?? this.#lack(saved), { discovery, scope, after: saved?.signedInAt });
  }

  /** Throws if the home is the obstacle, as it is inside `launch`. */
  #lack(saved: SavedLogin | undefined): string {
    if (saved) return 'no longer accepts the login';
    try {
      const isDamaged = fileOf(this.#runtime(), this.#server).exists;
      return isDamaged ? 'needs a new login, as the saved one is damaged' : 'needs a login';
    } catch (error) {
      throw new LoginError(
        `needs a login, but Carapace's home cannot be opened: ${messageOf(error).replace(/\.$/, '')}`,
      );
    }
  }
}

/** `fetch` itself may follow no redirect. The SDK follows those within the origin, and each comes through here again. */
function withToken(init: RequestInit, tokens: Tokens | undefined): RequestInit {
  if (!tokens) return init;
  const headers = new Headers(init.headers);
  headers.set('authorization', `Bearer ${tokens.access}`);
  return { ...init, headers, redirect: 'manual' };
}

/** Reads a refusal to its end, which frees its connection whether or not it is passed on. */
function settled(response: Response): Promise<Response> {
  return readWhole(response).catch(() => new Response(null, response));
}
