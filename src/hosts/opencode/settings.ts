import { join } from 'node:path';
import { at, isSame, listAt, type Table, without, withValue } from '../../config/documents/tree.ts';
import { type Diagnostic, fault } from '../shared/diagnostics.ts';
import { type Entry, itemEntry, serverEntry } from '../shared/entries.ts';
import type { HostSettings } from '../shared/host-settings.ts';
import { type Environment, launcherPath } from '../shared/paths.ts';
import { homeFolder } from './folders.ts';
import { HOOKS } from './hooks.ts';

const PLUGIN_FOLDER = 'opencode-plugin';
const PLUGIN_FILE = `/${PLUGIN_FOLDER}/carapace.js`;
const SCHEMA_URL = 'https://opencode.ai/config.json';

/**
 * The files in `~/.config/opencode` would be a worse place. Their lists of plugins replace each other, a variable moves
 * them, and their plugins run before a project's, which could then change a call that has been checked.
 */
const settingsPath = (env: Environment): string => join(homeFolder(env), 'opencode.json');

const isOurPlugin = (item: unknown): boolean => String([item].flat()[0]).endsWith(PLUGIN_FILE);

/** opencode runs on without a plugin that is gone, but does not start if a `{file:…}` is. The option is there only for that. */
function pluginEntry(home: string): Entry {
  const file = home + PLUGIN_FILE;
  return itemEntry(['plugin'], [file, { mustExist: `{file:${file}}` }], isOurPlugin);
}

/** opencode adds this key to a file that lacks it, and `uninstall` could then not put the file back as it was. */
const SCHEMA: Entry = {
  path: ['$schema'],
  holds: 'value',
  add: (settings) => (settings.$schema ? settings : withValue(settings, SCHEMA.path, SCHEMA_URL)),
  remove(settings: Table, original: Table) {
    const isOurs = listAt(settings, ['plugin']).some(isOurPlugin) && settings.$schema === SCHEMA_URL;
    return isOurs && !original.$schema ? without(settings, SCHEMA.path, original) : settings;
  },
};

/** opencode takes a server's program and its arguments as one list. */
const SERVER_SHAPE = {
  keysFor: (launcher: string): Table => ({ type: 'local', command: [launcher, 'mcp'] }),
  isOurs(server: unknown): boolean {
    const [program, ...args] = listAt(server, ['command']);
    return String(program).endsWith('/bin/carapace') && isSame(args, ['mcp']);
  },
};

export const settingsIn = (env: Environment): HostSettings => ({
  program: 'opencode',
  pluginFolder: PLUGIN_FOLDER,
  canary: {
    event: (tool, cwd) => ({ ...HOOKS.eventBefore(tool, {}), session_id: 'doctor', cwd }),
    denialIn: (reply) => (at(reply, ['decision']) === 'deny' ? at(reply, ['reason']) : undefined),
  },
  nextSteps: ['Restart opencode.'],
  files(home) {
    // `SCHEMA` comes first, because it is removed only while the plugin is listed.
    const entries = [SCHEMA, pluginEntry(home), serverEntry(['mcp'], launcherPath(home), SERVER_SHAPE)];
    return [{ path: settingsPath(env), format: 'jsonc', entries }];
  },
  obstacles: () => pureMode(env),
});

function pureMode(env: Environment): Diagnostic[] {
  if (!/^(?:1|true|yes|on|y)$/i.test(env.OPENCODE_PURE ?? '')) return [];
  return [fault('hooks-off', 'OPENCODE_PURE is set, so opencode loads no plugin.', 'Unset that variable.')];
}
