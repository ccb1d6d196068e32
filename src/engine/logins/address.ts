import { isOnThisMachine } from '../../core/text/loopback.ts';
import { quoteIfNeeded } from '../../core/text/shell-quote.ts';

/** Whether a secret may be sent to this URL: by HTTPS, or by HTTP that does not leave the machine. */
export function isSecure(url: URL): boolean {
  return url.protocol === 'https:' || (url.protocol === 'http:' && isOnThisMachine(url));
}

/** What a login is bound to. The query counts, since it may choose a tenant or make the server read-only. */
export function addressOf({ origin, pathname, search }: URL): string {
  return `${origin}${pathname}${search}`;
}

/** The URL for messages and the log. Its query is left out, since it may hold a credential. */
export function shownAddress({ origin, pathname, search }: URL): string {
  return `${origin}${pathname}${search && '?…'}`;
}

export function loginCommand(server: URL): string {
  return `carapace login ${quoteIfNeeded(shownAddress(server))}`;
}
