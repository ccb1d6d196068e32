import { dirname } from 'node:path';
import { Argument, type Command } from 'commander';
import { printable } from '../../core/text/display.ts';
import { CLI_ENTRY } from '../../engine/build.ts';
import { configPath, repairHome } from '../../engine/settings/settings.ts';
import { HOSTS, MCP_CLIENTS } from '../../hosts/index.ts';
import type { Direction, Target } from '../../setup/install.ts';
import { statusLines } from '../views/status.ts';
import type { ChangeOptions } from './connect.ts';
import { EXIT, type JsonOption, open, openToGuard, print, report, tell, withRuntime } from './io.ts';

const HOST_NAMES = HOSTS.map(({ name }) => name);
const CLIENT_NAMES = MCP_CLIENTS.map(({ name }) => name);

export function addSetupCommands(program: Command): void {
  program
    .command('init')
    .description("create Carapace's home, and connect the agent hosts that are installed")
    .option('-y, --yes', 'connect every host that is found, without asking')
    .option('--dry-run', 'only say what would be done')
    .option('--no-demo', 'skip the demo')
    .action(init);

  addChangeCommand(program, 'install')
    .description("put Carapace on an agent host's tool-call path, or in front of a client's MCP servers")
    .option('--proxy', 'besides the hooks, put the MCP servers of the host behind the proxy');
  addChangeCommand(program, 'uninstall').description("take Carapace out of a host's or client's settings");

  program
    .command('doctor')
    .description('prove that each connected host is guarded; exits 1 on a fault')
    .option('--json', 'print JSON')
    .action(doctor);

  program.command('demo').description('watch a scripted agent being guarded, in a temporary home').action(demo);

  program.command('mcp').description('serve the five carapace_* tools on stdin and stdout').action(startMcp);
}

function addChangeCommand(program: Command, direction: Direction): Command {
  const hosts = [...HOST_NAMES, ...CLIENT_NAMES];
  return program
    .command(direction)
    .addArgument(new Argument('[host]').choices(hosts))
    .option('--config <file>', 'in place of a host: the JSON file in which any other client lists its MCP servers')
    .option('-y, --yes', 'do not ask')
    .option('--dry-run', 'only show the change')
    .action(async (name: string | undefined, options: ChangeOptions & Target, command: Command) => {
      if ((name === undefined) === (options.config === undefined))
        command.error(`error: give either a host (${hosts.join(', ')}) or --config <file>`);
      const { changeHost } = await import('./connect.ts');
      if (!(await changeHost(direction, { ...options, name }, options))) process.exitCode = EXIT.error;
    });
}

async function startMcp(): Promise<void> {
  const { serveMcp } = await import('../mcp/server.ts');
  serveMcp(openToGuard());
}

async function demo(): Promise<void> {
  const { playDemo } = await import('../demo/demo.ts');
  await playDemo(print);
}

async function doctor(options: JsonOption): Promise<void> {
  const { diagnose } = await import('../../setup/doctor.ts');
  const { doctorLines } = await import('../views/doctor.ts');
  const result = await diagnose(open, process.cwd());
  report(options, result, () => doctorLines(result));
  if (!result.ok) process.exitCode = EXIT.error;
}

async function init(options: ChangeOptions & { demo: boolean }): Promise<void> {
  const { hasTerminal, installedAmong, offerHosts, offerTrialThenHosts, withServersToWrap } = await import(
    './connect.ts'
  );
  const { statusOf } = await import('../../setup/status.ts');
  const hosts = installedAmong(HOSTS);
  if (options.dryRun) {
    print(`Would create or open the home that holds ${printable(configPath())}. Nothing was changed.`);
    await offerHosts(hosts, options);
    mentionClients(withServersToWrap());
    return;
  }
  if (options.demo && (!hasTerminal() || hosts.length === 0)) {
    await demo();
    print('');
  }
  const willAsk = hosts.length > 0 && !options.yes && hasTerminal();
  await withRuntime((runtime) => {
    if (repairHome(runtime).restoredConfig) tell('config.json was missing. The last good one is back in its place.');
    // Before the questions, the status would only warn that no agent is connected yet.
    if (willAsk) print(`Carapace found ${hosts.join(', ')}. It will ask before it changes an agent's settings.`);
    else print(...statusLines(statusOf(runtime, runtime.store.sessions.latestId()), runtime.home.dir), '');
  });
  if (hosts.length === 0)
    print(`No agent host was found. Connect one later: carapace install <${HOST_NAMES.join('|')}>`);
  else if (options.yes) await offerHosts(hosts, options);
  else if (willAsk) await offerTrialThenHosts(hosts, options);
  else print(`Found ${hosts.join(', ')}. With no terminal to ask on, none was changed. Run \`carapace init --yes\`.`);
  mentionOtherSettings();
  mentionClients(withServersToWrap());
}

function mentionOtherSettings(): void {
  const config = configPath();
  const env = process.env.CARAPACE_HOME ? { CARAPACE_HOME: dirname(config) } : undefined;
  const server = { command: process.execPath, args: [CLI_ENTRY, 'mcp'], env };
  print(
    '',
    'For any other MCP client, add this to its settings:',
    `  ${JSON.stringify({ mcpServers: { carapace: server } })}`,
    `Your rules and goals are in ${printable(config)}.`,
  );
}

/** Wrapping changes how the user's own servers start, so `init` never does it. */
function mentionClients(names: readonly string[]): void {
  for (const name of names) print(`Found ${name}. To guard its MCP servers: carapace install ${name}`);
}
