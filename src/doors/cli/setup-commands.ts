import type { Command } from 'commander';
import { CLI_ENTRY } from '../../guard/build.ts';
import { configPath, repairHome } from '../../guard/settings.ts';
import { statusOf } from '../../guard/status.ts';
import { printable } from '../../text/display.ts';
import { statusLines } from '../../views/status.ts';
import { open, print, tell, withRuntime } from './io.ts';

export function addSetupCommands(program: Command): void {
  program
    .command('init')
    .description("create Carapace's home, play the demo, and show how to connect an agent")
    .option('-y, --yes', 'ask nothing')
    .option('--dry-run', 'only say what would be done')
    .option('--no-demo', 'skip the demo')
    .action(init);

  program.command('demo').description('watch a scripted agent being guarded, in a temporary home').action(demo);

  program.command('mcp').description('serve the five carapace_* tools on stdin and stdout').action(startMcp);
}

async function startMcp(): Promise<void> {
  const { serveMcp } = await import('../mcp/server.ts');
  serveMcp(open());
}

async function demo(): Promise<void> {
  const { playDemo } = await import('../demo/demo.ts');
  await playDemo(print);
}

async function init(options: { dryRun?: boolean; demo: boolean }): Promise<void> {
  if (options.dryRun) {
    print(`Would create or open the home that holds ${printable(configPath())}. Nothing was changed.`);
    return;
  }
  if (options.demo) {
    await demo();
    print('');
  }
  await withRuntime((runtime) => {
    if (repairHome(runtime).restoredConfig) tell('config.json was missing. The last good one is back in its place.');
    print(...statusLines(statusOf(runtime, runtime.store.sessions.latestId()), runtime.home.dir));
    const env = process.env.CARAPACE_HOME ? { CARAPACE_HOME: runtime.home.dir } : undefined;
    const server = { command: process.execPath, args: [CLI_ENTRY, 'mcp'], env };
    print(
      '',
      'To guard an agent, add this to its MCP settings:',
      `  ${JSON.stringify({ mcpServers: { carapace: server } })}`,
      `Your rules and goals are in ${printable(runtime.home.config)}.`,
    );
  });
}
