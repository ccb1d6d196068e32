import { existsSync } from 'node:fs';
import { readDocument } from '../config/documents/document.ts';
import type { SettingsFile } from '../hosts/shared/host-settings.ts';
import { shellWord } from '../hosts/shared/paths.ts';
import { type Server, surveyServers } from '../setup/wrapping.ts';
import { OTHER_CLIENT } from '../store/installed-files.ts';
import type { LoadedHost } from './hosts.ts';

/** Describes any other MCP client, given the file in which it lists its servers. */
export function clientAt(path: string): LoadedHost {
  return {
    name: OTHER_CLIENT,
    title: path,
    nextSteps: ['Restart the client that reads it.'],
    files: () => [{ path, format: 'jsonc', entries: [], servers: { tables: [['mcpServers'], ['servers']] } }],
    obstacles: () => [],
  };
}

/** Whether the host has no hooks or plugin, so that only its MCP servers can be guarded. */
export function isClient(host: LoadedHost): boolean {
  return !host.commandHooks && !host.pluginFolder;
}

/** Whether `install` wraps the host's MCP servers without `--proxy`. */
export function wrapsByDefault(host: LoadedHost): boolean {
  return isClient(host) || host.wrapsByDefault === true;
}

/** Whether the host's servers are wrapped by default, and the file that lists them exists. */
export function hasServersToWrap(host: LoadedHost, home: string): boolean {
  return wrapsByDefault(host) && host.files(home).some(({ path, servers }) => servers && existsSync(path));
}

/** Returns the arguments to `carapace install` that wrap this host's servers. */
export function wrapArguments(host: LoadedHost): string {
  if (host.name === OTHER_CLIENT) return `--config ${shellWord(host.title)}`;
  return wrapsByDefault(host) ? host.name : `${host.name} --proxy`;
}

export function serversIn({ path, format, servers }: SettingsFile): Server[] {
  return servers ? surveyServers(readDocument(path, format).value, servers) : [];
}

/** Whether to wrap the host's servers: if that is asked for, or if some are wrapped already. */
export function isWrapping(host: LoadedHost, servers: readonly Server[], isAsked = wrapsByDefault(host)): boolean {
  return isAsked || servers.some(({ launcher }) => launcher !== undefined);
}
