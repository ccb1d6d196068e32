import { homedir } from 'node:os';
import { join } from 'node:path';
import { at } from '../config/documents/tree.ts';
import { launcherPath } from '../setup/launcher.ts';
import { serverEntry } from './entries.ts';
import { type HookDialect, hookEntries } from './hook-entries.ts';
import { type Host, hookSwitches, pathFromEnv, projectFiles } from './host.ts';
import { strictnessFindings } from './strictness.ts';

const HOOKS: HookDialect = {
  host: 'codex',
  gate: 'PreToolUse',
  gateEnding: 'exit 2',
  gateKeys: { onFailure: 'block' },
  // Codex warns of a SessionEnd timeout above 3 s.
  events: { SessionStart: 10, UserPromptSubmit: 10, PostToolUse: 10, SessionEnd: 3 },
  unitsPerSecond: 1,
};

export const TRUST_STEP = "Start `codex`, and trust Carapace's hooks when it offers to review them, or in /hooks.";

export function inCodexHome(name: string): string {
  return join(pathFromEnv('CODEX_HOME') ?? join(homedir(), '.codex'), name);
}

export const CODEX: Host = {
  name: HOOKS.host,
  title: 'Codex',
  program: 'codex',
  hooks: HOOKS,
  nextSteps: [`${TRUST_STEP} Codex silently skips a hook that you have not trusted, so until then nothing is guarded.`],
  files: (home) => [
    { path: inCodexHome('hooks.json'), format: 'jsonc', entries: hookEntries(HOOKS, launcherPath(home)) },
    {
      path: inCodexHome('config.toml'),
      format: 'toml',
      entries: [serverEntry(['mcp_servers'], launcherPath(home))],
      servers: { tables: [['mcp_servers']], headersKey: 'http_headers' },
    },
  ],
  obstacles(cwd) {
    return [
      ...strictnessFindings(this.title, inCodexHome('hooks.json'), { comments: false, byteOrderMark: false }),
      ...hookSwitches([inCodexHome('config.toml'), ...projectFiles(cwd, '.codex/config.toml')], 'toml', (settings) =>
        ['hooks', 'codex_hooks'].map((key) => at(settings, ['features', key]) === false && `[features] ${key} = false`),
      ),
    ];
  },
};
