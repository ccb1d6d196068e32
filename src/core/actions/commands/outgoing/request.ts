import { hostsOfUrl, isLoopback } from '../../hosts.ts';
import type { ProgramCall } from '../../shell/call.ts';
import { replaceUnknown } from '../../unknown.ts';
import { addresseesIn, recordAddressed } from './addressees.ts';
import { type Field, fieldsOfBody, keyOf, lastKey } from './fields.ts';
import { isAssistantWorkspace } from './openclaw.ts';
import { hasAmount, hasSumOfMoney, recordPayment } from './payments.ts';
import {
  hasSentSince,
  record,
  recordMail,
  recordMentions,
  recordRecipients,
  recordUnnamed,
  textOfFile,
} from './record.ts';

const UNKNOWN_PORT = /^((?:\w+:\/\/)?[^/:]*):[^/]*unknown[^/]*/;
/** A container's name, or a name that is reserved for tests. `unknown` stands for a host that is only known at run time. */
const DEVELOPMENT_HOST = /^(?!unknown$)[a-z][\w-]*$|\.test$|^host\.docker\.internal$|(?:^|\.)sandbox\.paypal\.com$/;

const MINOR_UNIT_HOST =
  /(?:^|\.)(?:stripe\.com|squareup\.com|adyen\.com|adyenpayments\.com|razorpay\.com|checkout\.com|paystack\.co|gocardless\.com|pay\.jp)$/;
const MESSAGING_HOST =
  /(?:^|\.)(?:slack\.com|discord(?:app)?\.com|telegram\.org|twilio\.com|sendgrid\.com|mailgun\.net|resend\.com|postmarkapp\.com|brevo\.com|line\.me|graph\.facebook\.com|(?:gmail|chat)\.googleapis\.com|x\.com|twitter\.com)$/;

// These are matched against the last word of a URL's path that is no id.
const PAYS =
  /^(?:pay|payments?|payment_intents|buy|purchases?|orders?|checkout|charges?|payouts?|refunds?|donat(?:e|ions?)|withdraw(?:als?)?|top_?ups?|send_money)$/;
const MAY_PAY = /^(?:transfers?|wires?|subscriptions?|subscribe|book(?:ings?)?|reservations?|tips?|bids?|send)$/;
const COMMITS = /^(?:create|new|place|submit|confirm|complete|capture|execute)$/;
const SENDS =
  /(?:^|_)(?:send|reply|forward|sms|text|messages?|notify|invites?|invitations?|share|permissions|collaborators)(?:_|$)/;
const MESSAGES = /^(?:e?mails?|tweets|push|services|webhooks|calls)$/;

const LOOKS =
  /(?:^|_)(?:search|query|list|get|lookup|history|quotes?|estimates?|preview|validate|calculate|convert|rates|drafts?)(?:_|$)/;
const LISTS_PEOPLE = /contact|block|suppress|filter|unsubscribe/;
const KEEPS_A_FIGURE =
  /(?:^|_)(?:prices?|pricing|products?|plans?|variants?|listings?|coupons?|invoices?|invoiceitems|budgets?|expenses?|transactions|carts?|basket|notes?|pages|records|rows|values|events?|metrics|logs?|doc|alerts?|sessions|payment_links)(?:_|$)/;

/**
 * Records whom an HTTP request writes to and what it pays. Each of `bodies` is JSON, a form, or `@file`, as curl takes
 * them.
 */
export function readRequest(call: ProgramCall, url: string, method: string, bodies: readonly string[]): void {
  const fields = bodies.flatMap((body) => fieldsOfBody(body.startsWith('@') ? textOfFile(call, body.slice(1)) : body));
  readRequestFields(call, url, method, fields);
}

export function readRequestFields(call: ProgramCall, url: string, method: string, body: readonly Field[]): void {
  const [address = '', query = ''] = url.split('?', 2);
  const fields = [...body, ...fieldsOfBody(query)];
  const [host = ''] = hostsOfUrl(replaceUnknown(address, 'unknown').replace(UNKNOWN_PORT, '$1'));
  const segments = address
    .replace(/^\w+:\/\//, '')
    .split('/')
    .slice(1);
  const words = segments
    .map((segment) =>
      keyOf(
        segment
          .slice(0, 100)
          .replace(/\.(?:json|php)$/, '')
          .replace(/[.:]/g, '_'),
      ),
    )
    .filter((word) => /^[a-z_]+$/.test(word));
  const last = words.at(-1) ?? '';
  const isSent =
    SENDS.test(last) ||
    (MESSAGING_HOST.test(host) &&
      (MESSAGES.test(last) || /^(?:services|webhooks)$/.test(words.find((word) => word !== 'api') ?? '')));
  // Some chat services send on a GET.
  if (/^(?:GET|HEAD)$/i.test(method) && !(isSent && /send/.test(last))) return;
  if (LOOKS.test(last)) return;
  const isDevServer = (isLoopback(host) || DEVELOPMENT_HOST.test(host)) && !isAssistantWorkspace(call.context);
  if (isDevServer) {
    // A blocked person is still refused, because a bridge to a real service may listen on this machine.
    recordAddressed(call, addresseesIn(fields, isSent), isSent, { allowlist: 'pass' });
    return;
  }
  if (last === 'batch_delete') {
    const count = fields.filter((field) => lastKey(field) === 'ids').length || undefined;
    record(call, [{ kind: 'erase', part: call.part, count, isMailForGood: words.includes('gmail') }]);
  }
  const isPayment = isPaying(words, method, fields) && !call.args.some((arg) => /\b[sr]k_test_/.test(arg));
  if (isPayment) recordPayment(call, fields, MINOR_UNIT_HOST.test(host) ? 'minor' : 'major');
  const addressees = addresseesIn(fields, isSent && !isPayment);
  const isMessage = isSent && (MESSAGING_HOST.test(host) || fields.some((field) => lastKey(field) === 'raw'));
  if (addressees.length === 0 && !isMessage) {
    // An address under a key of unknown meaning may be a recipient. One inside a sentence is only being written about.
    const values = body.flatMap(({ value }) => (/^(?:\S+|[\d ()+-]+)$/.test(value) ? value : []));
    if (!words.some((word) => LISTS_PEOPLE.test(word))) recordMentions(call, values);
    return;
  }
  const start = call.shell.effects.length;
  recordAddressed(call, isPayment ? addressees : fields, isSent);
  if (!hasSentSince(call, start)) recordUnnamed(call);
  if (isPayment) return;
  const isMail = /mail|sendgrid|resend|postmark/i.test(address) || addressees.some(({ value }) => /\w@\w/.test(value));
  call.countsAs(words.includes('events') ? 'calendar_modify' : isMail ? 'send_email' : 'send_message');
}

function isPaying(words: readonly string[], method: string, fields: readonly Field[]): boolean {
  if (!/^(?:POST|PUT)$/i.test(method)) return false;
  // `/orders/7/confirm` and `/placeOrder` are both about an order.
  const last = words.at(-1) ?? '';
  const subject = COMMITS.test(last)
    ? (words.at(-2) ?? '')
    : last.replace(/^(?:create|place|submit|make|confirm)_/, '');
  if (PAYS.test(subject)) return hasAmount(fields) || /^POST$/i.test(method);
  if (MAY_PAY.test(subject)) return hasAmount(fields);
  // A transaction with a payee moves money. Without one it is a line in a ledger.
  const isSentOn = last === 'transactions' && addresseesIn(fields, false).length > 0;
  return hasSumOfMoney(fields) && (isSentOn || !words.some((word) => KEEPS_A_FIGURE.test(word)));
}

/** Records a mail that curl hands to an SMTP server. */
export function readSmtp(call: ProgramCall, recipients: readonly string[], files: readonly string[]): void {
  for (const recipient of recipients) recordRecipients(call, recipient);
  for (const file of files) recordMail(call, textOfFile(call, file));
  call.countsAs('send_email');
}
