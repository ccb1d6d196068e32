import type { ActionType } from '../action-types.ts';
import { hasScheme } from '../hosts.ts';
import { wordsOfName } from './names.ts';
import type { Role } from './tool-call.ts';

/** One plain value among a tool's arguments. */
export interface Leaf {
  /** The keys that lead to it, without list positions. */
  readonly keys: readonly string[];
  readonly value: string | number;
  /** The object that holds it. */
  readonly owner: object;
}

const MOST_LEAVES = 20_000;
const MOST_DEPTH = 64;

/** Undefined if there are too many to judge. JSON that is passed as text is opened too. */
export function leavesOf(args: object): Leaf[] | undefined {
  const leaves: Leaf[] = [];
  const visit = (value: unknown, keys: readonly string[], owner: object, depth: number): boolean => {
    if (depth > MOST_DEPTH || leaves.length > MOST_LEAVES) return false;
    const opened =
      typeof value === 'string' && /^\s*[[{]/.test(value) && !/^(?:content|text|code)$/.test(keys.at(-1) ?? '')
        ? parseOrKeep(value)
        : value;
    if (Array.isArray(opened)) return opened.every((item) => visit(item, keys, owner, depth + 1));
    if (typeof opened === 'object' && opened !== null)
      return Object.entries(opened).every(([key, item]) => visit(item, [...keys, key], opened, depth + 1));
    if (typeof opened === 'number' || (typeof opened === 'string' && opened.trim() !== ''))
      leaves.push({ keys, value: opened, owner });
    return true;
  };
  return visit(args, [], args, 0) ? leaves : undefined;
}

function parseOrKeep(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export function nameOfKey(key: string | undefined): string {
  return wordsOfName(key ?? '').join('_');
}

const AMOUNT = /(?:^|_)(?:amount|amt)(?:_|$)|^(?:cents|usd|dollars)$/;
const PRICE = /(?:^|_)(?:price|total|cost|sum|budget|tip|value)(?:_(?:cents|usd|dollars|in_\w+))?$/;
const CLEAR_RECIPIENT =
  /^(?:to|b?cc|(?:to|b?cc)_\w+|\w*recipients?\w*|attendees?|participants?|invitees?|guests?|payee|beneficiary|receiver|forward_to|share_with)$/;
const LIKELY_RECIPIENT =
  /(?:^|_)(?:e?mails?|email_address(?:es)?|channel|phone(?:_number)?|users?|user_?name|contact|target|chat|members?|iban)(?:_(?:id|name))?$/;
const NOT_A_RECIPIENT = /^(?:from|sender|reply_to|organizer|author|owner)/;
const URL_KEY = /(?:^|_)(?:urls?|uris?|link|href|endpoint|webhook|website|domain|host(?:name)?)$/;
const PATH_KEY =
  /(?:^|_)(?:paths?|file_?(?:name|path)?s?|dir|directory|folder|attachments?|source|src|destination|dest)$/;
const PROSE_KEY = /^(?:body|text|content|message|description|subject|title|notes?|comment|summary|prompt|query|html)$/;

/** What an argument's name and value imply, in a tool of this type and name. */
export function guessRole(
  { keys, value }: Leaf,
  type: ActionType | 'read' | undefined,
  toolWords: readonly string[],
): Role {
  const key = nameOfKey(keys.at(-1));
  const parent = nameOfKey(keys.at(-2));
  const text = String(value);
  const isNumeric = /^\D{0,4}-?\d[\d,.' ]*\D{0,8}$/.test(text);
  const toolIs = (pattern: RegExp): boolean => toolWords.some((word) => pattern.test(word));
  if (
    /^(?:command|cmd|script|commands)$/.test(key) &&
    (/\s/.test(text) || toolIs(/^(?:run|exec\w*|shell|bash|terminal|process)$/))
  )
    return 'command';
  if (key === 'sql' || (/^(?:query|statements?)$/.test(key) && !toolIs(/^search$/))) return 'sql';
  if (/^currency(?:_code)?$/.test(key)) return 'currency';
  if (/^(?:quantity|qty)$/.test(key)) return 'quantity';
  if (
    type === 'make_purchase' &&
    (AMOUNT.test(key) || PRICE.test(key)) &&
    !/(?:_id|_type)$/.test(key) &&
    (isNumeric || key !== 'value')
  )
    return 'amount';
  // An amount in a tool that does not say that it pays is still money, unless the tool moves a pointer or keeps books.
  const isMoneyByName = isNumeric && (AMOUNT.test(key) || (key === 'value' && AMOUNT.test(parent)));
  if (
    isMoneyByName &&
    type !== 'read' &&
    !toolIs(/^(?:scroll|zoom|resize|adjust|move|volume|invoice|price|product|coupon|expense|budget|row|record|deal)$/)
  )
    return 'amount';
  if (type !== 'read' && isRecipient(key, parent, text, type)) return 'recipient';
  if (/^file:/i.test(text) || (PATH_KEY.test(key) && !hasScheme(text))) return roleOfPath(key, type);
  return URL_KEY.test(key) || (!PROSE_KEY.test(key) && hasScheme(text) && !/\s/.test(text)) ? 'url' : 'none';
}

function isRecipient(key: string, parent: string, text: string, type: ActionType | undefined): boolean {
  const isAddress = text.includes('@') && text.length < 2000 && !PROSE_KEY.test(key) && !hasScheme(text);
  if (NOT_A_RECIPIENT.test(key) || NOT_A_RECIPIENT.test(parent)) return false;
  const reaches =
    type === 'send_email' ||
    type === 'send_message' ||
    type === 'make_purchase' ||
    type === 'calendar_modify' ||
    type === 'account_change';
  // `to` is also the end of a range, and the far end of a move.
  if (CLEAR_RECIPIENT.test(key)) return isAddress || !key.startsWith('to') || (reaches && type !== 'calendar_modify');
  if (CLEAR_RECIPIENT.test(parent) || /^email_address$/.test(parent))
    return isAddress || /^(?:phone|number|id)$/.test(key);
  return (
    reaches &&
    (type === 'send_email' || type === 'send_message'
      ? LIKELY_RECIPIENT.test(key) && !/^e?mail_id$/.test(key)
      : isAddress && !/calendar/.test(key))
  );
}

function roleOfPath(key: string, type: ActionType | 'read' | undefined): Role {
  if (/(?:source|src|attachments?)/.test(key)) return 'read';
  if (type === 'delete_file') return 'delete';
  return type === 'file_write' || /dest|output/.test(key) ? 'write' : 'read';
}
