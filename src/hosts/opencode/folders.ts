import { homedir } from 'node:os';
import { join } from 'node:path';
import { type Environment, pathFromEnv } from '../shared/paths.ts';

const under =
  (variable: string, usual: string) =>
  (env: Environment): string =>
    join(pathFromEnv(variable, env) ?? join(homedir(), usual), 'opencode');

/** Holds the user's own settings. */
export const configFolder = under('XDG_CONFIG_HOME', '.config');
/** Holds the logins and the conversations. */
export const dataFolder = under('XDG_DATA_HOME', '.local/share');
export const cacheFolder = under('XDG_CACHE_HOME', '.cache');

/** A second folder of the user's settings, which opencode loads after those of a project. */
export function homeFolder(env: Environment): string {
  return join(pathFromEnv('OPENCODE_TEST_HOME', env) ?? homedir(), '.opencode');
}
