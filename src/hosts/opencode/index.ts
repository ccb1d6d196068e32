import type { Host } from '../host.ts';
import { IS_ON } from '../shared/variables.ts';
import { HARMLESS_SETTINGS } from './harmless-settings.ts';
import { HOOKS } from './hooks.ts';

/** Gives each name in both kinds of folder from which opencode loads settings. */
const inConfigFolders = (names: string): string => names.replace(/\S+/g, '.opencode/$& .config/opencode/$&');

const INSTRUCTIONS = 'AGENTS.md agent/ agents/ mode/ modes/ command/ commands/ skill/ skills/';

export const OPENCODE: Host = {
  name: 'opencode',
  title: 'opencode',
  hooks: HOOKS,
  launch: async () => (await import('./launch.ts')).launchProfile,
  protection: {
    hookFiles: ['.opencode/opencode.json'],
    // opencode installs the packages that such a folder's `package.json` lists, and keeps the plugins from npm in its cache.
    settings: `.opencode opencode.json opencode.jsonc .config/opencode/config.json .config/opencode/config .opencode/bin/
      ${inConfigFolders('tui.json tui.jsonc plugin/ plugins/ tool/ tools/ package.json node_modules/')}
      .cache/opencode/packages/ .cache/opencode/bin/ .cache/opencode/models.json`,
    harmlessSettings: HARMLESS_SETTINGS,
    // The database holds the tokens of an opencode account beside the conversations.
    credentials:
      '.local/share/opencode/auth.json .local/share/opencode/mcp-auth.json .local/share/opencode/opencode*.db*',
    projectFolders: '.opencode',
    standingFiles: {
      anywhere: `CONTEXT.md ${INSTRUCTIONS.replace(/\S+/g, '.opencode/$&')}`,
      inHome: inConfigFolders(INSTRUCTIONS),
    },
    settingsVariables: {
      OPENCODE_TEST_HOME: '.',
      OPENCODE_CONFIG: '.config/opencode/opencode.json',
      OPENCODE_CONFIG_DIR: '.config/opencode',
      XDG_CONFIG_HOME: '.config',
      XDG_DATA_HOME: '.local/share',
    },
    commandLine: {
      programs: ['opencode', 'opencode-ai'],
      disablesGuard: ['--pure'],
      disablingVariables: {
        OPENCODE_PURE: IS_ON,
        // Each of these can add a plugin that loads after Carapace's, in the same process.
        OPENCODE_CONFIG_CONTENT: /./,
        OPENCODE_AUTH_CONTENT: /./,
        OPENCODE_TEST_MANAGED_CONFIG_DIR: /./,
      },
      loadsSettings: ['plugin|plug *', 'attach', '--attach'],
      // A slash command runs the shell lines in its text and its arguments before any hook or prompt.
      skipsPrompts: ['--auto|--yolo|--dangerously-skip-permissions', '--command'],
      startsNoAgent:
        /^(?:models|stats|export|completion|debug paths|(?:mcp|agent|session|auth|providers) (?:list|ls)) /,
      serverFile: '.config/opencode/opencode.json',
    },
  },
};
