import { shellQuote } from '../../text/shell-quote.ts';
import { wordsOfName } from './names.ts';

/** One string or number among a tool's arguments. */
export interface Leaf {
  /** The keys that lead to it, without list positions. */
  readonly keys: readonly string[];
  readonly value: string | number;
  /** The objects that hold it, the innermost last. */
  readonly containers: readonly object[];
}

const MAX_LEAVES = 20_000;
const MAX_DEPTH = 64;

/**
 * Flattens a tool's arguments, including JSON that is passed as a string. Returns undefined if they are too many or too
 * deep to judge.
 */
export function leavesOf(args: object): Leaf[] | undefined {
  const leaves: Leaf[] = [];
  const visit = (value: unknown, keys: readonly string[], containers: readonly object[], depth: number): boolean => {
    if (depth > MAX_DEPTH || leaves.length > MAX_LEAVES) return false;
    const mayBeJson =
      typeof value === 'string' &&
      /^\s*[[{]/.test(value) &&
      !/^(?:content|text|code|file_text)$/.test(keys.at(-1) ?? '');
    const parsed = mayBeJson ? parseOrKeep(value) : value;
    if (Array.isArray(parsed)) return parsed.every((item) => visit(item, keys, containers, depth + 1));
    if (typeof parsed === 'object' && parsed !== null) {
      return Object.entries(withWholeCommand(parsed)).every(([key, item]) =>
        visit(item, [...keys, key], [...containers, parsed], depth + 1),
      );
    }
    if (typeof parsed === 'number' || (typeof parsed === 'string' && parsed.trim() !== ''))
      leaves.push({ keys, value: parsed, containers });
    return true;
  };
  return visit(args, [], [], 0) ? leaves : undefined;
}

/** Joins a command that is given as a list of words, or as a program and its `args`, into one command line. */
function withWholeCommand(args: { command?: unknown; args?: unknown }): object {
  const { command, args: rest } = args;
  if (!Array.isArray(command) && (typeof command !== 'string' || !Array.isArray(rest))) return args;
  const quoted = (words: unknown): string[] =>
    Array.isArray(words) ? words.map((word) => shellQuote(String(word))) : [];
  return {
    ...args,
    args: undefined,
    command: [...(typeof command === 'string' ? [command] : quoted(command)), ...quoted(rest)].join(' '),
  };
}

export function parseOrKeep(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** `toRecipients` and `to-recipients` are both `to_recipients`. */
export function nameOfKey(key: string | undefined): string {
  return wordsOfName(key ?? '').join('_');
}
