import { hash, randomBytes, timingSafeEqual } from 'node:crypto';
import type { Context, MiddlewareHandler } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';

const HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; " +
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  'cache-control': 'no-store',
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'x-frame-options': 'DENY',
};

const LINK_MINUTES = 15;
const COOKIE_SECONDS = 30 * 86_400;
const START_AGAIN = 'Stop `carapace dashboard` with Ctrl-C and start it again for a new link.';

const secret = (): string => randomBytes(32).toString('base64url');

function isSame(given: string | undefined, wanted: string | undefined): boolean {
  return (
    given !== undefined &&
    wanted !== undefined &&
    timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', wanted, 'buffer'))
  );
}

/** Who may use the dashboard. Its secrets are only ever in this process's memory and in the browser, and die with the process. */
export class Access {
  readonly #port: number;
  readonly #cookie = secret();
  /**
   * A browser sends a cookie to every port of its host, and so to any server that an agent runs and the user visits. So a
   * change also takes this key, which the page gets once, and keeps where only its own origin can read.
   */
  readonly #key = secret();
  readonly #linkExpires = Date.now() + LINK_MINUTES * 60_000;
  #token: string | undefined = secret();

  constructor(port: number) {
    this.#port = port;
  }

  get link(): string {
    return `http://127.0.0.1:${this.#port}/login?token=${this.#token}`;
  }

  /** Every request goes through this, and only a login's own gets past it without the cookie. */
  readonly guard: MiddlewareHandler = async (context, next) => {
    for (const [name, value] of Object.entries(HEADERS)) context.header(name, value);
    const { req } = context;
    const host = req.header('host');
    const origin = req.header('origin');
    const isChange = req.method !== 'GET' && req.method !== 'HEAD';
    const refuse = (status: 401 | 403, error: string): Response =>
      req.path.startsWith('/api/') ? context.json({ error }, status) : context.text(`Carapace: ${error}\n`, status);
    // A page whose name has been pointed at this machine still says its own name.
    if (host !== `127.0.0.1:${this.#port}` && host !== `localhost:${this.#port}`)
      return refuse(403, 'This host name is not allowed.');
    const isForeignFetch = /-site$/.test(req.header('sec-fetch-site') ?? '') && req.path.startsWith('/api/');
    if (isForeignFetch || (origin === undefined ? isChange : origin !== `http://${host}`))
      return refuse(403, 'This origin is not allowed.');
    if (req.path === '/login' && req.method === 'GET') {
      const response = this.#logIn(context);
      return (
        response ?? refuse(401, `This link has been used, or is older than ${LINK_MINUTES} minutes. ${START_AGAIN}`)
      );
    }
    if (!this.#hasCookie(context))
      return refuse(
        401,
        `You are not logged in. Open the link that \`carapace dashboard\` printed. If it has been used: ${START_AGAIN}`,
      );
    if (isChange && !isSame(req.header('x-carapace-key'), this.#key))
      return refuse(403, `This browser has lost its key. ${START_AGAIN}`);
    return next();
  };

  #logIn(context: Context): Response | undefined {
    if (!isSame(context.req.query('token'), this.#token) || Date.now() > this.#linkExpires)
      return this.#hasCookie(context) ? context.redirect('/', 303) : undefined;
    this.#token = undefined;
    setCookie(context, this.#cookieName, this.#cookie, {
      httpOnly: true,
      sameSite: 'Strict',
      path: '/',
      maxAge: COOKIE_SECONDS,
    });
    return context.redirect(`/#key=${this.#key}`, 303);
  }

  #hasCookie(context: Context): boolean {
    return isSame(getCookie(context, this.#cookieName), this.#cookie);
  }

  get #cookieName(): string {
    return `carapace-${this.#port}`;
  }
}
