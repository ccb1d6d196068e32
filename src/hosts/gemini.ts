import { homedir } from 'node:os';
import { join } from 'node:path';
import { at, listAt } from '../config/documents/tree.ts';
import { launcherPath } from '../setup/launcher.ts';
import { serverEntry } from './entries.ts';
import { type HookDialect, hookEntries, isOurHandler } from './hook-entries.ts';
import { type Host, hookSwitches, pathFromEnv, projectFiles } from './host.ts';
import { strictnessFindings } from './strictness.ts';

const HOOKS: HookDialect = {
  host: 'gemini',
  gate: 'BeforeTool',
  // Gemini has no switch to fail closed. It stops a call on exit code 2, but only with text on stderr.
  gateEnding: "{ echo 'Carapace did not answer. Run: carapace doctor' >&2; exit 2; }",
  gateKeys: {},
  events: { SessionStart: 10, BeforeAgent: 10, AfterTool: 10, SessionEnd: 3 },
  unitsPerSecond: 1000,
};

const SYSTEM = ['/etc/gemini-cli/settings.json', '/Library/Application Support/GeminiCli/settings.json'];

const settingsPath = (): string => join(pathFromEnv('GEMINI_CLI_HOME') ?? homedir(), '.gemini', 'settings.json');

export const GEMINI: Host = {
  name: HOOKS.host,
  title: 'Gemini CLI',
  program: 'gemini',
  hooks: HOOKS,
  nextSteps: ['Restart Gemini CLI.'],
  files(home) {
    const launcher = launcherPath(home);
    const entries = [...hookEntries(HOOKS, launcher), serverEntry(['mcpServers'], launcher)];
    return [
      { path: settingsPath(), format: 'jsonc', entries, servers: { tables: [['mcpServers']], defaultsToSse: true } },
    ];
  },
  obstacles(cwd) {
    const system = pathFromEnv('GEMINI_CLI_SYSTEM_SETTINGS_PATH');
    const paths = [settingsPath(), ...projectFiles(cwd, '.gemini/settings.json'), ...(system ? [system] : SYSTEM)];
    return [
      ...strictnessFindings(this.title, settingsPath(), { comments: true, byteOrderMark: false }),
      ...hookSwitches(paths, 'jsonc', (settings) => [
        at(settings, ['hooksConfig', 'enabled']) === false && '"hooksConfig": {"enabled": false}',
        // A hook that has no name is listed by its command.
        listAt(settings, ['hooksConfig', 'disabled']).some((command) => isOurHandler({ command }, HOOKS.host)) &&
          'hooksConfig.disabled lists its hook',
      ]),
    ];
  },
};
