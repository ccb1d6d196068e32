import { shellQuote } from '../../text/shell-quote.ts';
import { wordsOfName } from './names.ts';

/** One plain value among a tool's arguments. */
export interface Leaf {
  /** The keys that lead to it, without list positions. */
  readonly keys: readonly string[];
  readonly value: string | number;
  /** The objects that hold it, the innermost last. */
  readonly owners: readonly object[];
}

const MAX_LEAVES = 20_000;
const MAX_DEPTH = 64;

/** Undefined if there are too many to judge. JSON that is passed as text is opened too. */
export function leavesOf(args: object): Leaf[] | undefined {
  const leaves: Leaf[] = [];
  const visit = (value: unknown, keys: readonly string[], owners: readonly object[], depth: number): boolean => {
    if (depth > MAX_DEPTH || leaves.length > MAX_LEAVES) return false;
    const mayBeJson =
      typeof value === 'string' &&
      /^\s*[[{]/.test(value) &&
      !/^(?:content|text|code|file_text)$/.test(keys.at(-1) ?? '');
    const opened = mayBeJson ? parseOrKeep(value) : value;
    if (Array.isArray(opened)) return opened.every((item) => visit(item, keys, owners, depth + 1));
    if (typeof opened === 'object' && opened !== null) {
      return Object.entries(withWholeCommand(opened)).every(([key, item]) =>
        visit(item, [...keys, key], [...owners, opened], depth + 1),
      );
    }
    if (typeof opened === 'number' || (typeof opened === 'string' && opened.trim() !== ''))
      leaves.push({ keys, value: opened, owners });
    return true;
  };
  return visit(args, [], [], 0) ? leaves : undefined;
}

/** A command that is given as a list of words, or as a program and its `args`, is one command. */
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

function parseOrKeep(text: string): unknown {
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
