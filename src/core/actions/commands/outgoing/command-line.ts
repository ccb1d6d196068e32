import { list } from '../../../text/fold.ts';

export interface CommandLine {
  readonly options: readonly (readonly [name: string, value: string | undefined])[];
  readonly operands: readonly string[];
}

interface Syntax {
  readonly valueOptions?: string | undefined;
  readonly listOptions?: string | undefined;
  readonly isGetopt?: boolean | undefined;
}

const SWITCH =
  /^(?:-[vyjq]|--(?:no-.*|json|plain|force|yes|verbose|quiet|debug|live|confirm|global|all|permanent|latest|notify|merge|strict-json|dry-?run|help|dev))$/;

/** Splits arguments where not every option is known. An unknown option is taken to have a value if a word follows it. */
export function readCommandLine(args: readonly string[], syntax: Syntax = {}): CommandLine {
  const lists = new Set(list(syntax.listOptions ?? ''));
  const valued = new Set([...list(syntax.valueOptions ?? ''), ...lists]);
  const options: [string, string | undefined][] = [];
  const operands: string[] = [];
  const isWord = (arg: string | undefined): boolean => arg !== undefined && !/^-\D/.test(arg);
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? '';
    if (arg === '--') return { options, operands: operands.concat(args.slice(index + 1)) };
    if (isWord(arg)) {
      operands.push(arg);
      continue;
    }
    const [name, attached] = splitOption(arg, valued);
    const takesNext = valued.has(name) || (!syntax.isGetopt && !SWITCH.test(name) && isWord(args[index + 1]));
    options.push([name, attached ?? (takesNext ? args[++index] : undefined)]);
    while (lists.has(name) && isWord(args[index + 1])) options.push([name, args[++index]]);
  }
  return { options, operands };
}

/** In a cluster such as `-vsHello`, the first letter that takes a value has the rest as that value. */
function splitOption(arg: string, valued: ReadonlySet<string>): [name: string, value: string | undefined] {
  const at = arg.startsWith('--') ? -1 : [...arg.slice(0, 8)].findIndex((letter) => valued.has(`-${letter}`));
  if (at > 0) return [`-${arg.charAt(at)}`, arg.slice(at + 1).replace(/^=/, '') || undefined];
  const equals = arg.indexOf('=');
  return equals > 0 ? [arg.slice(0, equals), arg.slice(equals + 1)] : [arg, undefined];
}

export function valuesOf({ options }: CommandLine, names: string): string[] {
  const wanted = list(names);
  return options.flatMap(([name, value]) => (wanted.includes(name) ? (value ?? []) : []));
}

/** A `--help` that is the value of another option, such as a subject, does not count. */
export function isRehearsal({ options }: CommandLine): boolean {
  return options.some(([name, value = 'true']) => /^--(?:help|dry-?run)$/.test(name) && value === 'true');
}
