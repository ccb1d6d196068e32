import type { Host } from '../host.ts';
import { HOOKS } from './hooks.ts';

export const GEMINI: Host = {
  name: 'gemini',
  title: 'Gemini CLI',
  hooks: HOOKS,
  loadSettings: async () => (await import('./settings.ts')).SETTINGS,
  protection: {
    hookFiles: ['.gemini/settings.json'],
    settings: '.gemini .gemini/settings.json .gemini/trustedfolders.json .gemini/policies/',
    credentials: '.gemini/oauth_creds.json',
    projectFolder: '.gemini',
    standingFiles: {
      anywhere: 'GEMINI.md .gemini/system.md .gemini/commands/ .gemini/agents/ .gemini/skills/',
      inHome: `.gemini/GEMINI.md .gemini/system.md .gemini/commands/ .gemini/agents/ .gemini/skills/ .gemini/tmp/*/memory/
        .gemini/extensions/*/GEMINI.md .gemini/extensions/*/commands/ .gemini/extensions/*/agents/ .gemini/extensions/*/skills/`,
    },
    settingsVariables: { GEMINI_CLI_HOME: '.' },
    commandLine: {
      program: 'gemini',
      disablesGuard: [],
      skipsPrompts: ['-y|--yolo|--approval-mode=yolo'],
      serverFile: '.gemini/settings.json',
    },
  },
};
