import type { Host } from '../host.ts';
import { IS_ON } from '../shared/variables.ts';
import { HARMLESS_SETTINGS } from './harmless-settings.ts';
import { HOOKS } from './hooks.ts';

export const CLAUDE_CODE: Host = {
  name: 'claude-code',
  title: 'Claude Code',
  hooks: HOOKS,
  launch: async () => (await import('./launch.ts')).launchProfile,
  protection: {
    hookFiles: ['.claude/settings.json'],
    settings: `.claude .claude/settings.json .claude/settings.local.json .claude/cowork_settings.json .claude/remote-settings.json
      .claude.json .claude/.config.json managed-settings.json managed-settings.d/ managed-mcp.json .claude/hooks/ .claude/plugins/
      .claude/skills/*/hooks/hooks.json .claude/shell-snapshots/ .claude/session-env/`,
    harmlessSettings: HARMLESS_SETTINGS,
    credentials: '.claude/.credentials.json',
    projectFolders: '.claude',
    standingFiles: {
      anywhere: `CLAUDE.md CLAUDE.local.md .claude/rules/ .claude/commands/ .claude/agents/ .claude/skills/ .claude/output-styles/
        .claude/agent-memory*/ .claude/loop.md .claude/scheduled_tasks.json`,
      inHome: `.claude/CLAUDE.md .claude/rules/ .claude/commands/ .claude/agents/ .claude/skills/ .claude/output-styles/
        .claude/agent-memory/ .claude/loop.md .claude/scheduled-tasks/ .claude/projects/*/memory/ .claude/plugins/**/SKILL.md
        .claude/plugins/**/commands/*.md .claude/plugins/**/agents/*.md`,
    },
    settingsVariables: {
      CLAUDE_CONFIG_DIR: '.claude',
      CLAUDE_SECURESTORAGE_CONFIG_DIR: '.claude',
      CLAUDE_CODE_PLUGIN_CACHE_DIR: '.claude/plugins',
      CLAUDE_CODE_PLUGIN_SEED_DIR: '.claude/plugins',
    },
    profileStem: 'claude',
    commandLine: {
      programs: ['claude', 'claude-code'],
      disablesGuard: ['--bare|--safe-mode|--restricted|--setting-sources'],
      disablingVariables: {
        CLAUDE_CODE_SIMPLE: IS_ON,
        CLAUDE_CODE_SAFE_MODE: IS_ON,
        CLAUDE_CODE_RESTRICTED: IS_ON,
        // The user's settings are then read from another file.
        CLAUDE_CODE_USE_COWORK_PLUGINS: IS_ON,
        // This program is run in place of each hook's command.
        CLAUDE_CODE_SHELL_PREFIX: /./,
      },
      loadsSettings: ['--managed-settings'],
      overrides: { options: '--settings', format: 'json' },
      skipsPrompts: ['--dangerously-skip-permissions|--permission-mode=bypassPermissions'],
      startsNoAgent: /^(?:doctor|auth status|mcp (?:list|get)|plugins? (?:list|validate|details|marketplace list)) /,
      serverFile: '.claude.json',
    },
  },
};
