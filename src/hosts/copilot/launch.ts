import { join } from 'node:path';
import type { LaunchPlace, LaunchProfile } from '../shared/launch-profile.ts';
import type { Environment } from '../shared/paths.ts';
import { copilotFolder } from './folder.ts';

/** The login, and the answers to its questions on a first run. The same file can hold hooks, so it is not written back whole. */
const KEPT_KEYS = 'loggedInUsers lastLoggedInUser copilotTokens firstLaunchAt askedSetupTerminals';
const PLANS = ['', 'individual.', 'business.', 'enterprise.'];

export function launchProfile(env: Environment, { cache }: LaunchPlace): LaunchProfile {
  const folder = copilotFolder(env);
  return {
    folder,
    readOnly: `settings.json lsp-config.json permissions-config.json *.md *.sh *.py *.js hooks/ instructions/ agents/ skills/
      extensions/ installed-plugins/`,
    readOnlyInHome: '.agents/skills/ Library/Keychains/',
    // The sessions of all projects lie in one folder, and a session can hold code that the host runs when it is resumed.
    shared: [],
    lasting: 'session-state/',
    logins: '',
    mixedFile: { path: join(folder, 'config.json'), keptKeys: KEPT_KEYS.split(' ').map((key) => [key]) },
    variables: 'COPILOT_* GH_HOST',
    setVariables: { COPILOT_AUTO_UPDATE: 'false', COPILOT_CACHE_HOME: join(cache, 'copilot') },
    // It checks the login at GitHub's API before it calls the model.
    domains: `api.github.com ${PLANS.map((plan) => `api.${plan}githubcopilot.com`).join(' ')}`,
    optionalDomains: `default.exp-tas.com copilot-telemetry.githubusercontent.com
      ${PLANS.map((plan) => `telemetry.${plan}githubcopilot.com`).join(' ')}`,
    startupDomains: 'registry.npmjs.org',
    headlessOptions: '-p --prompt',
    modelOf: () => ({ urls: [env.COPILOT_PROVIDER_BASE_URL, env.COPILOT_API_URL] }),
  };
}
