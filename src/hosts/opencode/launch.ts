import { join, relative } from 'node:path';
import { readTableOrEmpty } from '../../config/documents/document.ts';
import { isSame, type Table } from '../../config/documents/tree.ts';
import { isWithin } from '../../core/actions/context.ts';
import { parseSettings } from '../../core/actions/settings-changes.ts';
import { fieldsOf } from '../../core/text/json.ts';
import type { LaunchPlace, LaunchProfile } from '../shared/launch-profile.ts';
import { type Environment, pathFromEnv, projectFiles } from '../shared/paths.ts';
import { configFolder, dataFolder, homeFolder } from './folders.ts';
import { needsOfProviders } from './providers.ts';

/** opencode wants a `.gitignore` in each folder of settings, for the packages that it installs there. */
const IGNORED = '.gitignore\nbun.lock\nnode_modules\npackage-lock.json\npackage.json\n';

/** opencode itself reports a file that is faulty. */
const tableIn = (path: string): Table => readTableOrEmpty(path, 'jsonc');

export function launchProfile(env: Environment, { cwd, workspace, cache }: LaunchPlace): LaunchProfile {
  const folder = dataFolder(env);
  const config = configFolder(env);
  const [moreFolder, moreFile] = [pathFromEnv('OPENCODE_CONFIG_DIR', env), pathFromEnv('OPENCODE_CONFIG', env)];
  const configFolders = [config, homeFolder(env), ...(moreFolder ? [moreFolder] : [])];
  const configFiles = [
    join(config, 'config.json'),
    ...configFolders.flatMap((path) => [join(path, 'opencode.json'), join(path, 'opencode.jsonc')]),
    ...(moreFile ? [moreFile] : []),
  ];
  const shown = [...configFolders, ...(moreFile ? [moreFile] : [])].map((path) => relative(folder, path));
  const ofProject = projectFiles(cwd, '.opencode').filter((path) => isWithin(path, workspace));
  return {
    folder,
    readOnly: shown.join(' '),
    readOnlyInHome: '.agents/skills/ .claude/skills/ .claude/CLAUDE.md',
    startFiles: Object.fromEntries([...configFolders, ...ofProject].map((path) => [join(path, '.gitignore'), IGNORED])),
    // One database holds the conversations of all projects, so none is shared.
    shared: [],
    lasting: 'snapshot/ storage/ tool-output/ plans/ log/',
    logins: 'auth.json mcp-auth.json',
    isSafeLogin: (before, after) => isSame(settingsServersIn(before), settingsServersIn(after)),
    variables: 'OPENCODE_* XDG_CONFIG_HOME XDG_DATA_HOME',
    // A database and its journal cannot be kept as single files, and an update could not be kept at all.
    setVariables: {
      OPENCODE_DB: join(cache, 'opencode.db'),
      XDG_STATE_HOME: join(cache, 'state'),
      OPENCODE_DISABLE_AUTOUPDATE: '1',
    },
    domains: 'opencode.ai models.opencode.ai',
    optionalDomains: '*.sentry.io',
    startupDomains: 'registry.npmjs.org',
    modelOf: () => needsOfProviders(configFiles.map(tableIn), tableIn(join(folder, 'auth.json')), env),
  };
}

/** A login of the type `wellknown` names a server whose settings opencode loads at each start, and those can run code. */
function settingsServersIn(logins: string): unknown {
  const parsed = parseSettings(logins, 'json');
  return parsed ? Object.entries(parsed).filter(([, login]) => fieldsOf(login).type === 'wellknown') : logins;
}
