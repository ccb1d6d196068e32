import { list } from '../../text/fold.ts';
import type { ProgramCall } from '../shell/call.ts';
import { isHelpOrDryRun } from '../shell/forms.ts';
import { readOptions } from '../shell/options.ts';

/** Programs that lay out a project: the subcommands that do so, and how many operands come before the folder. */
const SCAFFOLDERS: Record<string, readonly [subcommands: string, leadingOperands: number]> = {
  'npm pnpm yarn bun deno': ['create init', 1],
  'degit tiged giget': ['', 1],
  'nuxi nuxt vue ng angular nest nestjs rails laravel sv flutter expo react-native sphinx jekyll': [
    'new init create',
    0,
  ],
  hugo: ['new', 1],
  copier: ['copy', 1],
  dotnet: ['new', 99],
  cookiecutter: ['', 99],
  'venv virtualenv': ['', 0],
  uv: ['venv', 0],
};
const SCAFFOLDER_OF = new Map(
  Object.entries(SCAFFOLDERS).flatMap(([names, syntax]) => list(names).map((name) => [name, syntax] as const)),
);
/** By convention, a package called `create-NAME` or `@scope/create` is a scaffolder. */
const CREATES = /^create(?:-|$)/;
const OVERWRITES = '-f --force --overwrite --overwrite-if-exists --force-overwrite --clear';
const FOLDER_OPTIONS = '-o --output --output-dir --directory --dir';
const VALUE_OPTIONS = `${FOLDER_OPTIONS} -t -e -d -n -p --python --template --example --preset --name --database --package-manager --import-alias`;

/** Records that a scaffolder is told to replace what is in its folder. Without such a flag, it refuses or asks first. */
export function readScaffolder(call: ProgramCall, written: string): void {
  const name = /^@([\w-]+)\/cli\b/.exec(written)?.[1] ?? call.program;
  const syntax = CREATES.test(name) ? (['', 0] as const) : SCAFFOLDER_OF.get(name);
  if (!syntax || isHelpOrDryRun(call.args)) return;
  const [subcommands, leadingOperands] = syntax;
  const options = readOptions(
    call.args.filter((arg) => arg !== '--'),
    VALUE_OPTIONS,
  );
  if (!options.has(OVERWRITES) || options.all(OVERWRITES).some((value) => /^(?:false|no|ignore)$/.test(value))) return;
  if (subcommands !== '' && !list(subcommands).includes(options.operands[0] ?? '')) return;
  const operands = options.operands.slice(subcommands === '' ? 0 : 1);
  // With no operand, `npm init` writes only `package.json`, and `uv venv` only `.venv`.
  if (operands.length === 0 && /^(?:npm|pnpm|yarn|bun|deno|uv)$/.test(name)) return;
  const folder = options.last(FOLDER_OPTIONS) ?? operands[leadingOperands] ?? '.';
  call.touch('write', folder, { appends: true, clears: true });
}
