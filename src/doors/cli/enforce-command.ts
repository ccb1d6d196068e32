import type { Command } from 'commander';
import { Refusal } from '../../core/text/refusal.ts';
import { changesSomething, plannedRules, writeRules } from '../../engine/goals/enforce.ts';
import type { Runtime } from '../../engine/runtime.ts';
import { plannedLines } from '../views/goals.ts';
import { type ChangeOptions, confirm, hasTerminal } from './connect.ts';
import { type JsonOption, print, report, withRuntime } from './io.ts';

type EnforceOptions = ChangeOptions & JsonOption;

export function addEnforceCommand(goals: Command): void {
  goals
    .command('enforce')
    .description('turn the constraints and priorities that are understood into rules')
    .option('-y, --yes', 'write the rules without asking')
    .option('--dry-run', 'show the rules, and write nothing')
    .option('--json', 'print JSON')
    // `goals` has a `--json` of its own, which takes the flag wherever it stands.
    .action((_options, command: Command) => withRuntime((runtime) => enforce(runtime, command.optsWithGlobals())));
}

async function enforce(runtime: Runtime, options: EnforceOptions): Promise<void> {
  const lines = plannedRules(runtime);
  if (!options.json && lines.length > 0) print(...plannedLines(lines));
  const finish = (written: boolean, outcome: string): void => report(options, { lines, written }, () => [outcome]);
  if (lines.length === 0)
    return finish(
      false,
      "There are no constraints or priorities. Add one: carapace goals add --constraint 'Never push'",
    );
  if (!lines.some(changesSomething)) return finish(false, 'There is no rule to add. Nothing was changed.');
  if (options.dryRun) return finish(false, 'This is a dry run. Nothing was changed.');
  if (!options.yes && (options.json || !hasTerminal())) {
    if (options.json) finish(false, '');
    const why = options.json ? 'With --json there is no question' : 'There is no terminal to confirm on';
    throw new Refusal(`${why}, so nothing was changed. Add --yes to go ahead.`);
  }
  if (!options.yes && !(await confirm('Write these rules?'))) return finish(false, 'Nothing was changed.');
  writeRules(runtime, lines);
  const isObserving = runtime.config().config.security.mode === 'observe';
  finish(
    true,
    `Written to config.json. ${isObserving ? 'In observe mode they are only recorded.' : 'They hold from the next call.'}`,
  );
}
