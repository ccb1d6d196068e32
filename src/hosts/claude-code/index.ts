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
    instructionFile: 'CLAUDE.md',
    settingsVariables: { CLAUDE_CONFIG_DIR: '.claude' },
    commandLine: {
      program: 'claude',
      disablesGuard: ['--bare|--setting-sources|--settings=*disableAllHooks*'],
      skipsPrompts: ['--dangerously-skip-permissions|--permission-mode=bypassPermissions'],
      serverFile: '.claude.json',
    },
  },
};
