import { homedir } from 'node:os';
import { join } from 'node:path';
import { at, listAt } from '../../config/documents/tree.ts';
import { hookSwitches } from '../shared/diagnostics.ts';
import { serverEntry } from '../shared/entries.ts';
import type { CommandHooks } from '../shared/hook-entries.ts';
import { canaryEvent, DENY_ON_STDERR, hookEntries, isOurHandler } from '../shared/hook-entries.ts';
import type { HostSettings } from '../shared/host-settings.ts';
import { type Environment, launcherPath, pathFromEnv, projectFiles } from '../shared/paths.ts';
import { strictnessDiagnostics } from '../shared/strictness.ts';
import { HOOKS } from './hooks.ts';

const COMMAND_HOOKS: CommandHooks = {
  host: 'gemini',
  // Gemini has no switch to fail closed. It stops a call on exit code 2, but only with text on stderr.
  gate: HOOKS.gateEvent,
  gateEnding: DENY_ON_STDERR,
  gateKeys: {},
  events: { SessionStart: 10, BeforeAgent: 10, AfterTool: 10, SessionEnd: 3 },
  unitsPerSecond: 1000,
};

const SYSTEM_SETTINGS = ['/etc/gemini-cli/settings.json', '/Library/Application Support/GeminiCli/settings.json'];

const settingsPath = (env: Environment): string =>
  join(pathFromEnv('GEMINI_CLI_HOME', env) ?? homedir(), '.gemini', 'settings.json');

export const settingsIn = (env: Environment): HostSettings => ({
  program: 'gemini',
  commandHooks: COMMAND_HOOKS,
  canary: {
    event: canaryEvent(COMMAND_HOOKS),
    denialIn: (reply) => (at(reply, ['decision']) === 'deny' ? at(reply, ['reason']) : undefined),
  },
  nextSteps: ['Restart Gemini CLI.'],
  files(home) {
    const launcher = launcherPath(home);
    const entries = [...hookEntries(COMMAND_HOOKS, launcher), serverEntry(['mcpServers'], launcher)];
    return [
      { path: settingsPath(env), format: 'jsonc', entries, servers: { tables: [['mcpServers']], defaultsToSse: true } },
    ];
  },
  obstacles(cwd) {
    const system = pathFromEnv('GEMINI_CLI_SYSTEM_SETTINGS_PATH', env);
    const paths = [
      settingsPath(env),
      ...projectFiles(cwd, '.gemini/settings.json'),
      ...(system ? [system] : SYSTEM_SETTINGS),
    ];
    return [
      ...strictnessDiagnostics('Gemini CLI', settingsPath(env), { comments: true, byteOrderMark: false }),
      ...hookSwitches(paths, 'jsonc', (settings) => [
        at(settings, ['hooksConfig', 'enabled']) === false && '"hooksConfig": {"enabled": false}',
        // A hook that has no name is listed by its command.
        listAt(settings, ['hooksConfig', 'disabled']).some((command) =>
          isOurHandler({ command }, COMMAND_HOOKS.host),
        ) && 'hooksConfig.disabled lists its hook',
      ]),
    ];
  },
});
