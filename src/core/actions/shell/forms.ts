import { isKnown } from '../unknown.ts';
import { fitsName } from '../wildcards.ts';
import { isSpellingOf } from './options.ts';

/**
 * A form is a command line with choices, such as `git|hub push -f|--force !--dry-run`.
 *
 *   first word   the program
 *   `word`       the next operand, in any case. `*` in it is a wildcard. Options between operands are skipped
 *   `...`        any number of operands
 *   `?`          an operand that is known only at run time
 *   `-f`         an option, anywhere, also in a cluster. `--name=value` asks for that value
 *   `!word`      this option or operand must be absent
 */
export interface Form {
  readonly operands: readonly (readonly string[])[];
  readonly options: readonly (readonly string[])[];
  readonly absent: readonly string[];
}

export function readForm(words: readonly string[]): Form {
  const choices = (word: string): string[] => word.split('|');
  return {
    operands: words.filter((word) => !word.startsWith('-') && !word.startsWith('!')).map(choices),
    options: words.filter((word) => word.startsWith('-')).map(choices),
    absent: words.filter((word) => word.startsWith('!')).flatMap((word) => choices(word.slice(1))),
  };
}

export function fitsForm({ operands, options, absent }: Form, args: readonly string[]): boolean {
  // Most of a program's forms are for another subcommand, so the first argument rules them out quickly.
  const first = args[0];
  if (first && !first.startsWith('-') && operands[0]?.every((word) => word !== '...' && !matchesWord(word, first)))
    return false;
  const isPresent = (word: string): boolean =>
    word.startsWith('-') ? hasOption(args, word) : args.some((arg) => matchesWord(word, arg));
  return hasOperands(operands, args) && options.every((choices) => choices.some(isPresent)) && !absent.some(isPresent);
}

/** Whether the arguments ask only for help or for a dry run. */
export function isHelpOrDryRun(args: readonly string[]): boolean {
  const options = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  const helpOption = /^--?(?:help|dry-?run(?:=(?:client|server|true))?|what-if|preview-only|generate-cli-skeleton)$/;
  return options.some((arg) => helpOption.test(arg)) && !options.includes('--no-dry-run');
}

function matchesWord(word: string, arg: string): boolean {
  if (word === '?') return !isKnown(arg);
  return word.includes('*')
    ? fitsName(word.toLowerCase(), arg.slice(0, 200).toLowerCase(), { dotsMatch: true })
    : word.toLowerCase() === arg.toLowerCase();
}

/** An operand straight after an option may be that option's value, so both possibilities are tried. */
function hasOperands(wanted: Form['operands'], args: readonly string[]): boolean {
  const pastGaps = (at: number): number[] => (wanted[at]?.[0] === '...' ? [at, at + 1] : [at]);
  let reached = pastGaps(0);
  for (const [index, arg] of args.entries()) {
    if (reached.length === 0 || reached.includes(wanted.length)) break;
    if (arg.startsWith('-') && arg !== '-') continue;
    const mayBeValue = /^-[^=]+$/.test(args[index - 1] ?? '');
    const next = reached.flatMap((at) => [
      ...(mayBeValue || wanted[at]?.[0] === '...' ? pastGaps(at) : []),
      ...(wanted[at]?.some((word) => matchesWord(word, arg)) ? pastGaps(at + 1) : []),
    ]);
    reached = [...new Set(next)];
  }
  return reached.includes(wanted.length);
}

function hasOption(args: readonly string[], wanted: string): boolean {
  const [name = '', value] = wanted.split('=');
  return args.some((arg, index) => {
    if (!arg.startsWith('-')) return false;
    const [written = '', attached] = arg.split('=', 2);
    if (value !== undefined) {
      const given =
        written === name
          ? (attached ?? args[index + 1])
          : name.length === 2 && arg.startsWith(name)
            ? arg.slice(2)
            : undefined;
      return given !== undefined && matchesWord(value, given);
    }
    if (name.length === 2) return /^-[a-zA-Z0-9]{1,8}$/.test(written) && written.includes(name.charAt(1));
    return isSpellingOf(written, name) && attached !== 'false';
  });
}
