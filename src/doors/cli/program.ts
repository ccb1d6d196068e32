import { Command, CommanderError } from 'commander';
import { VERSION } from '../../guard/build.ts';
import { addApprovalCommands } from './approval-commands.ts';
import { addChatCommand } from './chat-command.ts';
import { addCheckCommand } from './check-command.ts';
import { addConfigCommands } from './config-commands.ts';
import { addDashboardCommand } from './dashboard-command.ts';
import { addGoalCommands } from './goal-commands.ts';
import { EXIT } from './io.ts';
import { addLogCommands } from './log-commands.ts';
import { addProxyCommand } from './proxy-command.ts';
import { addReplayCommand } from './replay-command.ts';
import { addReportCommands } from './report-commands.ts';
import { addSandboxCommands } from './sandbox-commands.ts';
import { addSetupCommands } from './setup-commands.ts';

const MORE_HELP = `
Start with \`carapace demo\`. Each command has its own --help.
With no command and a piped stdin, this is the MCP server.
Carapace keeps its files in ~/.carapace, or in CARAPACE_HOME.`;

export async function runCommand(args: readonly string[]): Promise<void> {
  const program = new Command('carapace')
    .description(
      'A local guard for AI agents: checks each action against your rules, records it, and grades the session.',
    )
    .version(VERSION)
    .enablePositionalOptions()
    .showHelpAfterError('Add --help for usage.')
    .addHelpText('after', MORE_HELP)
    .exitOverride();
  for (const addCommands of [
    addSetupCommands,
    addDashboardCommand,
    addApprovalCommands,
    addCheckCommand,
    addProxyCommand,
    addSandboxCommands,
    addChatCommand,
    addGoalCommands,
    addReportCommands,
    addLogCommands,
    addConfigCommands,
    addReplayCommand,
  ])
    addCommands(program);
  try {
    await program.parseAsync(args.length > 0 ? args : ['--help'], { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.usage;
  }
}
