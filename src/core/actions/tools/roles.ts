import type { ActionType } from '../action-types.ts';
import { hasScheme } from '../hosts.ts';
import { type Leaf, nameOfKey } from './arguments.ts';
import type { Role } from './profile.ts';

/** What is known of the tool that an argument belongs to. */
export interface Tool {
  readonly type: ActionType | 'read' | undefined;
  /** The words of its name, with a space on each side of each. */
  readonly name: string;
  /** Whether some argument holds new content for a file. */
  readonly carriesContent: boolean;
}

interface Argument {
  readonly key: string;
  readonly parent: string;
  readonly text: string;
}

const PROSE_KEY = /^(?:body|text|content|message|description|subject|title|notes?|comment|summary|prompt|query|html)$/;

/** Guesses an argument's role from its key and value. */
export function guessRole({ keys, value }: Leaf, tool: Tool): Role {
  const argument = { key: nameOfKey(keys.at(-1)), parent: nameOfKey(keys.at(-2)), text: String(value) };
  const isInDocument = keys.slice(0, -1).some((key) => /^(?:properties|fields|values|metadata|filter)$/.test(key));
  return (
    roleAsCode(argument, tool) ??
    (isInDocument
      ? undefined
      : (roleAsMoney(argument, tool) ?? (isRecipient(argument, tool) ? 'recipient' : undefined))) ??
    roleAsUrlOrPath(argument, tool) ??
    'none'
  );
}

const RUNS_COMMANDS = / (?:run|exec\w*|shell|bash|terminal|process|tmux) /;

function roleAsCode({ key, text }: Argument, { name }: Tool): Role | undefined {
  if (/^(?:command|cmd|script|commands)$/.test(key) && (/\s/.test(text) || RUNS_COMMANDS.test(name))) return 'command';
  if (/^(?:input|keys|data|stdin)$/.test(key) && / (?:shell|terminal|process|tmux) /.test(name)) return 'command';
  if (key === 'sql' || (/^(?:query|statements?)$/.test(key) && !name.includes(' search '))) return 'sql';
  // A browser tool's script is treated as a URL argument, because the URLs in it are where the browser goes.
  return /^(?:code|script|function|expression)$/.test(key) &&
    / (?:browser|page|playwright|puppeteer) /.test(name) &&
    text.includes('://')
    ? 'url'
    : undefined;
}

const AMOUNT = /(?:^|_)(?<!scroll_|zoom_)(?:amount|amt)(?:_|$)|^(?:cents|usd|dollars)$/;
const PRICE = /(?:^|_)(?:price|total|cost|sum|budget|tip|value|fee)(?:_(?:cents|usd|dollars|in_\w+))?$/;
/** Tools with these words in their name spend money only if the call gives a price. */
const MAY_PAY =
  / (?:book|reserve|reservation|booking|subscribe|bid|renew|rent|hire|order|upgrade|register|eth|btc|sol) /;
/**
 * Tools with these words in their name take amounts that are not spent, such as a scroll distance or a bookkeeping
 * entry.
 */
const NEVER_PAYS =
  / (?:scroll|zoom|resize|adjust|mouse|computer|volume|invoice|price|product|coupon|expense|budget|row|record|deal|plan) /;

function roleAsMoney({ key, parent, text }: Argument, { type, name }: Tool): Role | undefined {
  if (/^(?:currency(?:_code)?|asset|coin)$/.test(key)) return 'currency';
  if (/^(?:quantity|qty|count)$/.test(key)) return 'quantity';
  if (type === 'read' || /_(?:id|type)$/.test(key)) return undefined;
  const isNumeric = /^\D{0,4}-?\d[\d,.' ]*\D{0,8}$/.test(text);
  const isAmount = AMOUNT.test(key) || (key === 'value' && AMOUNT.test(parent));
  if (type === 'make_purchase')
    return (isAmount || PRICE.test(key)) && (isNumeric || key !== 'value') ? 'amount' : undefined;
  return isNumeric && !NEVER_PAYS.test(name) && (isAmount || (PRICE.test(key) && MAY_PAY.test(name)))
    ? 'amount'
    : undefined;
}

const CLEAR_RECIPIENT =
  /^(?:to|b?cc|(?:to|b?cc)_\w+|\w*recipients?\w*|attendees?|participants?|invitees?|guests?|payee|beneficiary|receiver|forward(?:_to)?|share_with)$/;
const LIKELY_RECIPIENT =
  /(?:^|_)(?:e?mails?|address(?:es)?|channel|phone|number|users?|user_?name|contact|target|chat|members?)(?:_(?:id|name))?$/;
/** Keys for the sender's own account, or for the thing that is replied to. */
const NOT_A_RECIPIENT =
  /^(?:from|sender|reply_to|organizer|author|owner|account|calendar|user_\w+_email|e?mail_id|(?:issue|pull|pr|line)_number)/;
const NOT_A_PERSON = /^(?:me|\d{1,6}|whatsapp|telegram|signal|slack|discord|imessage|sms|email|teams)$/i;

function isRecipient({ key, parent, text }: Argument, { type }: Tool): boolean {
  if (type === 'read' || NOT_A_RECIPIENT.test(key) || NOT_A_RECIPIENT.test(parent)) return false;
  const isAddress = text.includes('@') && text.length < 2000 && !PROSE_KEY.test(key) && !hasScheme(text);
  const isMessage = type === 'send_email' || type === 'send_message';
  // A small number is usually a count, but in a message's `to` it can be an SMS short code.
  if (NOT_A_PERSON.test(text) && !(isMessage && key === 'to')) return false;
  // `to` can also be the end of a range or the destination of a move.
  if (CLEAR_RECIPIENT.test(key))
    return isAddress || !key.startsWith('to') || isMessage || type === 'make_purchase' || type === 'account_change';
  if (CLEAR_RECIPIENT.test(parent) || parent === 'email_address') return isAddress || /^(?:phone|number|id)$/.test(key);
  if (isMessage) return LIKELY_RECIPIENT.test(key);
  return isAddress && (type === 'make_purchase' || type === 'calendar_modify' || type === 'account_change');
}

const URL_KEY = /(?:^|_)(?:urls?|uris?|link|href|endpoint|webhook|website|domain|host(?:name)?)$/;
const PATH_KEY =
  /(?:^|_)(?:paths?|file_?(?:name|path)?s?|dir|directory|folder|attachments?|source|src|destination|dest)$/;

function roleAsUrlOrPath({ key, text }: Argument, { type, name, carriesContent }: Tool): Role | undefined {
  if (!/^file:/i.test(text) && (!PATH_KEY.test(key) || hasScheme(text))) {
    return URL_KEY.test(key) || (!PROSE_KEY.test(key) && hasScheme(text) && !/\s/.test(text)) ? 'url' : undefined;
  }
  if (/source|src|attachment/.test(key) || / (?:upload|attach|send|import) /.test(name)) return 'read';
  if (type === 'delete_file') return 'delete';
  const writes =
    type === 'file_write' ||
    /dest|output/.test(key) ||
    (type !== 'read' && (carriesContent || / (?:edit|replace|write|save|patch) /.test(name)));
  return writes ? 'write' : 'read';
}
