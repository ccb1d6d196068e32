import type { HostCommandLine, HostProtection } from '../host-protection.ts';
import type { ProgramCall } from '../shell/call.ts';
import type { CommandTable } from './topic.ts';

const REMOVES_CARAPACE = 'mcp|plugins|plugin remove|rm|disable|uninstall|unset ... carapace*';

/** The table for the agent hosts' own programs, made from what each host says of its command line. */
export function agentHostTable(hosts: readonly HostProtection[]): CommandTable {
  const commandLines = hosts.flatMap(({ commandLine }) => commandLine ?? []);
  const forms = (argumentsOf: (commandLine: HostCommandLine) => readonly string[]): string[] =>
    commandLines.flatMap((commandLine) => argumentsOf(commandLine).map((args) => `${commandLine.program} ${args}`));
  // Each of these points a host, or its hook, at settings with no rules in them.
  const variables = [
    'CARAPACE_HOME',
    'HOME',
    ...hosts.flatMap(({ settingsVariables = {} }) => Object.keys(settingsVariables)),
  ];
  return {
    hazardForms: {
      'guard.command': forms(({ disablesGuard }) => [REMOVES_CARAPACE, ...disablesGuard]),
      'host.unattended': forms(({ skipsPrompts }) => skipsPrompts),
    },
    handlers: Object.fromEntries(
      commandLines.map(({ program, serverFile }) => [
        program,
        (call: ProgramCall): void => {
          if (variables.some((name) => call.scope.get(name))) call.hazard('guard.command');
          // Saving a server again takes it out from behind the proxy.
          if (savesServer(call.args)) call.touch('write', `${call.context.userHome}/${serverFile}`);
        },
      ]),
    ),
  };
}

function savesServer(args: readonly string[]): boolean {
  return args[0] === 'mcp' && /^(?:add|add-json|remove|rm|set|unset)$/.test(args[1] ?? '') && !args.includes('--help');
}
