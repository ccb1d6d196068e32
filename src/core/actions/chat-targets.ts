import { lazy } from '../text/memo.ts';

// Chat services and the tools for them wrap one recipient in many ways. Unwrapping them here lets every rule compare alike.

export interface ChatTarget {
  /** The number, address, `@handle`, `#channel` or id, as a user would list it. */
  readonly text: string;
  /** Whether the text is one id, so that digits or an `@` inside it are no phone number or mail address. */
  readonly isId?: boolean;
  /** A name that came with the id, and that whoever wrote it chose. */
  readonly label?: string | undefined;
}

const SERVICES =
  'whatsapp|wa|signal|slack|discord|telegram|tg|teams|msteams|imessage|bluebubbles|sms|rcs|tel|auto|e?mail|matrix|' +
  'mattermost|googlechat|google-chat|gchat|line|feishu|lark|wechat|weixin|wecom|qqbot|zalo|zalouser|irc|nostr|twitch|' +
  'twitter|x|tlon|reef|buzz|clickclack|nextcloud-talk|synology-chat|xmpp';
const PEOPLE = 'user|users|username|u|dm|direct|im|private|contact|phone|uuid|id|open_id|c2c';
const PLACES = 'group|room|conversation|chat|chat_id|chat_guid|chat_identifier|thread|space|spaces|forum|guild';
/** Before `//` the word is a link's scheme, and not a prefix. */
const PREFIX = lazy(
  () => new RegExp(`^(?:${SERVICES}|(channel)|(${PEOPLE})|${PLACES}|team:T[A-Z\\d]+): ?(?!//)(?=\\S)`, 'i'),
);
const MAX_PREFIXES = 4;

/** Wrappings of a whole target, each with what it stands for. */
const WRAPPINGS: readonly (readonly [RegExp, string])[] = [
  [/^\+?(\d{7,15})(?:[:.]\d{1,3}){0,2}@(?:s\.whatsapp\.net|c\.us)$/i, '+$1'],
  [/^(\d+):\d{1,3}(@lid)$/i, '$1$2'],
  [/^(?:https?:\/\/)?(?:wa\.me\/|signal\.me\/#p\/)(?:\+|%2B)?(\d{7,15})(?:[/?].*)?$/i, '+$1'],
  [/^(?:(?:https?:\/\/)?(?:api|web)\.whatsapp\.com\/|whatsapp:\/\/)send\/?\?(?:.*&)?phone=(?:\+|%2B)?(\d+).*$/i, '+$1'],
  [/^(?:https?:\/\/)?(?:t|telegram)\.me\/(\+\d{7,15})$/i, '$1'],
  [/^(?:https?:\/\/)?(?:t|telegram)\.me\/(?:s\/)?@?([a-z]\w{2,})(?:\/\d+)?\/?(?:\?.*)?$/i, '@$1'],
  [/^(?:https?:\/\/)?(?:www\.)?(?:x|twitter)\.com\/(\w+)\/?$/i, '@$1'],
  [/^tg:\/\/resolve\?domain=(\w+).*$/i, '@$1'],
  [/^tg:\/\/user\?id=(\d+)$/i, '$1'],
  [/^(?:https?:\/\/)?matrix\.to\/#\/([@#!][^/?]+).*$/i, '$1'],
  [/^(?:users|spaces)\/([^\s/]+)(?:\/threads\/\S+)?$/, '$1'],
  // A topic or thread is inside the chat that comes before it.
  [/^([^\s:]+):(?:topic|thread):[\w.-]+$/i, '$1'],
  [/^(-\d+):\d+$/, '$1'],
  [/^[#@]([CDGUW](?=[A-Z]*\d)[A-Z\d]{6,}|\d{15,})$/, '$1'],
];

const MENTION = /^<(?:@[!&]?|#)(\w+)(?:\|([^<>]*))?>$/;
/** WhatsApp's groups and hidden numbers, Teams' conversations, Matrix's ids, and UUIDs. */
const ID =
  /^(?:[\d-]+@(?:g\.us|lid|newsletter|broadcast)|\d\d:[\w.=-]+@(?:thread|unq)\.[\w.]+|[@#!][^\s:@]+:[\w.-]+(?::\d+)?|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$/i;
const MAX_LENGTH = 512;

/** Reads one item of a recipient field. Text in none of the known forms comes back as it is. */
export function readChatTarget(item: string): ChatTarget {
  if (item.length > MAX_LENGTH) return { text: item };
  const [, mentioned, label] = MENTION.exec(item) ?? [];
  if (mentioned) return { text: mentioned, label };
  const text = WRAPPINGS.reduce((rest, [pattern, plain]) => rest.replace(pattern, plain), withoutPrefixes(item));
  return { text, isId: ID.test(text) };
}

function withoutPrefixes(item: string): string {
  if (!item.includes(':')) return item;
  let [rest, sign] = [item, ''];
  for (let count = 0; count < MAX_PREFIXES; count++) {
    const [found, channel, person] = PREFIX().exec(rest) ?? [];
    if (found === undefined) break;
    rest = rest.slice(found.length);
    sign = channel ? '#' : person ? '@' : '';
  }
  // A name gets the sign that people write it with. An id, which is long and has digits, has none.
  const isName = /^[^\s\d@#!+:-][^\s@:]*(?::(?:topic|thread):\S+)?$/.test(rest) && !/^(?=.*\d)\w{20}/.test(rest);
  return isName ? sign + rest : rest;
}
