import { homedir } from 'node:os';
import { join } from 'node:path';
import { at, listAt, without, withValue } from '../config/documents/tree.ts';
import { launcherPath } from '../setup/launcher.ts';
import { pluginFolder } from '../setup/plugin-copy.ts';
import { type Entry, itemEntry, serverEntry } from './entries.ts';
import { type Host, hookSwitches, pathFromEnv } from './host.ts';

const ID = 'carapace';

function configPath(): string {
  const profile = process.env.OPENCLAW_PROFILE?.trim();
  const folder = profile && profile.toLowerCase() !== 'default' ? `.openclaw-${profile}` : '.openclaw';
  const state = pathFromEnv('OPENCLAW_STATE_DIR') ?? join(pathFromEnv('OPENCLAW_HOME') ?? homedir(), folder);
  return pathFromEnv('OPENCLAW_CONFIG_PATH') ?? join(state, 'openclaw.json');
}

const PLUGIN_PATH = ['plugins', 'entries', ID];
const PLUGIN: Entry = {
  path: PLUGIN_PATH,
  holds: 'table',
  add: (settings) =>
    withValue(
      withValue(settings, [...PLUGIN_PATH, 'enabled'], true),
      [...PLUGIN_PATH, 'hooks', 'allowConversationAccess'],
      true,
    ),
  remove: (settings, original) => without(settings, PLUGIN_PATH, original),
};

const ALLOW_LIST = itemEntry(['plugins', 'allow'], ID, (id) => id === ID);
/** With no list, or an empty one, every plugin may load. Starting a list would shut the user's others out. */
const ALLOWED: Entry = {
  ...ALLOW_LIST,
  add: (settings) => (listAt(settings, ALLOW_LIST.path).length > 0 ? ALLOW_LIST.add(settings) : settings),
  // Emptying the list would let every plugin in.
  remove: (settings, original) =>
    listAt(settings, ALLOW_LIST.path).length > 1 ? ALLOW_LIST.remove(settings, original) : settings,
};

export const OPENCLAW: Host = {
  name: 'openclaw',
  title: 'OpenClaw',
  program: 'openclaw',
  hasPlugin: true,
  nextSteps: ['Restart the Gateway: `openclaw gateway restart`.'],
  files(home) {
    const folder = pluginFolder(home);
    const isOurs = (path: unknown): boolean => path === folder || String(path).endsWith('/.carapace/openclaw-plugin');
    const entries = [
      itemEntry(['plugins', 'load', 'paths'], folder, isOurs),
      PLUGIN,
      ALLOWED,
      serverEntry(['mcp', 'servers'], launcherPath(home)),
    ];
    return [
      { path: configPath(), format: 'json5', entries, servers: { tables: [['mcp', 'servers']], defaultsToSse: true } },
    ];
  },
  obstacles: () =>
    hookSwitches([configPath()], 'json5', (settings) => [
      at(settings, ['plugins', 'enabled']) === false && 'plugins.enabled is false',
      listAt(settings, ['plugins', 'deny']).includes(ID) && 'plugins.deny lists it',
    ]),
};
