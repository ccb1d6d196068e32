import type { Host } from '../host.ts';
import { HARMLESS_SETTINGS } from './harmless-settings.ts';
import { HOOKS } from './hooks.ts';

export const COPILOT: Host = {
  name: 'copilot',
  title: 'Copilot CLI',
  hooks: HOOKS,
  launch: async () => (await import('./launch.ts')).launchProfile,
  protection: {
    hookFiles: ['.copilot/hooks/carapace.json'],
    // The program unpacks its own code into the cache, and runs it from there.
    settings: `.copilot .copilot/hooks/ .copilot/settings.json .copilot/permissions-config.json .copilot/lsp-config.json
      .copilot/config.json .copilot/installed-plugins/ .copilot/extensions/ .copilot/pkg/ .cache/copilot/pkg/ caches/copilot/pkg/
      .github/hooks/ .github/extensions/ .github/copilot .github/copilot/settings.json .github/copilot/settings.local.json
      .github/lsp.json .copilot/session-state/*/extensions/`,
    harmlessSettings: HARMLESS_SETTINGS,
    // On a machine with no keychain, the first holds the login's token.
    credentials: '.copilot/config.json .copilot/mcp-oauth-config/ .copilot/mcp-secrets/',
    projectFolders: '.github/hooks .github/copilot .github/extensions',
    standingFiles: {
      anywhere: '.github/copilot-instructions.md .github/instructions/ .github/agents/ .github/skills/',
      inHome: `.copilot/copilot-instructions.md .copilot/instructions/ .copilot/agents/ .copilot/skills/
        .copilot/installed-plugins/**/SKILL.md .copilot/installed-plugins/**/*.agent.md`,
    },
    settingsVariables: { COPILOT_HOME: '.copilot' },
    profileStem: 'copilot',
    commandLine: {
      programs: ['copilot'],
      disablesGuard: ['--config-dir', 'config disableAllHooks true|on !--rm', 'config disabledHooks * !--rm'],
      // The program's code is then loaded from this folder.
      disablingVariables: { COPILOT_CLI_DIST_DIR: /./ },
      loadsSettings: ['--plugin-dir|--extension-sdk-path|--trust-folder', 'config * *', 'config --rm'],
      skipsPrompts: ['--yolo|--allow-all|--allow-all-tools'],
      startsNoAgent: /^(?:help|version|completion|config --list|(?:mcp|plugin|skill|sessions) (?:list|get)) /,
      serverFile: '.copilot/mcp-config.json',
    },
  },
};
