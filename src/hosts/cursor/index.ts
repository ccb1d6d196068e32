import type { Host } from '../host.ts';
import { HARMLESS_SETTINGS } from './harmless-settings.ts';
import { HOOKS } from './hooks.ts';

export const CURSOR: Host = {
  name: 'cursor',
  title: 'Cursor',
  hooks: HOOKS,
  launch: async () => (await import('./launch.ts')).launchProfile,
  protection: {
    hookFiles: ['.cursor/hooks.json', '.cursor/mcp.json'],
    settings: `.cursor .cursor/hooks.json .cursor/hooks/ .cursor/cli.json .cursor/cli-config.json .cursor/permissions.json
      .cursor/sandbox.json .cursor/plugins/ .config/cursor/cli-config.json etc/cursor/hooks.json
      application?support/cursor/hooks.json`,
    harmlessSettings: HARMLESS_SETTINGS,
    // The editor keeps its login in the database of its state.
    credentials: '.cursor/auth.json .config/cursor/auth.json cursor/user/globalstorage/state.vscdb*',
    projectFolders: '.cursor',
    standingFiles: {
      anywhere: '.cursorrules .cursor/rules/ .cursor/commands/ .cursor/agents/ .cursor/skills/ .cursor/BUGBOT.md',
      inHome: '.cursor/rules/ .cursor/commands/ .cursor/agents/ .cursor/skills/',
    },
    commandLine: {
      // It is also installed as `agent`, but so are many other programs.
      programs: ['cursor-agent'],
      disablesGuard: [],
      loadsSettings: ['--plugin-dir'],
      skipsPrompts: ['-f|--force|--yolo'],
      startsNoAgent: /^(?:status|whoami|about|models|ls|mcp (?:list|list-tools)) /,
      serverFile: '.cursor/mcp.json',
    },
  },
};
