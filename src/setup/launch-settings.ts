import { readDocument, rewrite } from '../config/documents/document.ts';
import { isSame } from '../config/documents/tree.ts';
import type { LaunchedHost } from '../engine/launch/request.ts';
import type { Host } from '../hosts/host.ts';
import { settingsOf } from '../hosts/settings.ts';
import { addEntries } from '../hosts/shared/entries.ts';
import { findHandler } from '../hosts/shared/hook-entries.ts';
import { launcherPath } from '../hosts/shared/paths.ts';
import { findHooks } from './examine.ts';
import { shippedFiles } from './plugin-copy.ts';
import { wrappingEntry } from './wrapping.ts';

/**
 * A host's settings as a launch shows them, and what the user should know before it starts. The hooks are added if they are
 * missing. Carapace's own MCP server and proxy are taken out, because they cannot open the home from inside.
 */
export function settingsForLaunch(
  host: Host,
  home: string,
  cwd: string,
): LaunchedHost & { readonly warnings: readonly string[] } {
  if (typeof host.launch !== 'function') return { host, settings: [], isHooked: false, warnings: [] };
  const { files, commandHooks, pluginFolder, needsTrust, obstacles } = settingsOf(host);
  const documents = files(home).map((file) => ({ file, document: readDocument(file.path, file.format) }));
  const isInstalled = commandHooks
    ? findHandler(documents[0]?.document.value ?? {}, host.name, commandHooks.gate)
    : findHooks({ ...host, ...settingsOf(host) }, home).settings;
  // Only where files can be shown in the place of others does the host see the added hooks.
  const mustInstall = !isInstalled && (needsTrust === true || process.platform !== 'linux');
  const settings = documents.map(({ file: { path, entries, servers }, document }) => {
    const isServer = (entry: (typeof entries)[number]): boolean => entry.holds === 'table';
    const withHooks = addEntries(path, document.value, mustInstall ? [] : entries.filter((entry) => !isServer(entry)));
    const ownServers = [...entries.filter(isServer), ...(servers ? [wrappingEntry(servers, launcherPath(home))] : [])];
    const value = ownServers.reduce((tree, entry) => entry.remove(tree, {}), withHooks);
    const isUnchanged = document.bytes !== undefined && isSame(value, document.value);
    return { path, value, bytes: isUnchanged ? document.bytes : rewrite(document, value) };
  });
  const unchecked = `${host.title} is contained, but its calls will not be checked`;
  const warnings = [
    ...(mustInstall ? [`${unchecked}, since it is not connected. Run \`carapace install ${host.name}\`.`] : []),
    ...obstacles(cwd).flatMap(({ severity, problem, fix }) =>
      severity === 'fault' ? `${unchecked}. ${problem} ${fix}` : [],
    ),
  ];
  const pluginFiles = pluginFolder ? shippedFiles(pluginFolder) : [];
  return { host, settings, pluginFiles, isHooked: warnings.length === 0, warnings };
}
