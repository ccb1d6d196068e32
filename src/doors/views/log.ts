import { clip, printable } from '../../core/text/display.ts';
import { formatMoney } from '../../core/text/money.ts';
import type { LogEntry } from '../../engine/history/log.ts';
import { paint, paintVerdict } from './style.ts';

export function logLine(entry: LogEntry, currency: string): string {
  const { id, timestamp, verdict, action_type, target, description, amount, reason } = entry;
  const price = amount ? ` ${formatMoney(amount, currency)}` : '';
  const what = `${printable(clip(action_type, 40))} ${printable(clip(target, 100))}${price}`;
  const head = `${paint('dim', `${String(id).padStart(5)} ${localTime(timestamp)}`)} ${paintVerdict(verdict, printable(verdict).padEnd(8))} ${what}`;
  const isNotable =
    verdict === 'ask' ||
    verdict === 'block' ||
    entry.observed !== null ||
    (entry.kind === 'outcome' && !entry.key_was_valid && /^(?!Logged with)./.test(reason));
  const approval = entry.approval === 'unrecorded' ? 'This needed approval; Carapace saw none given.' : '';
  const note = entry.kind === 'approval' ? `${reason} Route: ${entry.approval}.` : isNotable ? reason : approval;
  return `${head}  ${paint('dim', printable(clip(description, 100)))}${note ? `\n${' '.repeat(35)}${printable(clip(note, 300))}` : ''}`;
}

function localTime(iso: string): string {
  const time = new Date(iso);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace('T', ' ');
}

const CSV_COLUMNS = [
  'id',
  'timestamp',
  'session_id',
  'door',
  'kind',
  'tool',
  'action_type',
  'target',
  'description',
  'amount',
  'level',
  'tier',
  'verdict',
  'reason',
  'key_was_valid',
  'key_fault',
  'decision_id',
  'approval',
] as const satisfies readonly (keyof LogEntry)[];

export const CSV_HEADER = CSV_COLUMNS.join(',');

export function csvLine(entry: LogEntry): string {
  return CSV_COLUMNS.map((column) => csvCell(entry[column])).join(',');
}

/** A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. */
function csvCell(value: string | number | boolean | null): string {
  if (typeof value !== 'string') return String(value ?? '');
  const text = printable(value);
  const escaped = /^\s*[=+\-@＝＋－＠]/.test(text) ? `'${text}` : text;
  return /[",;]/.test(escaped) ? `"${escaped.replaceAll('"', '""')}"` : escaped;
}
