import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { decodeText } from '../core/text/encoding.ts';
import { wordsOf } from '../core/text/fold.ts';
import type { Reading } from './fields.ts';
import { MAX_CONFIG_BYTES } from './file.ts';
import { formatKey, isError, type KeyPath, type Problem } from './problem.ts';
import { CONFIG, type Config, KEYS } from './spec.ts';

const MAX_PROBLEMS = 50;

export interface ParsedConfig {
  /** Undefined when the file is not JSON at all. A value that cannot be read is taken from the base. */
  readonly config: Config | undefined;
  /** The file as it may have been meant, where a key is misspelt or repeated. */
  readonly guessed: Config | undefined;
  readonly problems: readonly Problem[];
}

const SYNTAX: Record<string, string> = {
  CloseBraceExpected: 'a closing } is missing; the file may be cut short',
  CloseBracketExpected: 'a closing ] is missing; the file may be cut short',
  CommaExpected: 'a comma is missing before this point',
  ColonExpected: 'a colon is missing',
  ValueExpected: 'a value is missing',
  PropertyNameExpected: 'a key in double quotes is expected',
  UnexpectedEndOfString: 'text is missing its closing quote',
  UnexpectedEndOfComment: 'a comment is not closed',
  InvalidSymbol: 'this is not JSON; keys and text need straight double quotes',
  InvalidEscapeCharacter: 'a backslash in text must be written twice',
  EndOfFileExpected: 'there is more after the closing }',
};

export function unreadable(message: string, line?: number): ParsedConfig {
  return { config: undefined, guessed: undefined, problems: [{ severity: 'error', key: '', line, message }] };
}

export function parseConfig(bytes: Uint8Array, base: Config = CONFIG.fallback): ParsedConfig {
  if (bytes.length > MAX_CONFIG_BYTES) return unreadable('the file is larger than the limit of 5 MiB');
  const text = withPlainSpaces(decodeText(bytes).text);
  if (text.trim() === '') return unreadable('the file is empty; write {} to use the defaults', 1);
  const root = parseJson(text);
  if (!('type' in root)) return root;

  const problems: Problem[] = [];
  let isAmbiguous = false;
  const reading: Reading = {
    guess: false,
    report(severity, node, path, message) {
      // Errors outrank the cap, since they decide whether the file is used.
      if (problems.length >= MAX_PROBLEMS && (severity === 'warning' || problems.some(isError))) return;
      problems.push({ severity, key: formatKey(path), line: lineAt(text, node.offset), message });
    },
    ambiguous() {
      isAmbiguous = true;
    },
    misplaced(key, path) {
      const proper = properKeyFor(path);
      // A rule in the wrong place would otherwise just stop applying.
      if (proper)
        reading.report(
          proper.startsWith('security') ? 'error' : 'warning',
          key,
          path,
          `this key does not belong here; write it as nested objects at ${proper}`,
        );
      return proper !== undefined;
    },
  };
  const config = CONFIG.read(root, [], base, reading);
  const guessed = isAmbiguous
    ? CONFIG.read(root, [], config, {
        guess: true,
        report() {},
        ambiguous() {},
        misplaced: (_key, path) => properKeyFor(path) !== undefined,
      })
    : undefined;
  return { config, guessed, problems: [...problems, ...idleLists(config)] };
}

/** `contacts` at the top, `security.blockedContacts` and `"security.mode"` as one key all name a known key by its words. */
function properKeyFor(path: KeyPath): string | undefined {
  if (path.some((step) => typeof step === 'number')) return undefined;
  const wordsIn = (key: string): string[] =>
    wordsOf(key.slice(0, 200).replace(/([a-z])([A-Z])/g, '$1 $2')).filter((word) => word !== 'max');
  const written = wordsIn(String(path.at(-1)));
  const fits = (key: string): boolean => {
    const [all, own] = [wordsIn(key), wordsIn(key.slice(key.lastIndexOf('.') + 1))];
    return own.every((word) => written.includes(word)) && written.every((word) => all.includes(word));
  };
  return KEYS.find(fits);
}

function idleLists({ security }: Config): Problem[] {
  return (['contacts', 'domains', 'commands', 'tools'] as const)
    .filter((name) => security[name].mode === 'blocklist' && security[name].allowed.length > 0)
    .map((name) => ({
      severity: 'warning',
      key: `security.${name}.allowed`,
      line: undefined,
      message: `it has no effect until security.${name}.mode is "allowlist"`,
    }));
}

function parseJson(text: string): Node | ParsedConfig {
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = parseTree(text, errors, { allowTrailingComma: true });
  } catch {
    return unreadable('the file is nested too deeply');
  }
  const [error] = errors;
  if (error || !root) {
    // Where the text ends early, the first complaint is of what should have come next.
    const cutShort = errors.find(
      (one) => one.offset === error?.offset && /^Close/.test(printParseErrorCode(one.error)),
    );
    const code = error ? printParseErrorCode((cutShort ?? error).error) : 'ValueExpected';
    return unreadable(SYNTAX[code] ?? `this is not JSON (${code})`, lineAt(text, error?.offset ?? 0));
  }
  // A name in a legacy code page would match nobody, and so block nobody.
  const garbled = findGarbled(root);
  return garbled ? unreadable('this text is not UTF-8; save the file as UTF-8', lineAt(text, garbled.offset)) : root;
}

function findGarbled(node: Node): Node | undefined {
  if (node.type === 'string') return node.value.includes('\uFFFD') ? node : undefined;
  for (const child of node.children ?? []) {
    const found = findGarbled(child);
    if (found) return found;
  }
  return undefined;
}

/** Text pasted from a web page, or typed with an input method, has look-alike spaces between its tokens. */
export function withPlainSpaces(text: string): string {
  return text.replace(/"(?:[^"\\\n]|\\.){0,9999}"|[\u00a0\u3000\u200b\ufeff]/g, (match) =>
    match.length === 1 ? ' ' : match,
  );
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n?|\n/).length;
}
