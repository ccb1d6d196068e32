import type { Host } from '../host.ts';
import { HOOKS } from './hooks.ts';

export const CLAUDE_CODE: Host = {
  name: 'claude-code',
  title: 'Claude Code',
  hooks: HOOKS,
  loadSettings: async () => (await import('./settings.ts')).SETTINGS,
  protection: {
    hookFiles: ['.claude/settings.json'],
    settings: '.claude .claude/settings*.json .claude/hooks/ .claude.json managed-settings.json',
    credentials: '.claude/.credentials.json',
    projectFolder: '.claude',
    standingFiles: {
      anywhere: `CLAUDE.md CLAUDE.local.md .claude/rules/ .claude/commands/ .claude/agents/ .claude/skills/ .claude/output-styles/
        .claude/agent-memory*/ .claude/loop.md .claude/scheduled_tasks.json`,
      inHome: `.claude/CLAUDE.md .claude/rules/ .claude/commands/ .claude/agents/ .claude/skills/ .claude/output-styles/
        .claude/agent-memory/ .claude/loop.md .claude/scheduled-tasks/ .claude/projects/*/memory/ .claude/plugins/**/SKILL.md
        .claude/plugins/**/commands/*.md .claude/plugins/**/agents/*.md`,
    },
    settingsVariables: { CLAUDE_CONFIG_DIR: '.claude' },
    commandLine: {
      program: 'claude',
      disablesGuard: ['--bare|--setting-sources|--settings=*disableAllHooks*'],
      skipsPrompts: ['--dangerously-skip-permissions|--permission-mode=bypassPermissions'],
      serverFile: '.claude.json',
    },
  },
};
