import { normalise } from '../text/fold.ts';

const SCHEME = /^[a-z][a-z0-9+.-]{0,30}:\/\//i;
// Browsers also accept `https:host` and `https:\\host`.
const WEB_SCHEME = /^(?:https?|wss?|ftp):[/\\]*/i;
const URL_START = /(?<![a-z0-9+.-])(?:[a-z][a-z0-9+.-]{0,30}:\/\/|https?:)/i;
// Quotes and brackets end a URL in JSON, Markdown and chat markup. Before an `@` they may be in its user part.
const BETWEEN_URLS = /[\s<>]+|[,;|、](?=[a-z]{2,8}:\/\/)|\]\(|["'`“”‘’「」{}|](?![^\s/]{0,256}@)|\*\*/i;
const DOTTED_NAME = /^(?:[a-z0-9_-]+\.)+(?:[a-z]{2,}|xn--[a-z0-9-]+)$/;
const ADDRESS = /^(?:\d{1,3}(?:\.\d{1,3}){3}|\[[0-9a-f:.]+\]|localhost)(?::\d+)?(?:[/?#]|$)/i;

/**
 * Returns the host of `user@host:port/path` as a resolver sees it: in lower case and punycode, with one spelling for
 * each IP address.
 */
export function canonicalHost(authority: string): string | undefined {
  if (authority.length > 8192) return canonicalHost(authority.split(/[/?#]/, 1)[0]?.slice(-8192) ?? '');
  try {
    return new URL(`http://${authority}`).hostname.replace(/\.$/, '') || undefined;
  } catch {
    return undefined;
  }
}

/**
 * The hosts that one URL, with or without a scheme, may reach. There are two where clients disagree:
 * a browser ends the host at a backslash, and curl does not.
 */
export function hostsOfUrl(url: string): string[] {
  if (/^file:/i.test(url)) return [];
  const rest = url.replace(WEB_SCHEME.test(url) ? WEB_SCHEME : SCHEME, '').replace(/^\/\//, '');
  const interpretations = rest.includes('\\') ? [rest, rest.replaceAll('\\', '%5C')] : [rest];
  return [...new Set(interpretations.flatMap((interpretation) => canonicalHost(interpretation) ?? []))];
}

export function hasScheme(text: string): boolean {
  return SCHEME.test(text);
}

export function isLoopback(host: string): boolean {
  return /^(?:localhost|.+\.localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\])$/.test(host);
}

export interface HostMention {
  /** Undefined for a URL whose host cannot be read. */
  readonly host: string | undefined;
  readonly text: string;
  /** Whether it was written with a scheme or as `user@host:path`, and so is certainly a host. */
  readonly explicit: boolean;
}

/** Every URL and host-shaped word in free text. A name inside a URL's path or query is not a host. */
export function findHosts(text: string): HostMention[] {
  if (!/[.:。．｡：]|localhost/i.test(text)) return [];
  return normalise(text).split(BETWEEN_URLS).flatMap(hostsInToken);
}

function hostsInToken(token: string): HostMention[] {
  const start = token.search(URL_START);
  const before = start < 0 ? token : token.slice(0, start);
  // After `site.example/go?to=`, a URL is only part of the first one's query.
  if (start < 0 || /\.[^/]{2,63}\//.test(before)) return bareHosts(token);
  const url = trimPunctuation(token.slice(start));
  if (/^file:/i.test(url)) return [];
  // A host cannot hold a comma, so whatever follows one is the next item of a list.
  const [, first = url, others = ''] = /^(\w+:\/\/[^/?#@,;]+)[,;]([^@]*)$/.exec(url) ?? [];
  const hosts = hostsOfUrl(first);
  const named = hosts.length > 0 ? hosts : [undefined];
  return [...bareHosts(before), ...named.map((host) => ({ host, text: first, explicit: true })), ...bareHosts(others)];
}

function bareHosts(token: string): HostMention[] {
  const [, remote] = /^[\w.-]{1,64}@([\w.-]{1,253}):(?!\d+$)./.exec(token) ?? [];
  if (remote && !/:[^/:]*@/.test(token))
    return hostsOfUrl(remote).map((host) => ({ host, text: token, explicit: true }));
  const pathStart = token.search(/(?<!^|^\/)[/?#]/);
  const names = (pathStart < 0 ? token : token.slice(0, pathStart)).split(/[,;、=]/);
  return names.flatMap((name) => {
    const text = trimPunctuation(name.replace(/^[(*_]+|^\[(?![\da-f:]+\])/i, ''));
    if (text.includes('@') && pathStart < 0) return [];
    return hostsOfUrl(text)
      .filter((host) => DOTTED_NAME.test(host.slice(-253).replace(/^\./, '')) || ADDRESS.test(text))
      .map((host) => ({ host, text, explicit: false }));
  });
}

function trimPunctuation(text: string): string {
  const closers = /\[[\da-f:.]+\]/i.test(text.slice(0, 80)) ? '.,;!?)*。' : '.,;:!?)]*_。';
  let end = text.length;
  while (end > 0 && closers.includes(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

export function isWithinDomain(host: string, domain: string): boolean {
  return host === domain || host.endsWith(`.${domain}`);
}

/** `a.b.example` gives itself, `b.example` and `example`. */
export function hostAndParents(host: string): string[] {
  const labels = host.split('.').slice(-127);
  return labels.map((_, index) => labels.slice(index).join('.'));
}
