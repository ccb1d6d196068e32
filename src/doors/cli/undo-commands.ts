import { resolve } from 'node:path';
import type { Command } from 'commander';
import { Refusal } from '../../core/text/refusal.ts';
import type { Runtime } from '../../engine/runtime.ts';
import { applyUndo, changesOf, planUndo, sessionToUndo } from '../../engine/undo/index.ts';
import { changeLines, planLines, resultLines } from '../views/changes.ts';
import { wholeNumber } from './arguments.ts';
import { EXIT, type JsonOption, print, report, withRuntime } from './io.ts';

interface UndoOptions {
  readonly session?: string;
  readonly action?: number;
  readonly force?: boolean;
  readonly yes?: boolean;
  readonly dryRun?: boolean;
}

const NO_SESSION = 'No session has changed files in this workspace.';

export function addUndoCommands(program: Command): void {
  program
    .command('changes')
    .description('list the files that a session created, changed and deleted')
    .argument('[session]', 'its id. Default: the latest that changed files in this workspace')
    .option('--diff', 'show the content that changed, except in credential files')
    .option('--json', 'print JSON')
    .action((given: string | undefined, options: JsonOption & { diff?: boolean }) =>
      withRuntime((runtime) => {
        const session = given ?? sessionToUndo(runtime, process.cwd());
        const changes =
          session === undefined ? undefined : changesOf(runtime, session, { withDiffs: options.diff ?? false });
        const none = { session: null, workspace: null, files: [], actions: [] };
        report(options, changes ?? none, () => (changes ? changeLines(changes, process.cwd()) : [NO_SESSION]));
      }),
    );

  program
    .command('undo')
    .description('put back what a session did to files, and keep your own changes')
    .argument('[path...]', 'only these files and folders')
    .option('--session <id>', 'default: the latest that changed files in this workspace')
    .option('--action <id>', 'only this action, as `carapace changes` numbers it', wholeNumber)
    .option('--force', 'also put back files that someone else has changed since')
    .option('-y, --yes', 'do not ask')
    .option('--dry-run', 'only show the plan')
    .action((paths: string[], options: UndoOptions) => withRuntime((runtime) => undo(runtime, paths, options)));
}

async function undo(
  runtime: Runtime,
  paths: readonly string[],
  { session: given, action, force, yes, dryRun }: UndoOptions,
): Promise<void> {
  const folder = process.cwd();
  const session = given ?? sessionToUndo(runtime, folder, action);
  if (session === undefined) return print(NO_SESSION);
  const request = { session, action, force, paths: paths.map((path) => resolve(path)) };
  const plan = planUndo(runtime, request);
  print(...planLines(plan, folder));
  if (plan.steps.length === 0) return;
  if (dryRun) return print('This is a dry run. Nothing was changed.');
  const { confirm, hasTerminal } = await import('./connect.ts');
  if (!yes && !hasTerminal())
    throw new Refusal('There is no terminal to confirm on, so nothing was changed. Add --yes to go ahead.');
  if (!yes && !(await confirm('Go ahead?'))) {
    print('Nothing was changed.');
    process.exitCode = EXIT.error;
    return;
  }
  const result = applyUndo(runtime, request, yes ? undefined : plan.digest);
  print(...resultLines(result, plan, folder));
  if (result.steps.length < plan.steps.length) process.exitCode = EXIT.error;
}
