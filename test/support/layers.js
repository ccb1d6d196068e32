import { onTestFinished } from 'vitest';
import { checkCommand } from '../../src/engine/dry-run.ts';
import { openRuntime } from '../../src/engine/runtime.ts';
import { inProject, inUserHome, spawnCli, writeFile } from './carapace.js';

const asText = (content) =>
  typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2);

export const repositoryFile = () => inProject('.carapace.json');
export const organisationFile = () => inUserHome('system/carapace/config.json');
export const writeRepository = (content) => writeFile(repositoryFile(), asText(content));
export const writeOrganisation = (content) => writeFile(organisationFile(), asText(content));
/** The environment in which another process also reads the test's organisation file. */
export const withOrganisation = () => ({ CARAPACE_EXTRA_RULES: organisationFile() });

/** A runtime that stays open, as the resident's does, and takes the test's file for the system's. */
export function layeredRuntime() {
  const runtime = openRuntime({ organisationFile: organisationFile() });
  onTestFinished(() => runtime.store.db.close());
  return runtime;
}

export const judge = (runtime, command, folder = inProject()) => checkCommand(runtime, command, folder).decision;
export const trust = (...args) => spawnCli(['trust', ...args]);
export const blocking = (...blocked) => ({ security: { commands: { blocked } } });
