import { homedir } from 'node:os';
import { join } from 'node:path';
import { readTableOrEmpty } from '../../config/documents/document.ts';
import { at, type Table } from '../../config/documents/tree.ts';
import { isWithin } from '../../core/actions/context.ts';
import { fieldsOf } from '../../core/text/json.ts';
import type { LaunchPlace, LaunchProfile } from '../shared/launch-profile.ts';
import { type Environment, pathFromEnv } from '../shared/paths.ts';

const BASE_URLS = ['', 'BEDROCK_', 'VERTEX_', 'FOUNDRY_'].map((provider) => `ANTHROPIC_${provider}BASE_URL`);
/** Claude Code shortens a longer name with a hash of its own. */
const MAX_PROJECT_NAME = 200;

/** The answers to its questions on a first run. */
const ANSWERS = `hasCompletedOnboarding lastOnboardingVersion lastReleaseNotesSeen theme oauthAccount customApiKeyResponses
  bypassPermissionsModeAccepted tipsHistory`;
const PROJECT_ANSWERS = 'hasTrustDialogAccepted hasCompletedProjectOnboarding projectOnboardingSeenCount';

export function launchProfile(env: Environment, { cwd, workspace, mainCheckout }: LaunchPlace): LaunchProfile {
  const moved = pathFromEnv('CLAUDE_CONFIG_DIR', env);
  const projects = [...new Set([cwd, workspace])];
  // A repository's worktrees share the memory of its main checkout.
  const names = [...new Set([...projects, mainCheckout])].map((path) => path.replace(/[^a-z\d]/gi, '-'));
  return {
    folder: moved ?? join(homedir(), '.claude'),
    readOnly: `settings.json remote-settings.json keybindings.json *.md *.sh *.py *.js *.mjs hooks/ scripts/ plugins/ rules/
      commands/ agents/ skills/ output-styles/ themes/`,
    readOnlyInHome: '.agents/skills/ Library/Keychains/',
    // The transcripts of other projects stay out of sight.
    shared: names.some((name) => name.length > MAX_PROJECT_NAME)
      ? ['projects/']
      : names.map((name) => `projects/${name}/`),
    lasting: 'history.jsonl file-history/ plans/ tasks/ todos/ paste-cache/ cache/',
    logins: '.credentials.json',
    mixedFile: {
      path: join(moved ?? homedir(), '.claude.json'),
      shown(settings) {
        const own = Object.entries(fieldsOf(settings.projects)).filter(([path]) => isWithin(cwd, path));
        return { ...settings, projects: Object.fromEntries(own) };
      },
      keptKeys: [
        ...ANSWERS.split(/\s+/).map((key) => [key]),
        ...projects.flatMap((path) => PROJECT_ANSWERS.split(' ').map((key) => ['projects', path, key])),
      ],
    },
    variables: 'ANTHROPIC_* CLAUDE_* DISABLE_* ENABLE_* MAX_*_TOKENS MCP_*TIMEOUT BASH_*_MS BASH_MAX_* API_TIMEOUT_MS',
    // With the first, root may skip the host's prompts. The others stop downloads that could not be kept.
    setVariables: {
      IS_SANDBOX: '1',
      DISABLE_AUTOUPDATER: '1',
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
    },
    domains: 'api.anthropic.com platform.claude.com',
    optionalDomains: '*.datadoghq.com *.sentry.io statsig.anthropic.com downloads.claude.ai',
    startupDomains: 'raw.githubusercontent.com',
    headlessOptions: '-p --print',
    // Its sandbox needs Unix sockets. The flag outranks a project's settings.
    withoutOwnSandbox: (args, [user]) =>
      [user, ...projects.flatMap(projectSettings)].some((settings) => at(settings, ['sandbox', 'enabled']) === true)
        ? ['--settings', '{"sandbox":{"enabled":false}}', ...args]
        : undefined,
    modelOf: ([settings]) => ({ urls: BASE_URLS.flatMap((name) => [env[name], at(settings, ['env', name])]) }),
  };
}

/** Claude Code reports a faulty file itself, and ignores it. */
function projectSettings(folder: string): Table[] {
  return ['settings.json', 'settings.local.json'].map((name) =>
    readTableOrEmpty(join(folder, '.claude', name), 'jsonc'),
  );
}
