import { InvalidArgumentError } from 'commander';
import { quoteIfNeeded } from '../../core/text/shell-quote.ts';

const UNIT_MS: Record<string, number> = { m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

export function wholeNumber(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError('Expected a whole number.');
  return Number(text);
}

const SPAN = /(\d+(?:\.\d+)?) ?(m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?) ?/gi;

/** A length of time in milliseconds, from `45m`, `8h`, `1h30m` or `2 days`. A number alone could be minutes or hours. */
export function timeSpan(text: string): number {
  const parts = text.trim().replace(SPAN, '') === '' ? [...text.matchAll(SPAN)] : [];
  const total = parts.reduce(
    (sum, [, count, unit = '']) => sum + Number(count) * (UNIT_MS[unit.charAt(0).toLowerCase()] ?? 0),
    0,
  );
  if (!(total > 0)) throw new InvalidArgumentError('Expected a time with its unit, such as 45m, 8h, 1h30m or 2d.');
  return Math.round(total);
}

export function parsePort(text: string): number {
  if (wholeNumber(text) > 65_535) throw new InvalidArgumentError('Expected a port, up to 65535.');
  return Number(text);
}

/** An age such as `2h` or `30d`, or a date. A date with no zone is local. */
export function pointInTime(text: string): number {
  const [, count, unit = ''] = /^(\d{1,6})([mhdw])$/.exec(text) ?? [];
  if (count) return Date.now() - Number(count) * (UNIT_MS[unit] ?? 0);
  const time = /^\d{4}-\d\d-\d\d/.test(text) ? Date.parse(text.length === 10 ? `${text}T00:00` : text) : Number.NaN;
  if (Number.isNaN(time)) throw new InvalidArgumentError('Expected an age (30m, 2h, 7d, 4w) or a date (YYYY-MM-DD).');
  return time;
}

/** Collects the values of an option that can be repeated. */
export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function parseSeconds(text: string): number {
  const value = Number(text);
  if (!(value > 0 && value <= 1_000_000))
    throw new InvalidArgumentError('Expected seconds, above 0 and up to 1000000.');
  return value;
}

/**
 * One argument is a whole shell command. Several have already been unquoted by the user's shell, so they are quoted
 * again.
 */
export function asShellCommand(words: readonly string[]): string {
  return words.length === 1 ? (words[0] ?? '') : words.map(quoteIfNeeded).join(' ');
}
