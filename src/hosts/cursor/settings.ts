import { lstatSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { at, isTable, type Table } from '../../config/documents/tree.ts';
import { type Diagnostic, fault, warning } from '../shared/diagnostics.ts';
import { type CommandHooks, DENY_ON_STDERR, hookEntries, versionEntry } from '../shared/hook-entries.ts';
import type { HostSettings } from '../shared/host-settings.ts';
import { launcherPath } from '../shared/paths.ts';
import { strictnessDiagnostics } from '../shared/strictness.ts';
import { HOOKS } from './hooks.ts';

const COMMAND_HOOKS: CommandHooks = {
  host: 'cursor',
  gate: HOOKS.gateEvent,
  // Releases without `failClosed` let a call run on any exit code but 2.
  gateEnding: DENY_ON_STDERR,
  gateKeys: { failClosed: true },
  isFlat: true,
  events: {
    sessionStart: 10,
    beforeSubmitPrompt: 10,
    beforeReadFile: 10,
    postToolUse: 10,
    postToolUseFailure: 10,
    preCompact: 10,
    sessionEnd: 3,
  },
  unitsPerSecond: 1,
};

/**
 * Carapace's own MCP server is not added. A hook is not told a tool's server, so it could not tell that server's tools from
 * another's of the same names.
 */
export const settingsIn = (): HostSettings => {
  const folder = join(homedir(), '.cursor');
  const hooksPath = join(folder, 'hooks.json');
  return {
    program: 'cursor-agent',
    folder,
    wrapsByDefault: true,
    commandHooks: COMMAND_HOOKS,
    canary: {
      event: (tool, cwd) => ({ ...HOOKS.eventBefore(tool, {}), conversation_id: 'doctor', workspace_roots: [cwd] }),
      denialIn: (reply) => (at(reply, ['permission']) === 'deny' ? at(reply, ['user_message']) : undefined),
    },
    nextSteps: ['Restart Cursor.'],
    files: (home) => [
      {
        path: hooksPath,
        format: 'jsonc',
        entries: [...hookEntries(COMMAND_HOOKS, launcherPath(home)), versionEntry(1)],
      },
      { path: join(folder, 'mcp.json'), format: 'jsonc', entries: [], servers: { tables: [['mcpServers']] } },
    ],
    obstacles: () => [
      ...strictnessDiagnostics('Cursor', hooksPath, { comments: true, byteOrderMark: false }),
      ...links(hooksPath),
    ],
    skippedHooks: (settings) => malformedHooks(hooksPath, settings),
    examine: (settings) => malformedHooks(hooksPath, settings),
  };
};

function links(hooksPath: string): Diagnostic[] {
  const fix = 'Check that `carapace log` shows its calls. If not, put a copy in place of the link.';
  return [dirname(hooksPath), hooksPath]
    .filter((path) => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink())
    .map((path) => warning('hooks-maybe-off', `${path} is a link, and Cursor may not load hooks through it.`, fix));
}

/** One hook of the wrong form makes Cursor drop the whole file without a word. */
function malformedHooks(path: string, { hooks }: Table): Diagnostic[] {
  const isWellFormed = (hook: unknown): boolean =>
    isTable(hook) && typeof (hook.command ?? hook.prompt) === 'string' && typeof (hook.matcher ?? '') === 'string';
  return Object.entries(isTable(hooks) ? hooks : {})
    .filter(([, listed]) => !Array.isArray(listed) || !listed.every(isWellFormed))
    .map(([event]) =>
      fault(
        'settings-ignored',
        `Cursor runs none of the hooks in ${path}, because hooks.${event} is malformed.`,
        'Make it a list in which each hook has a "command", and any "matcher" is a string.',
      ),
    );
}
