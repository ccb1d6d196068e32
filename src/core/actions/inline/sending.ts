import { fieldsOfBody, fieldsOfValue, readLiteral } from '../commands/outgoing/fields.ts';
import { recordMentions } from '../commands/outgoing/record.ts';
import { readRequestFields } from '../commands/outgoing/request.ts';
import type { ProgramCall } from '../shell/call.ts';
import type { Snippet } from './snippet.ts';

const MAY_SEND = /smtp|mailer|sendmail|yagmail|sendgrid|twilio|\b(?:send\w*|mail|post|fetch|urlopen|request) ?\(/i;
const REQUESTS = /^(?:fetch|(?:requests|httpx|axios)\.(?:post|put))$/;
const WRAPPING_KEY = /^(?:json|data|body|_)$/;

/** Records the addresses in code that may send, and the requests whose URL and body the code spells out. */
export function readSending(call: ProgramCall, snippet: Snippet): void {
  if (!MAY_SEND.test(snippet.code) && !snippet.strings.includes('nodemailer')) return;
  recordMentions(call, [...snippet.strings, ...call.args.filter((arg) => !/\s|\(/.test(arg))]);
  for (const { name, args } of snippet.calls((called) => REQUESTS.test(called))) {
    const [first = '', ...rest] = args;
    const url = snippet.valueOf(first);
    if (!/^https?:\/\//.test(url)) continue;
    const literal = readLiteral(`(${rest.join(',')})`, (word) =>
      /^[\d.]+$/.test(word) ? word : snippet.valueOf(word),
    );
    const fields = fieldsOfValue(literal).filter(({ keys }) => keys[0] !== 'headers');
    const method = name === 'fetch' ? fields.find(({ keys }) => keys[0] === 'method')?.value : name.split('.')[1];
    const body = fields.flatMap((field) => {
      const keys = field.keys.filter((key) => !WRAPPING_KEY.test(key));
      return keys.length === 0 ? fieldsOfBody(field.value) : { ...field, keys };
    });
    readRequestFields(call, url, method ?? 'GET', body);
  }
}
