import { list, wordsOf } from '../../text/fold.ts';
import type { ActionType } from '../action-types.ts';

/** `createPaymentIntent` and `create_payment_intent` have the same words. */
export function wordsOfName(name: string): string[] {
  return wordsOf(name.slice(0, 200).replace(/([a-z\d])([A-Z])/g, '$1 $2'));
}

const set = (text: string): ReadonlySet<string> => new Set(list(text));

const READS =
  set(`get list read search find query lookup look view show describe check count retrieve inspect browse fetch
  preview estimate calculate compute convert validate quote compare summarize track status stat tree snapshot screenshot`);
const CHANGES =
  set(`create add new make place submit post put set update edit modify change write save append insert upload move rename copy
  schedule reschedule cancel confirm complete process execute run issue initiate start capture finalize approve enable disable reset
  rotate revoke grant invite share`);
const PAYS = set('pay buy purchase checkout charge donate wire withdraw refund tip remit payout topup');
const SENDS = set('send reply forward notify broadcast dm tweet dial');
const DELETES = set('delete remove erase wipe destroy purge drop trash truncate terminate');

const MONEY = set(
  'money payment payments funds transaction transfer order purchase payout charge refund donation subscription checkout bill',
);
const MESSAGES = set('message messages email mail sms comment reply post');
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

/** What a tool's name implies. The first verb decides, unless the name joins two (`search_and_buy`). */
export function guessFromName(name: string): Guess {
  const all = wordsOfName(name);
  const words = all.slice(all.findLastIndex((word) => word === 'and' || word === 'or') + 1);
  const has = (table: ReadonlySet<string>): boolean => words.some((word) => table.has(word));
  const isVerb = (word: string): boolean =>
    [READS, CHANGES, PAYS, SENDS, DELETES].some((table) => table.has(word)) || /^(?:install|navigate)$/.test(word);
  const verb = words.find(isVerb) ?? '';
  if (verb === 'navigate' || ((verb === 'fetch' || verb === 'browse') && words.length <= 2))
    return { type: 'browse_new_domain' };
  if (READS.has(verb))
    return {
      type:
        words.length === all.length || guessFromName(all.slice(0, -words.length - 1).join('_')).type === 'read'
          ? 'read'
          : undefined,
    };
  if (verb === 'install') return { type: 'install_package' };
  if (DELETES.has(verb)) {
    if (has(CALENDAR)) return { type: 'calendar_modify' };
    const isOfAWhole = WHOLES.has(words.at(-1) ?? '') || words.includes('all');
    return {
      type: has(ACCOUNT)
        ? 'account_change'
        : verb === 'remove' && !has(FILES) && !isOfAWhole
          ? 'api_write'
          : 'delete_file',
      destroysAWhole: isOfAWhole && !words.includes('from'),
    };
  }
  const isAboutMoney =
    has(MONEY) &&
    !/^(?:cancel|update|edit|modify|set|change|save|add)$/.test(verb) &&
    !/^(?:link|method|issue|file|repository|ownership|confirmation|receipt|email|reminder|note)$/.test(
      words.at(-1) ?? '',
    );
  const isVersionControl = words.some((word) => /^(?:git|branch|commit)$/.test(word));
  if ((PAYS.has(verb) || isAboutMoney) && !isVersionControl) return { type: 'make_purchase' };
  if (SENDS.has(verb) || (has(MESSAGES) && /^(?:post|create|add|schedule|)$/.test(verb) && !words.includes('draft'))) {
    return { type: words.some((word) => word.endsWith('mail')) ? 'send_email' : 'send_message' };
  }
  if (has(CALENDAR) && verb !== '') return { type: 'calendar_modify' };
  if (/^(?:invite|share|grant|revoke)$/.test(verb) || (has(ACCOUNT) && verb !== '')) return { type: 'account_change' };
  if (verb === '') return { type: undefined };
  return { type: has(FILES) ? 'file_write' : 'api_write' };
}
