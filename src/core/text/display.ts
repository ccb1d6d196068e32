import { lazy } from './memo.ts';

// Control characters can redraw a terminal. Bidirectional and invisible characters can make text read as something
// else.
const UNPRINTABLE = lazy(() => /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu);
const NAMED_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Makes untrusted text safe to print as one line, by showing control and invisible characters as escapes. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE(), (char) => NAMED_ESCAPES[char] ?? `\\u{${char.codePointAt(0)?.toString(16)}}`);
}

/**
 * Makes untrusted text safe to print as several lines. It keeps tabs, and the joiners that emoji and some scripts need.
 */
export function printableLines(text: string): string[] {
  return text.split(/\r?\n/).map((line) => line.replace(/[^\t\u200c\u200d]+/g, printable));
}

/** Serialises JSON with extra escapes, so that it parses to the same value and is safe to print on a terminal. */
export function printableJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(
    /[\u007f-\u009f\u202a-\u202e\u2066-\u2069\u2028\u2029]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).toWellFormed()}…`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
