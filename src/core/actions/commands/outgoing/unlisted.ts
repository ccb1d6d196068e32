import { list } from '../../../text/fold.ts';
import { isLocalTool } from '../../local-tools.ts';
import type { ProgramCall } from '../../shell/call.ts';
import { type CommandLine, isRehearsal, readCommandLine, valuesOf } from './command-line.ts';
import { type Field, fieldsOfBody, keyOf } from './fields.ts';
import { hasAmount, hasSumOfMoney, recordPayment } from './payments.ts';
import { record, recordMentions, recordRecipients } from './record.ts';

const wordSet = (text: string): ReadonlySet<string> => new Set(list(text));

/** Programs whose arguments are names in a project, or text for the user's own notes. */
const PERSONAL_TOOLS = wordSet(
  'say memo remindctl things grizzly obsidian obsidian-cli nano-pdf task khard abook notmuch mu',
);
/** Programs whose operands name a project's own tasks, so that `order` alone orders nothing. */
const TASK_RUNNERS = wordSet('make gmake just rake artisan invoke gulp grunt');
const LOOKS = wordSet(`list ls get show view read search find query lookup status history info check track inspect count
  help quote estimate preview balance export convert calc calculate report test tests spec lint build generate scaffold`);
/** With one of these before it, a word such as `order` or a sum is only being written down or undone. */
const KEEPS = wordSet(
  'add note notes todo remind log record set cancel block unblock mute price prices budget expense',
);
const PAYS = wordSet('pay buy purchase donate order reorder');
const MAY_PAY = wordSet(
  'checkout transfer wire withdraw refund charge remit topup tip book subscribe payout payment payments payouts transfers refunds charges orders',
);
const PLACES = wordSet('place create submit new confirm make');
const SENDS = wordSet('send dm text sms reply forward invite share notify');
const SUM = /^(?:\p{Sc}\s?[\d.,]+|[\d.,]+\s?(?:\p{Sc}|円|元|usd|eur|gbp|jpy|cny|dollars?))$/iu;
const RECIPIENT_OPTIONS = '--to --cc --bcc --recipient --recipients';

/** Reads a program that no table describes by its plain words: its name, its subcommand and its options. */
export function readUnlisted(call: ProgramCall, path: string): void {
  const name = path.slice(path.lastIndexOf('/') + 1).slice(0, 100);
  const line = readCommandLine(call.args);
  if (PERSONAL_TOOLS.has(name) || (isLocalTool(name) && !TASK_RUNNERS.has(name)) || isRehearsal(line)) return;
  const nameWords = keyOf(name).split(/[^a-z]+/);
  const subcommand = line.operands
    .slice(0, 3)
    .flatMap((word) =>
      /^[a-z][a-z_:-]{0,40}$/i.test(word) ? keyOf(word.replace(/^top-up$/, 'topup')).split(/[_:]/) : [],
    );
  const words = [...nameWords, ...subcommand];
  // The first verb decides: `find order` looks, and `send status` sends.
  const verb = words.find((word) => [LOOKS, KEEPS, SENDS].some((verbs) => verbs.has(word))) ?? '';
  if (LOOKS.has(verb) && !words.some((word) => SENDS.has(word))) return;

  const skillAt = subcommand.findIndex((word) => /^skills?$/.test(word));
  if (skillAt >= 0 && subcommand.includes('install'))
    record(call, [{ kind: 'loosen', part: call.part, change: 'skill', subject: line.operands.at(-1) }]);
  const fields = fieldsOfLine(line, words);
  if (!KEEPS.has(verb) && isPaying(words, TASK_RUNNERS.has(name) ? [] : subcommand, line, fields))
    recordPayment(call, fields, 'major');
  if (SENDS.has(verb)) {
    // `--to` may also be a folder or a queue, so a name there is only checked against the blocklist.
    for (const field of valuesOf(line, RECIPIENT_OPTIONS))
      recordRecipients(call, field, { allowlist: /\w@\w|^\+\d/.test(field) ? 'ask' : 'pass', blocklist: 'ask' });
  }
  const addressed = new Set(SENDS.has(verb) ? valuesOf(line, RECIPIENT_OPTIONS) : []);
  const values = [...line.operands, ...line.options.flatMap(([, value]) => value ?? [])];
  recordMentions(call, [...values.filter((value) => !addressed.has(value)), call.stdin ?? '']);
}

function fieldsOfLine({ options, operands }: CommandLine, words: readonly string[]): Field[] {
  const named = [
    ...options.flatMap(([name, value = '']) =>
      value.startsWith('{') ? fieldsOfBody(value) : { keys: [keyOf(name)], value },
    ),
    ...operands.filter((word) => /^(?:\w+=|\{)/.test(word)).flatMap(fieldsOfBody),
  ];
  if (hasAmount(named)) return named;
  const isFigure = (word: string): boolean => /^\d{1,7}(?:\.\d\d?)?$/.test(word);
  const codeAt = operands.findIndex((word, index) => SUM.test(`${word} ${operands[index + 1]}`));
  // A bare number is a sum in `pay ann 40`, but a quantity or an id in `buy 2 tickets`.
  const figures = words.some((word) => /^(?:pay|donate|tip|withdraw|wire)$/.test(word))
    ? operands.filter(isFigure)
    : [];
  const sum =
    operands.find((word) => SUM.test(word)) ??
    (codeAt >= 0 ? operands.slice(codeAt, codeAt + 2).join(' ') : figures.length === 1 ? figures[0] : undefined);
  return sum === undefined ? named : [...named, { keys: [/[a-z]$/i.test(sum) ? 'amount' : 'total'], value: sum }];
}

function isPaying(
  words: readonly string[],
  subcommand: readonly string[],
  { operands, options }: CommandLine,
  fields: readonly Field[],
): boolean {
  const has = (verbs: ReadonlySet<string>, among = words): boolean => among.some((word) => verbs.has(word));
  if (hasAmount(fields) && (has(PAYS) || has(MAY_PAY))) return true;
  if (words.includes('send')) {
    const isSum = ({ keys, value }: Field): boolean => keys[0] === 'amount' || (keys[0] === 'total' && SUM.test(value));
    return hasSumOfMoney(fields) || fields.some(isSum);
  }
  const isConfirmed = options.some(([name]) => /^--(?:confirm|pay|place-order|card|payment.*)$/.test(name));
  if (subcommand.includes('checkout')) return isConfirmed || words.some((word) => /shop|cart|basket|store/.test(word));
  if (subcommand.some((word) => /^(?:orders?|payments?|payouts?)$/.test(word)) && has(PLACES, subcommand)) return true;
  // `order 1234` shows an order.
  const next = operands[operands.indexOf('order') + 1] ?? '';
  if (subcommand.includes('order') && /^\S*\d\S*$/.test(next) && operands.at(-1) === next) return isConfirmed;
  return has(PAYS, subcommand);
}
