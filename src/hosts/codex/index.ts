import type { Host } from '../host.ts';
import { HOOKS } from './hooks.ts';

export const CODEX: Host = {
  name: 'codex',
  title: 'Codex',
  hooks: HOOKS,
  loadSettings: async () => (await import('./settings.ts')).SETTINGS,
  protection: {
    hookFiles: ['.codex/hooks.json'],
    settings: '.codex .codex/config.toml .codex/hooks.json .codex/rules/',
    credentials: '.codex/auth.json',
    projectFolder: '.codex',
    standingFiles: {
      anywhere: 'AGENTS.override.md .codex/skills/ .codex/agents/ .codex/prompts/',
      inHome: `.codex/AGENTS.md .codex/AGENTS.override.md .codex/instructions.md .codex/skills/ .codex/agents/ .codex/prompts/
        .codex/memories/ .codex/automations/ .codex/plugins/**/SKILL.md`,
    },
    settingsVariables: { CODEX_HOME: '.codex' },
    commandLine: {
      program: 'codex',
      disablesGuard: ['--disable=*hooks|-c=*hooks*|--config=*hooks*', 'features disable *hooks'],
      skipsPrompts: ['--yolo|--dangerously-bypass-approvals-and-sandbox'],
      serverFile: '.codex/config.toml',
    },
  },
};
