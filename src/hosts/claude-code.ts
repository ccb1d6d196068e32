import { homedir } from 'node:os';
import { join } from 'node:path';
import { launcherPath } from '../setup/launcher.ts';
import { serverEntry } from './entries.ts';
import { type HookDialect, hookEntries } from './hook-entries.ts';
import { type Host, hookSwitches, pathFromEnv, projectFiles } from './host.ts';
import { strictnessFindings } from './strictness.ts';

const HOOKS: HookDialect = {
  host: 'claude-code',
  gate: 'PreToolUse',
  // For releases that are older than `onFailure`: they let a call run on any other exit code.
  gateEnding: 'exit 2',
  gateKeys: { onFailure: 'block' },
  events: { SessionStart: 10, UserPromptSubmit: 10, PostToolUse: 10, PostToolUseFailure: 10, SessionEnd: 3 },
  unitsPerSecond: 1,
};

const MANAGED = [
  '/etc/claude-code/managed-settings.json',
  '/Library/Application Support/ClaudeCode/managed-settings.json',
];

const settingsPath = (): string =>
  join(pathFromEnv('CLAUDE_CONFIG_DIR') ?? join(homedir(), '.claude'), 'settings.json');

export const CLAUDE_CODE: Host = {
  name: HOOKS.host,
  title: 'Claude Code',
  program: 'claude',
  hooks: HOOKS,
  nextSteps: ['Restart Claude Code.'],
  files: (home) => [
    { path: settingsPath(), format: 'jsonc', entries: hookEntries(HOOKS, launcherPath(home)) },
    {
      path: join(pathFromEnv('CLAUDE_CONFIG_DIR') ?? homedir(), '.claude.json'),
      format: 'jsonc',
      entries: [serverEntry(['mcpServers'], launcherPath(home))],
      servers: { tables: [['mcpServers'], ['projects', '*', 'mcpServers']] },
    },
  ],
  obstacles(cwd) {
    const project = ['settings.json', 'settings.local.json'].flatMap((name) => projectFiles(cwd, `.claude/${name}`));
    return [
      ...strictnessFindings(this.title, settingsPath(), { comments: false, byteOrderMark: true }),
      ...hookSwitches([settingsPath(), ...project, ...MANAGED], 'jsonc', (settings) => [
        settings.disableAllHooks === true && '"disableAllHooks": true',
      ]),
      ...hookSwitches(MANAGED, 'jsonc', (settings) => [
        settings.allowManagedHooksOnly === true && '"allowManagedHooksOnly": true',
      ]),
    ];
  },
};
