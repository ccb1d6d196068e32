import { isUnencrypted } from '../core/text/loopback.ts';
import { choice, type Field, scalar, section, toNumber } from './fields.ts';
import { HIDDEN } from './hide-secrets.ts';
import { objectOnly, privateText } from './private-fields.ts';

/** A topic of this many random letters cannot be guessed. */
const MIN_TOPIC_LENGTH = 20;
/** OpenClaw's plugin gives up on a hook after 90 seconds. */
const MAX_PROMPT_AFTER_SECONDS = 80;

/** The server's address with no slash at its end. Undefined if it is not a plain web address. */
export function serverAddress(text: string): string | undefined {
  const url = URL.parse(text.includes('://') ? text : `https://${text}`);
  const isPlain = url && /^https?:$/.test(url.protocol) && url.href === url.origin + url.pathname;
  return isPlain ? url.href.replace(/\/+$/, '') : undefined;
}

export function accessToken(text: string): string | undefined {
  return /^(?:Bearer +)?([\x21-\x7e]+)$/i.exec(text)?.[1];
}

const fields = section({
  server: privateText(
    'The ntfy server that requests are pushed to. Empty: off.',
    'an address such as https://ntfy.sh, with no password or query',
    serverAddress,
  ),
  topic: privateText(
    'The topic on that server. Keep it as secret as a password.',
    'the name of a topic and not its address: up to 64 letters, digits, - and _',
    (text) => /^[\w-]{1,64}$/.exec(text)?.[0],
  ),
  token: privateText('An access token, if the server needs one.', 'a token such as tk_…, with no spaces', accessToken),
  details: choice(['full', 'none'], 'With `none`, a message says only that a request waits.'),
  promptAfterSeconds: scalar(
    60,
    {
      description: 'How long a host with a prompt of its own waits for the phone before it shows that prompt.',
      type: 'number',
      minimum: 0,
      maximum: MAX_PROMPT_AFTER_SECONDS,
    },
    `a number of seconds from 0 to ${MAX_PROMPT_AFTER_SECONDS}`,
    (value) => [toNumber(value) ?? -1].find((seconds) => seconds >= 0 && seconds <= MAX_PROMPT_AFTER_SECONDS),
  ),
});

export type Ntfy = (typeof fields)['fallback'];

export const ntfy: Field<Ntfy> = {
  ...fields,
  read(node, path, base, context) {
    const value = objectOnly(fields, '{"server": "URL", "topic": "NAME"}').read(node, path, base, context);
    for (const warning of doubtsAbout(value)) context.report('warning', node, path, warning);
    return value;
  },
};

/** The settings as they may be printed. */
export function shownNtfy(settings: Ntfy): Ntfy {
  return { ...settings, topic: settings.topic && HIDDEN, token: settings.token && HIDDEN };
}

function doubtsAbout({ server, topic, token }: Ntfy): string[] {
  if (!server && !topic && !token) return [];
  if (!server || !topic) return [`nothing is pushed until it has a ${server ? 'topic' : 'server'} too`];
  return [
    ...(topic.length < MIN_TOPIC_LENGTH
      ? ['whoever guesses this short topic can answer requests; `carapace phone setup` makes a long one']
      : []),
    ...(isUnencrypted(new URL(server))
      ? ['over http, anyone on the network can read the requests and answer them; use https']
      : []),
  ];
}
