import { list } from '../../../text/fold.ts';
import type { ProgramCall } from '../../shell/call.ts';
import { type Form, fitsForm, readForm } from '../../shell/forms.ts';
import { isKnown } from '../../unknown.ts';
import { recordAddressed } from './addressees.ts';
import { type CommandLine, isRehearsal, readCommandLine, valuesOf } from './command-line.ts';
import { type Field, fieldsOfBody, keyOf, lastKey, readLiteral } from './fields.ts';
import { GOOGLE } from './google.ts';
import { readMcporter } from './mcporter.ts';
import { MESSENGERS } from './messengers.ts';
import { OPENCLAW } from './openclaw.ts';
import { recordPayment } from './payments.ts';
import {
  hasSentSince,
  record,
  recordMail,
  recordMentions,
  recordMessage,
  recordRecipients,
  recordUnnamed,
  textOfFile,
  textOfInput,
} from './record.ts';
import { recordSettings } from './settings.ts';
import { SHOPS } from './shops.ts';
import { readUnlisted } from './unlisted.ts';
import type { Places, Service, Services, Use } from './use.ts';

export const SERVICES: Services = { ...GOOGLE, ...MESSENGERS, ...SHOPS, ...OPENCLAW };

/** Options whose address is the user's own, or is being left out. */
const NOT_A_RECIPIENT = /^(?:-[afr]|--(?:account|from|sender|reply-to|return-address|remove.*|auth.*|.*-id))$/;

/** A call, with the use that it fits. */
interface Reading {
  readonly call: ProgramCall;
  readonly use: Use;
  readonly line: CommandLine;
  at(places: Places | undefined): string[];
}

/** Records the effects of a program in the tables. Returns whether this use of it only reads. */
export function readService(call: ProgramCall): boolean {
  if (call.program === 'mcporter') return readMcporter(call);
  const service = Object.entries(SERVICES).find(([names]) => list(names).includes(call.program))?.[1];
  const reading = service && findUse(call, service);
  if (!reading) {
    if (!service?.isPartial) readUnlisted(call, call.program);
    return false;
  }
  const { use, line, at } = reading;
  if (use.type === 'read') return true;
  if (isRehearsal(line)) return false;
  if (use.type) call.countsAs(use.type);
  const fields = at(use.data).flatMap((body) =>
    fieldsOfBody(body.startsWith('@') ? textOfFile(call, body.slice(1)) : body),
  );
  if (use.pays) {
    const options = line.options.flatMap(([name, value]) => (value ? { keys: [keyOf(name)], value } : []));
    recordPayment(call, [...options, ...fields], use.pays);
  } else if (use.erases) recordErasure(reading, fields);
  else recordSending(reading, fields);
  if (use.loosens) {
    // A skill is named last, after the collection that it comes from.
    const names = at(use.subject).slice(use.loosens === 'skill' ? -1 : 0);
    const subject = names.filter(isKnown).join(' ') || undefined;
    record(call, [{ kind: 'loosen', part: call.part, change: use.loosens, subject }]);
  }
  if (use.settings) recordSettings(call, at(use.settings));
  for (const file of at(use.settingsFile)) recordSettings(call, [textOfFile(call, file)]);
  if (use.schedules) call.schedules(at(use.schedules).join('\n'));
  for (const url of at(use.url)) call.contact(url);
  const job = call.inFolder(valuesOf(line, '--command-cwd').at(-1));
  for (const code of at(use.runs)) {
    if (/^\s*\[\s*"/.test(code)) job.run([readLiteral(code)].flat().map(String), { stdin: undefined });
    else job.runScript(code, { stdin: undefined });
  }
  return false;
}

function findUse(call: ProgramCall, service: Service): Reading | undefined {
  for (const [forms, use] of Object.entries(service.uses)) {
    for (const text of forms.split(', ')) {
      const form = readForm(text.split(' ').filter((word) => text !== word || word !== '...'));
      const reading = fitsForm(form, call.args) ? readAs(call, service, form, use) : undefined;
      if (reading) return reading;
    }
  }
  return undefined;
}

function readAs(call: ProgramCall, service: Service, form: Form, use: Use): Reading | undefined {
  const named = Object.values(use).flatMap((places) => String(places).match(/(?<!\S)-\S+/g) ?? []);
  const syntax = { ...service, valueOptions: `${service.valueOptions ?? ''} ${named.join(' ')}` };
  const whole = readCommandLine(call.args, syntax);
  // A form also fits the value of an option, so `--subject list` could otherwise pass for a harmless subcommand.
  const isHarmless = use.type === 'read' || Object.keys(use).length === 0;
  const words = [
    ...whole.operands,
    ...whole.options.map(([name, value]) => (value === undefined ? name : `${name}=${value}`)),
  ];
  if (isHarmless && !fitsForm({ ...form, absent: [] }, words)) return undefined;
  let start = 0;
  for (const choices of form.operands.filter(([word]) => word !== '...')) {
    const word: Form = { operands: [choices], options: [], absent: [] };
    start = 1 + call.args.findIndex((arg, index) => index >= start && fitsForm(word, [arg]));
  }
  const before = readCommandLine(call.args.slice(0, start), syntax).options.filter(
    ([name]) => !list(service.valueOptions ?? '').includes(name),
  );
  const after = readCommandLine(call.args.slice(start), syntax);
  const line = { operands: after.operands, options: [...before, ...after.options] };
  const at = (places: Places = ''): string[] =>
    list(places).flatMap((place) => {
      if (place === '<') return call.stdin === undefined ? [] : textOfInput(call);
      if (place.startsWith('-')) return valuesOf(line, place);
      const position = Number.parseInt(place, 10);
      return position > 0 ? line.operands.slice(position - 1, place.endsWith('+') ? undefined : position) : [];
    });
  return { call, use, line, at };
}

function recordSending({ call, use, line, at }: Reading, fields: readonly Field[]): void {
  const start = call.shell.effects.length;
  const isMessage = use.type === 'send_email' || use.type === 'send_message';
  for (const field of at(use.to)) recordRecipients(call, field);
  for (const field of at(use.notifies)) recordRecipients(call, field, { allowlist: 'pass' });
  const mails = [
    ...at(use.mail).filter((mail) => mail.includes(':') || /^\s*\S{100}/.test(mail) || !isKnown(mail)),
    ...at(use.mailFile).map((file) => textOfFile(call, file)),
  ];
  for (const mail of mails) recordMail(call, mail);
  if (fields.length > 0) recordAddressed(call, fields, use.type !== 'calendar_modify');
  const isUnnamed = isMessage && !use.repliesByDefault && !hasSentSince(call, start);
  if (isUnnamed || use.reachesOthers) recordUnnamed(call);

  const texts = [...at(use.text), ...at(use.textFile).map((file) => textOfFile(call, file))];
  // An event with no guests is the user's own note.
  if (use.type !== 'calendar_modify' || hasSentSince(call, start)) recordMessage(call, texts);
  const files = [...at(use.attach), ...at(use.textFile), ...at(use.mailFile)].filter(
    (file) => !/^[\w-]+: |^https?:/.test(file),
  );
  const contents = files.map((file) => call.read(file.replace(/^@/, '')));
  if (isMessage || files.length > 0) call.sendsOut(...call.args, call.stdin, ...contents);
  if (!isMessage) return;
  recordMentions(
    call,
    at(use.tags)
      .join(' ')
      .match(/(?<!\w)@\w+/g) ?? [],
  );
  // An option that the table does not know may be one more way to name a recipient.
  const known = new Set(Object.values(use).flatMap((places) => at(String(places))));
  const others = [
    ...line.operands,
    ...line.options.flatMap(([name, value]) => (NOT_A_RECIPIENT.test(name) ? [] : (value ?? []))),
  ];
  recordMentions(
    call,
    others.filter((value) => !known.has(value)),
  );
}

function recordErasure({ call, use, line, at }: Reading, fields: readonly Field[]): void {
  const listed = fields.filter((field) => /^(?:ids|resource_names)$/.test(lastKey(field))).map(({ value }) => value);
  const items = use.items ? at(use.items).flatMap((item) => item.split(',')) : listed;
  // The shell's analysis keeps only the two ends and the middle of a range such as `{1..60}`.
  const ranges = [...call.part.text.matchAll(/\{(\d{1,9})\.\.(\d{1,9})\}/g)];
  const skipped = ranges.reduce((sum, [, from, to]) => sum + Math.max(0, Math.abs(Number(to) - Number(from)) - 2), 0);
  const isSearch = valuesOf(line, '--query').length > 0;
  const isOpen = use.items === 'all' || !items.every(isKnown) || fields.some(({ keys }) => keys.length === 0);
  const count = isSearch
    ? Number(valuesOf(line, '--max').at(-1)) || undefined
    : isOpen
      ? undefined
      : items.length + skipped || 1;
  record(call, [{ kind: 'erase', part: call.part, count, isMailForGood: use.erases === 'mail-for-good' }]);
}
