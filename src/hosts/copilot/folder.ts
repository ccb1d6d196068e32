import { homedir } from 'node:os';
import { join } from 'node:path';
import { type Environment, pathFromEnv } from '../shared/paths.ts';

/** The folder in which Copilot CLI keeps its settings and its sessions. */
export function copilotFolder(env: Environment): string {
  return pathFromEnv('COPILOT_HOME', env) ?? join(homedir(), '.copilot');
}
