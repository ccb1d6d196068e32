import { at } from '../../config/documents/tree.ts';
import { permissionDenialIn } from '../shared/claude-format.ts';
import { hookSwitches } from '../shared/diagnostics.ts';
import { serverEntry } from '../shared/entries.ts';
import type { CommandHooks } from '../shared/hook-entries.ts';
import { canaryEvent, hookEntries } from '../shared/hook-entries.ts';
import type { HostSettings } from '../shared/host-settings.ts';
import { launcherPath, projectFiles } from '../shared/paths.ts';
import { strictnessDiagnostics } from '../shared/strictness.ts';
import { HOOKS } from './hooks.ts';
import { inCodexHome, TRUST_STEP, trustDiagnostics } from './trust.ts';

const COMMAND_HOOKS: CommandHooks = {
  host: 'codex',
  gate: HOOKS.gateEvent,
  gateEnding: 'exit 2',
  gateKeys: { onFailure: 'block' },
  // Codex warns of a SessionEnd timeout above 3 s.
  events: { SessionStart: 10, UserPromptSubmit: 10, PostToolUse: 10, SessionEnd: 3 },
  unitsPerSecond: 1,
};

export const SETTINGS: HostSettings = {
  program: 'codex',
  commandHooks: COMMAND_HOOKS,
  canary: { event: canaryEvent(COMMAND_HOOKS), denialIn: permissionDenialIn },
  nextSteps: [`${TRUST_STEP} Codex silently skips a hook that you have not trusted, so until then nothing is guarded.`],
  files: (home) => [
    { path: inCodexHome('hooks.json'), format: 'jsonc', entries: hookEntries(COMMAND_HOOKS, launcherPath(home)) },
    {
      path: inCodexHome('config.toml'),
      format: 'toml',
      entries: [serverEntry(['mcp_servers'], launcherPath(home))],
      servers: { tables: [['mcp_servers']], headersKey: 'http_headers' },
    },
  ],
  examine: trustDiagnostics,
  obstacles(cwd) {
    return [
      ...strictnessDiagnostics('Codex', inCodexHome('hooks.json'), { comments: false, byteOrderMark: false }),
      ...hookSwitches([inCodexHome('config.toml'), ...projectFiles(cwd, '.codex/config.toml')], 'toml', (settings) =>
        ['hooks', 'codex_hooks'].map((key) => at(settings, ['features', key]) === false && `[features] ${key} = false`),
      ),
    ];
  },
};
