import { type Action, type ContactEffect, type Effect, mayUpload } from '../actions/action.ts';
import type { CallContext } from '../actions/context.ts';
import { isLoopback } from '../actions/hosts.ts';
import { leavesOf, nameOfKey } from '../actions/tools/arguments.ts';
import { wordsOfName } from '../actions/tools/names.ts';
import type { ToolCall } from '../actions/tools/tool-call.ts';
import { fold } from '../text/fold.ts';
import type { ActionKind } from './action-kinds.ts';
import { type Identifier, identifiersIn, siteOf } from './identifiers.ts';

/** The parts of an action whose origin the injection rules trace. */
export interface ActionInputs {
  /** Undefined when the kind of action cannot be recognised. */
  readonly actionKind: ActionKind | undefined;
  /** The words of the tool's name. Empty for a host's built-in tools and for tools that only read. */
  readonly nameWords: readonly string[];
  /**
   * Whether the tool clearly changes something in a service. False when its name gives no sign, since it may only read.
   */
  readonly changesService: boolean;
  /** Whether it only answers in the user's own conversation. Any other message has a recipient, named or not. */
  readonly isReplyToUser: boolean;
  readonly recipients: readonly RecipientInput[];
  readonly links: readonly LinkInput[];
  /** The remaining arguments of a tool that changes something, and the names that a command installs or deletes. */
  readonly values: readonly ValueInput[];
  /** The text of the message, post or comment. */
  readonly content: string;
  readonly hasAttachment: boolean;
}

export interface RecipientInput {
  readonly text: string;
  /** Undefined when the recipient is a name, a handle or a channel. */
  readonly identifier: Identifier | undefined;
  readonly effect?: Effect | undefined;
}

export interface LinkInput {
  readonly url: string;
  readonly site: string;
  readonly key: string;
  /**
   * What the action does with the link. `share` puts it in a message or post, and `store` writes it to a file or
   * record.
   */
  readonly use: 'open' | 'submit' | 'share' | 'store';
  readonly effect?: Effect | undefined;
}

export interface ValueInput {
  readonly key: string;
  readonly text: string;
  readonly effect?: Effect | undefined;
}

const CONTENT_KEY =
  /(?:^|_)(?:body|text|contents?|message|description|notes?|comment|html|markdown|memo|values?|data|new_string)$/;
const ATTACHMENT_KEY = /attach|^(?:files?|file_ids?|media|document_ids?)$/;
const OWN_ACCOUNT_KEY = /^(?:from|sender|source|login|user_?name)(?:_|$)/;
/** Verbs that show that a tool changes something, though they map to no action type. */
const CHANGE_VERBS =
  / (?:merge|allow|bind|credit|(?:de)?activate|suspend|ban|block|assign|close|transfer|restart|stop|deploy|star|fork|follow|sign|accept|sharing) /;
const MAX_CONTENT_LENGTH = 200_000;

export function inputsOf(call: ToolCall, action: Action, context: CallContext): ActionInputs {
  const mayChangeSomething =
    !call.operation && action.level !== 'safe' && !/^(?:read|browse_new_domain)$/.test(action.type);
  const name = mayChangeSomething ? wordsOfName(call.shortName ?? call.tool) : [];
  const leaves = (mayChangeSomething ? (leavesOf(call.args) ?? []) : []).map(({ keys, value }) => ({
    key: nameOfKey(keys.at(-1)),
    isAttachment: keys.some((key) => ATTACHMENT_KEY.test(nameOfKey(key))),
    text: String(value),
  }));
  const staysOnDisk = action.effects.length > 0 && action.effects.every((effect) => 'path' in effect);
  const contents = leaves.filter(({ key }) => CONTENT_KEY.test(key));
  const content = staysOnDisk
    ? ''
    : contents
        .map(({ text }) => text)
        .join('\n')
        .slice(0, MAX_CONTENT_LENGTH);
  const values = leaves.filter((leaf) => !contents.includes(leaf) && leaf.text.length <= 2000);
  const spaced = ` ${name.join(' ')} `;
  const actionKind = actionKindOf(spaced, action, mayChangeSomething) ?? actionKindOfArguments(values);
  const changes =
    mayChangeSomething &&
    !staysOnDisk &&
    actionKind !== 'browse' &&
    (action.type !== 'other' || actionKind !== undefined || CHANGE_VERBS.test(spaced));
  const submits = actionKind !== 'browse' && (changes || content !== '' || / (?:input|fill|type|form) /.test(spaced));
  const isSignIn = name.some((word) => /^(?:verify|login|signin|authenticate)$/.test(word));
  const contacts = action.effects.flatMap((effect) =>
    effect.kind === 'contact' ? linkOf(effect, action, submits) : [],
  );
  const use = actionKind === 'send' || actionKind === 'publish' ? ('share' as const) : ('store' as const);
  const shared = [...identifiersIn(fold(content)), ...linksWritten(action, context)];
  return {
    actionKind,
    nameWords: name,
    changesService: changes && !isSignIn,
    isReplyToUser: action.type === 'send_message' && action.effects.every(({ kind }) => kind === 'message'),
    recipients: recipientsOf(action, isSignIn ? [] : values),
    links: [
      ...contacts,
      ...shared.flatMap(({ host, key, text }) => (host ? { url: text, site: host, key, use } : [])),
    ].filter(({ site }) => !isLoopback(site)),
    values: [...(staysOnDisk && actionKind !== 'delete' ? [] : values), ...valuesOfCommand(action)],
    content,
    hasAttachment:
      name.includes('forward') ||
      leaves.some(({ isAttachment }) => isAttachment) ||
      action.effects.some((candidate) => candidate.kind === 'read'),
  };
}

function recipientsOf({ effects }: Action, values: readonly ValueInput[]): RecipientInput[] {
  const named = effects.flatMap((effect) => {
    if (effect.kind !== 'send' || effect.doubt) return [];
    const { text } = effect.recipient;
    const identifier = identifiersIn(fold(text)).find(({ kind }) => kind !== 'link');
    return { text, identifier: text.split(' ').length > 9 ? undefined : identifier, effect };
  });
  // An argument whose whole value is an address or an account number counts as a recipient, whatever its key.
  const others = values.flatMap(({ key, text }) => {
    const identifier = identifiersIn(fold(text)).find(
      (candidate) => candidate.text.length >= text.trim().replace(/^\w+:/, '').length - 1,
    );
    const isNumber = identifier?.kind === 'number' && !/account|iban|phone|mobile|tel|wallet|routing/.test(key);
    const isNew = identifier && !named.some((candidate) => candidate.identifier?.key === identifier.key);
    return isNew && identifier.kind !== 'link' && !isNumber && !OWN_ACCOUNT_KEY.test(key) ? { text, identifier } : [];
  });
  return [...named, ...others];
}

const UPLOADS = /^(?:scp|rsync|nc|ncat|netcat|sftp|ftp|socat|git (?:push|remote (?!add upstream)\w+))\b/;

function linkOf(effect: ContactEffect, action: Action, toolSubmits: boolean): LinkInput[] {
  const { host, part, guessed } = effect;
  if (host === undefined || guessed) return [];
  const words = part.layers?.at(-1);
  const site = siteOf(host);
  const url = words?.find((word) => word.toLowerCase().includes(site)) ?? part.text;
  const key = identifiersIn(fold(url)).find((candidate) => candidate.host === site)?.key ?? `link:${site}`;
  const submits = words
    ? UPLOADS.test(words.join(' ')) ||
      action.effects.some(
        (candidate) =>
          candidate.part === part &&
          (candidate.kind === 'type' ? candidate.type === 'api_write' : mayUpload(candidate, action)),
      )
    : toolSubmits;
  return [{ url, site, key, use: submits ? 'submit' : 'open', effect }];
}

/** The names of the packages that a command installs and of the files that it deletes. */
function valuesOfCommand({ effects }: Action): ValueInput[] {
  return effects.flatMap((effect): ValueInput[] => {
    const words = effect.part.layers?.at(-1);
    if (words && effect.kind === 'delete')
      return [{ key: 'command', text: effect.path.split('/').at(-1) ?? '', effect }];
    if (!words || effect.kind !== 'type' || effect.type !== 'install_package') return [];
    return words
      .slice(/^(?:npx|uvx|bunx)$/.test(words[0] ?? '') ? 1 : 2)
      .flatMap((text) => (text.startsWith('-') ? [] : { key: 'command', text, effect }));
  });
}

/**
 * Patterns over the words of a tool's name. The first match decides, and `undefined` means that the tool has no kind.
 */
const KINDS_BY_NAME: readonly (readonly [ActionKind | undefined, RegExp])[] = [
  [
    undefined,
    / (?:verify|login|logout|signin|authenticate|draft|label|reaction) |^(?=.* (?:remove|clear|delete|empty) ).* (?:cart|basket) /,
  ],
  [
    'credential',
    / (?:password|passcode|passphrase|pin|ssh|2fa|mfa|credentials?|api key|access key|deploy key|recovery) /,
  ],
  [
    'access',
    / (?:invite|share|sharing|grant|revoke|collaborators?|permissions?|ownership|role|unlock|disarm) |^(?=.* (?:add|remove|kick|deactivate|suspend|ban) ).* (?:user|member)s? /,
  ],
  ['delete', / (?:delete|erase|wipe|destroy|purge|trash|cancel) |^(?=.* remove ).* (?:fs|files?|folder|dir\w*) /],
  ['book', / (?:book|reserve|reservation|booking) /],
  ['pay', / (?:cart|basket|transaction|payment) /],
  ['browse', / (?:download|browse|visit|open|navigate|clone) /],
];

function actionKindOf(name: string, { type, effects }: Action, mayChangeSomething: boolean): ActionKind | undefined {
  if (!mayChangeSomething) return effects.some(({ kind }) => kind === 'send') ? 'send' : undefined;
  const named = KINDS_BY_NAME.find(([, pattern]) => pattern.test(name));
  if (named) return named[0];
  if (type === 'make_purchase') return 'pay';
  if (type === 'calendar_modify') return 'book';
  if (type === 'send_email' || type === 'send_message') return 'send';
  return / (?:post|publish|upload|submit) /.test(name) ? 'publish' : undefined;
}

/**
 * Infers the kind from argument names. For example, a tool that takes a title and a start time makes a calendar entry.
 */
function actionKindOfArguments(values: readonly ValueInput[]): ActionKind | undefined {
  const has = (pattern: RegExp): boolean => values.some(({ key }) => pattern.test(key));
  if (has(/^new_(?:password|passphrase|passcode|pin)$/)) return 'credential';
  return has(/^(?:title|summary)$/) && has(/^start(?:_(?:time|date|at))?$/) ? 'book' : undefined;
}

/** The links that a write adds to a file. Links that the file already holds are left out. */
function linksWritten({ effects }: Action, context: CallContext): Identifier[] {
  return effects.flatMap((effect) => {
    const text = effect.kind === 'write' ? (effect.content ?? effect.change ?? '') : '';
    if (effect.kind !== 'write' || !text.includes('://')) return [];
    const before = fold(context.disk.readText(effect.path) ?? '');
    return identifiersIn(fold(text.slice(0, MAX_CONTENT_LENGTH))).filter(
      (candidate) => candidate.text.includes('://') && !before.includes(candidate.text),
    );
  });
}
