import { isObject } from '../text/json.ts';
import { listingsIn } from './listings.ts';

/** Whom one id stands for, as a result wrote them. The first three lists are those of a recipient's `known`. */
export interface Conversation {
  readonly aliases: readonly string[];
  readonly members: readonly string[];
  readonly hints: readonly string[];
  /** The others who got a message. Only a reply to all reaches them. */
  readonly copied: readonly string[];
}

export interface Listed extends Conversation {
  readonly id: string;
  /** Whether it came from fields that no stranger's text could have imitated. */
  readonly isFirm: boolean;
  /** Whether it names all who are there now. A message names only one of its thread's senders. */
  readonly isRoster: boolean;
}

/** What each field says of a record, by the field's name in small letters without separators. */
const ROLES = [
  [
    'id',
    /^(?:id|uid|rowid|jid|guid|ref|(?:conversation|chat|channel|room|user|contact|draft|space)(?:id|ref|jid|guid))$/,
  ],
  ['messageId', /^(?:message|msg|thread|email|mail)id$/],
  [
    'address',
    /^(?:target|(?:chat)?identifier|handle|peer|address|addr|e?mail(?:s|address(?:es)?)?|phones?|phonenumbers?|mobile|number|e164)$/,
  ],
  ['handle', /^(?:username|screenname)$/],
  ['name', /^(?:name|label|title|(?:display|real|full|chat|contact|push|channel)name)$/],
  ['author', /^(?:from|sender|author|replyto)(?:e?mail|address|id|jid)?$/],
  ['addressee', /^(?:to|b?cc)(?:recipients)?$/],
  ['member', /^(?:participants?|members|recipients?|users?|with)$/],
] as const;
type Role = (typeof ROLES)[number][0];
/** Keys whose object only holds more fields of the same record. */
const PART_OF_RECORD = /^(?:profile|payload|headers|envelope|message|emailaddress)$/;

const SLACK_CHANNEL = /^(?:channel:)?C(?=[A-Z]*\d)[A-Z\d]{6,}$/;

export const MAX_PEOPLE = 50;
const MAX_RECORDS = 2000;
const MAX_DEPTH = 12;
const MAX_TEXT_LENGTH = 4 * 1024 * 1024;
export const MAX_VALUE_LENGTH = 1000;

/** Finds the ids in the parts of a result, with the people whom each stands for. */
export function conversationsIn(parts: readonly unknown[], isOfDrafts: boolean): Listed[] {
  const found: Listed[] = [];
  const visit = (value: unknown, isFirm: boolean, key: string, depth: number): void => {
    if (typeof value !== 'object' || value === null || depth > MAX_DEPTH || found.length >= MAX_RECORDS) return;
    if (Array.isArray(value)) {
      for (const item of value) visit(item, isFirm, key, depth + 1);
      return;
    }
    found.push(...listedBy(fieldsByRole(value), isFirm, isOfDrafts, key));
    for (const [name, child] of Object.entries(value))
      if (typeof child === 'object') visit(child, isFirm, name, depth + 1);
  };
  for (const part of parts) {
    if (typeof part !== 'string') visit(part, true, '', 0);
    else if (part.length <= MAX_TEXT_LENGTH)
      for (const { data, isFirm } of listingsIn(part)) visit(data, isFirm, '', 0);
  }
  return found;
}

type Fields = Record<Role | 'kind' | 'ownId', string[]>;

const keyCache = new Map<string, readonly [string, Role | undefined]>();

function readKey(name: string): readonly [key: string, role: Role | undefined] {
  const cached = keyCache.get(name);
  if (cached) return cached;
  const key = name
    .slice(0, 40)
    .toLowerCase()
    .replace(/[^a-z\d]/g, '');
  const read = [key, ROLES.find(([, pattern]) => pattern.test(key))?.[0]] as const;
  if (keyCache.size < 1000) keyCache.set(name, read);
  return read;
}

function fieldsByRole(record: object): Fields {
  const fields: Fields = {
    id: [],
    ownId: [],
    messageId: [],
    address: [],
    handle: [],
    name: [],
    author: [],
    addressee: [],
    member: [],
    kind: [],
  };
  const add = (name: string, value: unknown, depth: number): void => {
    const [key, role] = readKey(name);
    if (PART_OF_RECORD.test(key) && typeof value === 'object' && depth < 4) {
      for (const part of [value].flat().filter(isObject)) {
        // Gmail lists headers as names and values.
        if (typeof part.name === 'string' && 'value' in part) add(part.name, part.value, depth + 1);
        else for (const [inner, child] of Object.entries(part)) add(inner, child, depth + 1);
      }
    } else if (/^(?:kind|type|chattype)$/.test(key)) fields.kind.push(...textsOf(value, 3));
    else if (/^is(?:channel|group)$/.test(key) && String(value) === 'true') fields.kind.push(key.replace('is', 'is-'));
    else if (/^(?:text|body|content|snippet)$/.test(key)) fields.kind.push('message');
    else if (role) fields[key === 'id' ? 'ownId' : role].push(...textsOf(value, depth));
  };
  for (const [name, value] of Object.entries(record)) add(name, value, 0);
  return fields;
}

/** A field's values. A person who is given as an object becomes one text, with any name in the place of a display name. */
function textsOf(value: unknown, depth: number): string[] {
  if (typeof value === 'string' || typeof value === 'number') return value === '' ? [] : [String(value).trim()];
  if (depth > 3) return [];
  if (Array.isArray(value)) return value.slice(0, MAX_PEOPLE + 1).flatMap((item) => textsOf(item, depth + 1));
  if (!isObject(value)) return [];
  const inner = isObject(value.emailAddress) ? value.emailAddress : value;
  const first = (role: Role): string | undefined =>
    Object.entries(inner).flatMap(([name, child]) => (readKey(name)[1] === role ? textsOf(child, 4) : []))[0];
  const [address, name] = [first('address') ?? textsOf(inner.value, 4)[0], first('name')?.replace(/["<>@,;\\]/g, ' ')];
  if (address) return [name ? `"${name}" <${address}>` : address];
  const id = first('id') ?? first('handle');
  return id ? [id] : [];
}

function listedBy(fields: Fields, isFirmSource: boolean, isOfDrafts: boolean, key: string): Listed[] {
  const { id, ownId, messageId, address, handle, name, author, addressee, member, kind } = fields;
  const list = (ids: readonly string[], people: Partial<Conversation>): Listed[] => {
    const lists = Object.values(people);
    if (lists.every((texts) => texts.length === 0)) return [];
    const isWhole = lists.every(
      (texts) => texts.length <= MAX_PEOPLE && texts.every(({ length }) => length <= MAX_VALUE_LENGTH),
    );
    const entry = {
      aliases: [],
      members: [],
      hints: [],
      copied: [],
      ...people,
      isFirm: isFirmSource && isWhole,
      isRoster: author.length === 0 || isOfDrafts,
    };
    return [...new Set(ids)].slice(0, 8).flatMap((one) => (one.length <= 300 ? { ...entry, id: one } : []));
  };
  if (isOfDrafts && addressee.length > 0) return list([...ownId, ...id, ...messageId], { members: addressee });
  // A message's other ids are those of the chat that it is in, which is more than its sender.
  if (author.length > 0) return list([...ownId, ...messageId], { members: author, copied: addressee });
  if (kind.includes('message') && address.length === 0) return [];
  // Anyone can give a group any name, or call themselves `#team`. Only a workspace's channel is known by its name.
  const isChannel =
    /^channels?$/i.test(key) ||
    kind.includes('is-channel') ||
    [...ownId, ...id, ...address].some((text) => SLACK_CHANNEL.test(text));
  const isGroup = isChannel || kind.some((text) => /channel|group/i.test(text));
  const names = isGroup ? name.map((text) => text.replace(/^#?(?=[^\s@#,;]+$)/, '#')) : name;
  const channels = isChannel ? names.filter((text) => /^#[^\s@#,;]+$/.test(text)) : [];
  const aliases = [...address, ...handle.map((text) => text.replace(/^@?/, '@')), ...channels];
  const hints = names.filter((text) => !channels.includes(text));
  // Where a record has an id of its own, a `user_id` or `channel_id` beside it is that of something else.
  const ids = ownId.length > 0 ? [...ownId, ...id.filter((text) => /[@;]/.test(text))] : id;
  return [
    ...list(ids, { aliases, members: [...member, ...addressee], hints }),
    ...list(address, { hints: [...hints, ...address] }),
  ];
}
