import type { Host } from '../host.ts';
import { HARMLESS_SETTINGS } from './harmless-settings.ts';
import { HOOKS } from './hooks.ts';

export const GEMINI: Host = {
  name: 'gemini',
  title: 'Gemini CLI',
  hooks: HOOKS,
  launch: async () => (await import('./launch.ts')).launchProfile,
  protection: {
    hookFiles: ['.gemini/settings.json'],
    settings: `.gemini .gemini/settings.json .gemini/trustedfolders.json .gemini/trusted_hooks.json .gemini/policies/ .gemini/hooks/
      .gemini/extensions/ gemini-cli/settings.json gemini-cli/system-defaults.json`,
    harmlessSettings: HARMLESS_SETTINGS,
    credentials: '.gemini/oauth_creds.json .gemini/gemini-credentials.json .gemini/*-oauth-tokens*.json',
    projectFolders: '.gemini',
    standingFiles: {
      anywhere: 'GEMINI.md .gemini/system.md .gemini/commands/ .gemini/agents/ .gemini/skills/',
      inHome: `.gemini/GEMINI.md .gemini/system.md .gemini/commands/ .gemini/agents/ .gemini/skills/ .gemini/tmp/*/memory/
        .gemini/extensions/*/GEMINI.md .gemini/extensions/*/commands/ .gemini/extensions/*/agents/ .gemini/extensions/*/skills/`,
    },
    settingsVariables: {
      GEMINI_CLI_HOME: '.',
      GEMINI_CLI_SYSTEM_SETTINGS_PATH: '/etc/gemini-cli/settings.json',
      GEMINI_CLI_SYSTEM_DEFAULTS_PATH: '/etc/gemini-cli/system-defaults.json',
      GEMINI_CLI_TRUSTED_FOLDERS_PATH: '.gemini/trustedFolders.json',
    },
    profileStem: 'gemini',
    commandLine: {
      programs: ['gemini', 'gemini-cli'],
      disablesGuard: [],
      // Gemini CLI runs no hook in a folder that it does not trust.
      disablingVariables: { GEMINI_CLI_TRUST_WORKSPACE: /^(?!(?:true)?$)/ },
      loadsSettings: ['--policy|--admin-policy'],
      skipsPrompts: ['-y|--yolo|--approval-mode=yolo'],
      startsNoAgent: /^(?:mcp|extensions?|skills?|models) list /,
      serverFile: '.gemini/settings.json',
    },
  },
};
