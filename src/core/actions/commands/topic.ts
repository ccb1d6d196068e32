import type { ActionType } from '../action-types.ts';
import type { ProgramCall } from '../shell/call.ts';

/** A built-in rule about commands. Its finding reads: "`part` `does`." */
export interface Hazard {
  /** Default: `ask`. */
  readonly verdict?: 'block';
  readonly does: string;
  readonly safer: string;
  /** Set for rules that mean Carapace could not read the command. No `pass` rule or setting lifts them. */
  readonly firm?: true;
  /** The command lines that raise the rule, in the notation of `shell/forms.ts`. A handler may raise it too. */
  readonly forms?: readonly string[];
}

/** Records a call's effects, and returns what it would print if that is known. */
// biome-ignore lint/suspicious/noConfusingVoidType: most handlers have nothing to return
export type Handler = (call: ProgramCall) => string | undefined | void;

/** What is known about one family of programs. Keys that name programs may list several: `'cat head tail'`. */
export interface CommandTable {
  readonly hazards?: Readonly<Record<string, Hazard>>;
  /** More forms for hazards that another table defines, by rule id. */
  readonly hazardForms?: Readonly<Record<string, readonly string[]>>;
  readonly handlers?: Readonly<Record<string, Handler>>;
  /** Strips a program's global options before its forms are matched. */
  readonly prepare?: Readonly<Record<string, (call: ProgramCall) => ProgramCall>>;
  /** Forms that change nothing, apart from the effects that their handlers record. */
  readonly readers?: readonly string[];
  /** The names of shell builtins, which need not be on an allowlist. */
  readonly builtins?: string;
  /** Forms that print shell code meant for `eval`. */
  readonly setUps?: readonly string[];
  /** Forms that are also an action of another type. */
  readonly types?: Readonly<Partial<Record<ActionType, readonly string[]>>>;
}

/** `/usr/bin/Python3.12` is `python`, and `prisma@latest` is `prisma`. */
export function programName(written: string): string {
  const name = written.slice(written.lastIndexOf('/') + 1).toLowerCase();
  if (/^[a-z]+$/.test(name)) return name;
  return name
    .replace(/(?<=.)@[\w.^~-]+$|\.exe$/, '')
    .replace(/^(python|pip|pypy|ruby|perl|php)[\d.]+$/, '$1')
    .replace(/^(mkfs|newfs)[._].*/, '$1')
    .replace(/^git-(filter-repo|filter-branch)$/, 'git-filter');
}
