import type { Command } from 'commander';
import { messageOf, printableJson } from '../../core/text/display.ts';
import { jsonLines } from '../../core/text/json-lines.ts';
import { checkCommand, type Decision } from '../../engine/dry-run.ts';
import type { Runtime } from '../../engine/runtime.ts';
import { decisionLines } from '../views/decision.ts';
import { asShellCommand } from './arguments.ts';
import { EXIT, type JsonOption, report, stream, tell, withRuntime } from './io.ts';

interface CheckOptions extends JsonOption {
  readonly cwd?: string;
  readonly jsonl?: boolean;
}

const SHIPPING_NOTE = "This ships work. In an agent's session it can ask, unless your prompt requested it.";

export function addCheckCommand(program: Command): void {
  const check = program
    .command('check')
    .description('judge a shell command without running or recording it')
    .argument('[command...]', 'best given as one quoted string, after --')
    .option('--cwd <folder>', 'where it would run. Default: here')
    .option('--json', 'print JSON')
    .option(
      '--jsonl',
      'read lines of {"command", "cwd"} on stdin, and print a line of {"verdict", "level", "findings"} for each',
    )
    .addHelpText(
      'after',
      "\nExits 0 for pass, 3 for ask and 4 for block.\n\nExample:\n  carapace check -- 'git reset --hard && rm -rf build'",
    )
    .action((words: string[], options: CheckOptions) => {
      if (words.length > 0 === Boolean(options.jsonl))
        check.error('error: give either a command or --jsonl', { exitCode: EXIT.usage });
      return withRuntime((runtime) =>
        options.jsonl ? checkLines(runtime, options) : checkOne(runtime, asShellCommand(words), options),
      );
    });
}

function checkOne(runtime: Runtime, command: string, options: CheckOptions): void {
  const { decision, ships } = checkCommand(runtime, command, options.cwd);
  report(options, decision, () => [
    ...decisionLines(decision),
    ...(ships && decision.verdict === 'pass' ? [SHIPPING_NOTE] : []),
  ]);
  process.exitCode = decision.verdict === 'pass' ? EXIT.ok : EXIT[decision.verdict];
}

/** An invalid line still gets a line of output, with the verdict `ask`, so that input and output stay in step. */
async function checkLines(runtime: Runtime, options: CheckOptions): Promise<void> {
  for await (const { number, read } of jsonLines(process.stdin)) {
    let decision: Decision & { error?: string };
    try {
      const { command, cwd } = read() as { command?: unknown; cwd?: unknown };
      if (typeof command !== 'string') throw new Error('"command" must be text');
      if (typeof cwd !== 'string' && cwd != null) throw new Error('"cwd" must be text');
      decision = checkCommand(runtime, command, cwd ?? options.cwd).decision;
    } catch (error) {
      const reason = `line ${number}: ${messageOf(error)}`;
      decision = {
        verdict: 'ask',
        level: 'warning',
        findings: [{ rule: 'guard.error', verdict: 'ask', reason, part: '', next: 'Mend the line.' }],
        error: reason,
      };
      tell(`carapace: ${reason}`);
      process.exitCode = EXIT.error;
    }
    await stream(printableJson(decision));
  }
}
