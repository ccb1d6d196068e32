import type { Host } from '../host.ts';
import { HOOKS } from './hooks.ts';

/** What an agent loads from its workspace. Each agent has one, by default in OpenClaw's own folder. */
const WORKSPACE_FILES = `AGENTS.md SOUL.md IDENTITY.md USER.md TOOLS.md HEARTBEAT.md BOOT.md BOOTSTRAP.md MEMORY.md memory.md
  DREAMS.md memory/**/*.md skills/**/*.md`;

export const OPENCLAW: Host = {
  name: 'openclaw',
  title: 'OpenClaw',
  hooks: HOOKS,
  loadSettings: async () => (await import('./settings.ts')).SETTINGS,
  protection: {
    hookFiles: ['.openclaw/openclaw.json'],
    settings: '.openclaw .openclaw/openclaw.json',
    credentials: '.openclaw/credentials/',
    standingFiles: {
      atRoot: WORKSPACE_FILES,
      inHome: `.openclaw/skills/ .openclaw/cron/jobs.json ${WORKSPACE_FILES.replace(/\S+/g, '.openclaw/workspace*/$&')}`,
    },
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
