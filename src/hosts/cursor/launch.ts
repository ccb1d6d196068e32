import { homedir } from 'node:os';
import { join } from 'node:path';
import type { LaunchProfile } from '../shared/launch-profile.ts';
import type { Environment } from '../shared/paths.ts';

/** This is for Cursor's command line. Its editor has a window, which the sandbox does not allow. */
export function launchProfile(env: Environment): LaunchProfile {
  const folder = join(homedir(), '.cursor');
  return {
    folder,
    readOnly: 'hooks.json mcp.json *.sh *.py *.js hooks/ rules/ commands/ agents/ skills/ plugins/',
    readOnlyInHome: '.config/cursor/auth.json .agents/skills/ Library/Keychains/',
    // Its record of which folders and MCP servers are trusted lies among the transcripts, so they are not shared.
    shared: [],
    lasting: 'chats/ projects/',
    logins: '',
    // It rewrites this file at every start.
    mixedFile: { path: join(folder, 'cli-config.json'), keptKeys: [['model'], ['hasChangedDefaultModel']] },
    variables: 'CURSOR_API_* CURSOR_AUTH_TOKEN',
    setVariables: { NO_OPEN_BROWSER: '1' },
    domains: '*.cursor.sh',
    optionalDomains: 'downloads.cursor.com *.sentry.io',
    startupDomains: 'cursor.com',
    headlessOptions: '-p --print',
    modelOf: () => ({ urls: [env.CURSOR_API_ENDPOINT] }),
  };
}
