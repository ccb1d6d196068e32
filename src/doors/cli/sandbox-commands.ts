import type { Command } from 'commander';
import { printable } from '../../core/text/display.ts';
import { asShellCommand, parseSeconds } from './arguments.ts';
import { EXIT, type JsonOption, open, print, report, withRuntime } from './io.ts';

const RUN_HELP = `
Exits with the command's code, or 124 if it ran out of time, 125 if the sandbox failed, and 126 if Carapace stopped it.

Examples:
  carapace run -- npm test
  carapace run -- 'make && ./check.sh | tail'`;

const CONTAINER_COMMANDS = [
  ['stop', "stop this workspace's container; the next command starts it again", 'Stopped'],
  ['rm', "remove this workspace's container; the workspace is kept", 'Removed'],
] as const;

export function addSandboxCommands(program: Command): void {
  program
    .command('run')
    .description('check a command, then run it in the sandbox')
    .argument('<command...>', 'after --. One quoted string is read by a shell')
    .option('--timeout <seconds>', 'Default: sandbox.timeoutSeconds', parseSeconds)
    .passThroughOptions()
    .addHelpText('after', RUN_HELP)
    .action(async (words: string[], { timeout }: { timeout?: number }) => {
      const { runInTerminal } = await import('./run.ts');
      process.exitCode = await runInTerminal(asShellCommand(words), timeout);
    });

  const sandbox = program.command('sandbox').description('show, stop or serve the sandbox');
  sandbox
    .command('status', { isDefault: true })
    .description('say which backend is in use, why, and what it keeps from commands')
    .option('--json', 'print JSON')
    .action((options: JsonOption) =>
      withRuntime(async (runtime) => {
        const [{ sandboxReport }, { sandboxLines }] = await Promise.all([
          import('../../engine/commands/sandbox-control.ts'),
          import('../views/sandbox.ts'),
        ]);
        const state = await sandboxReport(runtime, '.');
        report(options, state, () => sandboxLines(state));
        if (state.backend === null) process.exitCode = EXIT.error;
      }),
    );
  for (const [operation, description, done] of CONTAINER_COMMANDS) {
    sandbox
      .command(operation)
      .description(description)
      .action(() =>
        withRuntime(async (runtime) => {
          const { endContainers } = await import('../../engine/commands/sandbox-control.ts');
          const names = await endContainers(runtime, '.', operation);
          print(
            names.length > 0 ? `${done} ${printable(names.join(', '))}.` : 'No container of this workspace was found.',
          );
        }),
      );
  }
  sandbox
    .command('mcp')
    .description('serve one guarded, sandboxed `bash` tool on stdin and stdout')
    .option('--cwd <folder>', 'where commands run. Default: here')
    .action(async ({ cwd }: { cwd?: string }) => {
      const { serveBash } = await import('../mcp/bash-server.ts');
      serveBash(open(), cwd ?? process.cwd());
    });
}
