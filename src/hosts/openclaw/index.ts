import type { Host } from '../host.ts';
import { HOOKS } from './hooks.ts';

export const OPENCLAW: Host = {
  name: 'openclaw',
  title: 'OpenClaw',
  hooks: HOOKS,
  loadSettings: async () => (await import('./settings.ts')).SETTINGS,
  protection: {
    hookFiles: ['.openclaw/openclaw.json'],
    settings: '.openclaw .openclaw/openclaw.json',
    credentials: '.openclaw/credentials/',
    settingsVariables: {
      OPENCLAW_STATE_DIR: '.openclaw',
      OPENCLAW_HOME: '.',
      OPENCLAW_CONFIG_PATH: '.openclaw/openclaw.json',
    },
    commandLine: {
      program: 'openclaw',
      disablesGuard: ['config set|unset plugins|plugins.enabled|plugins.load*|plugins.entries|*carapace*'],
      skipsPrompts: [],
      serverFile: '.openclaw/openclaw.json',
    },
  },
};
