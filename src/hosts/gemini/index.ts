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
    instructionFile: 'GEMINI.md',
    settingsVariables: { GEMINI_CLI_HOME: '.' },
    commandLine: {
      program: 'gemini',
      disablesGuard: [],
      skipsPrompts: ['-y|--yolo|--approval-mode=yolo'],
      serverFile: '.gemini/settings.json',
    },
  },
};
