import type { Host } from '../host.ts';
import { HARMLESS_SETTINGS } from './harmless-settings.ts';
import { HOOKS } from './hooks.ts';

export const CODEX: Host = {
  name: 'codex',
  title: 'Codex',
  hooks: HOOKS,
  launch: async () => (await import('./launch.ts')).launchProfile,
  protection: {
    hookFiles: ['.codex/hooks.json'],
    settings: `.codex .codex/config.toml .codex/*.config.toml .codex/managed_config.toml .codex/requirements.toml .codex/hooks.json
      .codex/hooks/ .codex/rules/ .codex/plugins/ .codex/shell_snapshots/`,
    harmlessSettings: HARMLESS_SETTINGS,
    credentials: '.codex/auth.json .codex/.credentials.json .codex/secrets/',
    projectFolders: '.codex',
    standingFiles: {
      anywhere: 'AGENTS.override.md .codex/skills/ .codex/agents/ .codex/prompts/',
      inHome: `.codex/AGENTS.md .codex/AGENTS.override.md .codex/instructions.md .codex/skills/ .codex/agents/ .codex/prompts/
        .codex/memories/ .codex/automations/ .codex/plugins/**/SKILL.md`,
    },
    settingsVariables: { CODEX_HOME: '.codex' },
    profileStem: 'codex',
    commandLine: {
      programs: ['codex'],
      disablesGuard: [
        '--disable=*hooks|-c=hooks*|--config=hooks*|-c=*features*hooks*|--config=*features*hooks*',
        'features disable *hooks',
        // Codex skips a hook that is not trusted, and keeps its trust in the user's config.
        '--ignore-user-config',
      ],
      loadsSettings: ['--ignore-rules|--dangerously-bypass-hook-trust'],
      profileOption: '-p --profile',
      overrides: { options: '-c --config', format: 'toml' },
      skipsPrompts: [
        '--yolo|--dangerously-bypass-approvals-and-sandbox|--sandbox=danger-full-access|-s=danger-full-access',
      ],
      startsNoAgent: /^(?:doctor|help|completion|login status|mcp (?:list|get)|(?:features|plugin) list) /,
      serverFile: '.codex/config.toml',
    },
  },
};
