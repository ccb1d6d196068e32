import { homedir } from 'node:os';
import { join } from 'node:path';
import { readDocument } from '../config/documents/document.ts';
import { shellWord } from '../setup/launcher.ts';
import { type Server, type ServerDialect, surveyServers } from '../setup/wrapping.ts';
import { type Host, pathFromEnv, type SettingsFile } from './host.ts';

/** The name under which the files given to `--config` are logged and their receipts kept. */
export const OTHER_CLIENT = 'config';

const USUAL: ServerDialect = { tables: [['mcpServers']] };

function inAppData(...path: string[]): string {
  return process.platform === 'darwin'
    ? join(homedir(), 'Library', 'Application Support', ...path)
    : join(pathFromEnv('XDG_CONFIG_HOME') ?? join(homedir(), '.config'), ...path);
}

function client(name: string, title: string, path: () => string, servers = USUAL): Host {
  return {
    name,
    title,
    nextSteps: [`Restart ${title}.`],
    files: () => [{ path: path(), format: 'jsonc', entries: [], servers }],
    obstacles: () => [],
  };
}

/** Clients that Carapace has no hooks in. All it can do there is stand in front of their MCP servers. */
export const CLIENTS: readonly Host[] = [
  client('claude-desktop', 'Claude Desktop', () => inAppData('Claude', 'claude_desktop_config.json')),
  client('cursor', 'Cursor', () => join(homedir(), '.cursor', 'mcp.json')),
  client('vscode', 'VS Code', () => inAppData('Code', 'User', 'mcp.json'), { tables: [['servers']] }),
  client('windsurf', 'Windsurf', () => join(homedir(), '.codeium', 'windsurf', 'mcp_config.json')),
];

export function clientAt(path: string): Host {
  return {
    ...client(OTHER_CLIENT, path, () => path, { tables: [['mcpServers'], ['servers']] }),
    nextSteps: ['Restart the client that reads it.'],
  };
}

export function isClient(host: Host): boolean {
  return !host.hooks && !host.hasPlugin;
}

/** What follows `carapace install` to wrap this host's servers. */
export function wrapArguments(host: Host): string {
  if (host.name === OTHER_CLIENT) return `--config ${shellWord(host.title)}`;
  return isClient(host) ? host.name : `${host.name} --proxy`;
}

export function serversIn({ path, format, servers }: SettingsFile): Server[] {
  return servers ? surveyServers(readDocument(path, format).value, servers) : [];
}

/** A host with hooks has its servers wrapped only on request. Once some are, the rest follow. */
export function isWrapping(host: Host, servers: readonly Server[]): boolean {
  return isClient(host) || servers.some(({ launcher }) => launcher !== undefined);
}
