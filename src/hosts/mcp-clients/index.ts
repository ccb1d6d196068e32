import type { HostProtection } from '../../core/actions/host-protection.ts';
import type { Host } from '../host.ts';
import type { ServerFile } from '../shared/host-settings.ts';

const APP_DATA_FOLDERS = ['.config', 'Library/Application Support'];

function client(name: string, title: string, file: ServerFile, protection: Omit<HostProtection, 'hookFiles'>): Host {
  const hookFiles = file.base === 'home' ? [file.path] : APP_DATA_FOLDERS.map((folder) => `${folder}/${file.path}`);
  const settingsVariables: Record<string, string> = file.base === 'home' ? {} : { XDG_CONFIG_HOME: '.config' };
  return {
    name,
    title,
    protection: { ...protection, hookFiles, settingsVariables },
    serverFile: file,
  };
}

/** The clients that have no Carapace hooks. Carapace can only put its proxy in front of their MCP servers. */
export const MCP_CLIENTS: readonly Host[] = [
  client(
    'claude-desktop',
    'Claude Desktop',
    { base: 'app-data', path: 'Claude/claude_desktop_config.json', table: 'mcpServers' },
    { settings: '.config/claude application?support/claude claude_desktop_config.json' },
  ),
  client(
    'vscode',
    'VS Code',
    { base: 'app-data', path: 'Code/User/mcp.json', table: 'servers' },
    {
      settings: '.config/code .config/code/user application?support/code application?support/code/user',
      standingFiles: {
        anywhere: '.github/prompts/ .github/chatmodes/',
        inHome: '.config/Code/User/prompts/ Library/Application*Support/Code/User/prompts/',
      },
    },
  ),
  client(
    'windsurf',
    'Windsurf',
    { base: 'home', path: '.codeium/windsurf/mcp_config.json', table: 'mcpServers' },
    {
      settings: '.codeium .codeium/windsurf .codeium/windsurf/hooks.json .windsurf/hooks.json',
      standingFiles: {
        anywhere: '.windsurfrules .windsurf/rules/ .windsurf/workflows/ .windsurf/skills/',
        inHome: '.codeium/windsurf/memories/',
      },
    },
  ),
];
