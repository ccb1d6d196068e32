import { list, wordsOf } from '../../text/fold.ts';
import type { ActionType } from '../action-types.ts';

/** `createPaymentIntent` and `create_payment_intent` have the same words. */
export function wordsOfName(name: string): string[] {
  return wordsOf(name.slice(0, 200).replace(/([a-z\d])([A-Z])/g, '$1 $2'));
}

const set = (text: string): ReadonlySet<string> => new Set(list(text));

const READS = set(`get list read search find query lookup look view show describe check count retrieve inspect
  preview estimate calculate compute convert validate quote compare summarize track status stat tree snapshot screenshot`);
const ALSO_NOUNS = set('snapshot screenshot status tree quote track');
const BROWSES = set('navigate fetch browse');
const MAKES = set(
  'create add new make place submit post schedule confirm complete process execute run issue initiate start capture finalize approve',
);
const CHANGES =
  set(`put set update edit modify change write save append insert replace upload move rename copy reschedule cancel
  enable disable reset rotate revoke grant invite share install`);
const PAYS = set('pay buy purchase checkout charge donate wire withdraw refund tip remit payout topup');
const SENDS = set('send reply forward notify broadcast dm tweet dial');
const DELETES = set('delete remove erase wipe destroy purge drop trash truncate terminate');
const VERBS = [READS, BROWSES, MAKES, CHANGES, PAYS, SENDS, DELETES];

/** Making or sending one of these spends money, even where the call names no amount. */
const MONEY = set(
  'money payment payments funds transfer order purchase payout charge refund donation subscription checkout',
);
/** With one of these in the name, those words mean something else. */
const NOT_MONEY = set(`git branch commit pr pull work sort link method plan issue file repository ownership agent
  confirmation receipt email reminder note`);
const MESSAGES = set('message email mail sms comment reply call');
const NOT_MESSAGES = set('draft keys request input command filter label');
const ACCOUNT = set(
  'password permission permissions role roles member collaborator access credential credentials key token 2fa mfa forwarding account user',
);
const CALENDAR = set('calendar event meeting appointment');
const FILES = set('file files directory folder dir');
/** Deleting one of these loses far more than one item. */
const WHOLES =
  set(`repository repo database bucket cluster project account organization workspace table volume instance server
  namespace stack service site app collection backup snapshot all`);

export interface Guess {
  /** `read` only looks. Undefined: the name says nothing. */
  readonly type: ActionType | 'read' | undefined;
  readonly destroysAWhole?: boolean;
}

/** What a tool's name implies. Its first verb decides. Of two joined names (`search_and_buy`), one that does more than look does. */
export function guessFromName(words: readonly string[]): Guess {
  const guesses = words
    .join(' ')
    .replace('check out', 'checkout')
    .split(/ (?:and|or) /)
    .map((name) => guessFromOneName(name.split(' ')));
  return guesses.findLast(({ type }) => type !== 'read') ?? { type: 'read' };
}

function guessFromOneName(words: readonly string[]): Guess {
  const has = (table: ReadonlySet<string>): boolean => words.some((word) => table.has(word));
  // Names made from an HTTP API start with the method, and `POST /search` only looks.
  const isPostedQuery = words.includes('post') && /^(?:search|query)$/.test(words.at(-1) ?? '');
  const verbs = words.filter((word) => VERBS.some((table) => table.has(word)));
  // In `snapshot_delete`, the first is a noun.
  const isNounFirst = ALSO_NOUNS.has(verbs[0] ?? '') && verbs.at(-1) === words.at(-1);
  const verb = isPostedQuery ? 'search' : (verbs.at(isNounFirst ? -1 : 0) ?? '');
  if (BROWSES.has(verb)) return { type: verb === 'navigate' || words.length <= 2 ? 'browse_new_domain' : 'read' };
  if (READS.has(verb)) return { type: 'read' };
  if (DELETES.has(verb)) return guessDeletion(verb, words);
  const movesMoney = PAYS.has(verb) || (has(MONEY) && (MAKES.has(verb) || SENDS.has(verb))) || words[0] === 'transfer';
  if (movesMoney && !has(NOT_MONEY)) return { type: 'make_purchase' };
  const sends = SENDS.has(verb) || (has(MESSAGES) && (MAKES.has(verb) || words.length === 1));
  if (sends && !has(NOT_MESSAGES))
    return { type: words.some((word) => word.endsWith('mail')) ? 'send_email' : 'send_message' };
  if (verb === '') return { type: undefined };
  if (verb === 'install') return { type: 'install_package' };
  if (has(CALENDAR)) return { type: 'calendar_modify' };
  if (/^(?:invite|share|grant|revoke)$/.test(verb) || has(ACCOUNT)) return { type: 'account_change' };
  return { type: has(FILES) ? 'file_write' : 'api_write' };
}

function guessDeletion(verb: string, words: readonly string[]): Guess {
  const has = (table: ReadonlySet<string>): boolean => words.some((word) => table.has(word));
  if (has(CALENDAR)) return { type: 'calendar_modify' };
  const destroysAWhole = (WHOLES.has(words.at(-1) ?? '') || words.includes('all')) && !words.includes('from');
  if (has(ACCOUNT)) return { type: 'account_change', destroysAWhole };
  // Removing a label or a reaction loses nothing.
  return { type: verb === 'remove' && !has(FILES) && !destroysAWhole ? 'api_write' : 'delete_file', destroysAWhole };
}
