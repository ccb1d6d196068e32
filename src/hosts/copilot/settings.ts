import { join } from 'node:path';
import { readTableOrEmpty } from '../../config/documents/document.ts';
import { listAt } from '../../config/documents/tree.ts';
import { shellQuote } from '../../core/text/shell-quote.ts';
import { permissionDenialIn } from '../shared/claude-format.ts';
import { type Diagnostic, hookSwitches, warning } from '../shared/diagnostics.ts';
import { serverEntry } from '../shared/entries.ts';
import { type CommandHooks, canaryEvent, hookEntries, NO_ANSWER, versionEntry } from '../shared/hook-entries.ts';
import type { HostSettings } from '../shared/host-settings.ts';
import { type Environment, launcherPath, projectFiles } from '../shared/paths.ts';
import { strictnessDiagnostics } from '../shared/strictness.ts';
import { copilotFolder } from './folder.ts';
import { HOOKS } from './hooks.ts';

const DENIAL = JSON.stringify({ permissionDecision: 'deny', permissionDecisionReason: NO_ANSWER });

const COMMAND_HOOKS: CommandHooks = {
  host: 'copilot',
  gate: HOOKS.gateEvent,
  // Copilot CLI shows nothing that a hook writes to stderr, so the reason is given as a reply.
  gateEnding: `{ echo ${shellQuote(DENIAL)}; exit 2; }`,
  gateKeys: {},
  // It runs the call when a hook times out. With a week's timeout, a hook that hangs holds its call instead.
  gateSeconds: 7 * 86_400,
  events: {
    SessionStart: 10,
    UserPromptSubmit: 10,
    PostToolUse: 10,
    PostToolUseFailure: 10,
    PreCompact: 10,
    SessionEnd: 3,
  },
  unitsPerSecond: 1,
};

const MANAGED_SETTINGS = ['/etc/github-copilot/managed-settings.json'];
/** Copilot CLI also obeys the settings that a project keeps for Claude Code. */
const PROJECT_SETTINGS = ['.github/copilot', '.claude'].flatMap((folder) => [
  `${folder}/settings.json`,
  `${folder}/settings.local.json`,
]);

export const settingsIn = (env: Environment): HostSettings => {
  const folder = copilotFolder(env);
  const hooksPath = join(folder, 'hooks', 'carapace.json');
  return {
    program: 'copilot',
    folder,
    commandHooks: COMMAND_HOOKS,
    canary: { event: canaryEvent(COMMAND_HOOKS), denialIn: permissionDenialIn },
    nextSteps: ['Restart Copilot CLI.'],
    files(home) {
      const launcher = launcherPath(home);
      return [
        { path: hooksPath, format: 'jsonc', entries: [...hookEntries(COMMAND_HOOKS, launcher), versionEntry(1)] },
        {
          path: join(folder, 'mcp-config.json'),
          format: 'jsonc',
          entries: [serverEntry(['mcpServers'], launcher)],
          servers: { tables: [['mcpServers']] },
        },
      ];
    },
    obstacles(cwd) {
      const settings = [join(folder, 'settings.json'), ...PROJECT_SETTINGS.flatMap((name) => projectFiles(cwd, name))];
      return [
        ...strictnessDiagnostics('Copilot CLI', hooksPath, { comments: false, byteOrderMark: false }),
        ...hookSwitches([hooksPath, ...settings, ...MANAGED_SETTINGS], 'jsonc', ({ disableAllHooks }) => [
          disableAllHooks === true && '"disableAllHooks": true',
        ]),
        ...hookSwitches(MANAGED_SETTINGS, 'jsonc', ({ allowManagedHooksOnly }) => [
          allowManagedHooksOnly === true && '"allowManagedHooksOnly": true',
        ]),
        ...disabledHooks(join(folder, 'settings.json')),
      ];
    },
  };
};

/** The list names each hook by a hash whose form is not published, so Carapace cannot tell whether its own are among them. */
function disabledHooks(path: string): Diagnostic[] {
  // The search for `disableAllHooks` reports a file that cannot be read.
  if (listAt(readTableOrEmpty(path, 'jsonc'), ['disabledHooks']).length === 0) return [];
  const problem = `${path} switches some hooks off with "disabledHooks", and Carapace's may be among them.`;
  return [warning('hooks-maybe-off', problem, 'Empty that list, or check that `carapace log` shows its calls.')];
}
