import { existsSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import { findKey, valueAt, withValue } from '../config/edit.ts';
import { readConfigFile } from '../config/file.ts';
import { describeProblem, isError, type Problem } from '../config/problem.ts';
import { parseConfigFile } from '../config/resolve.ts';
import { defaultConfigText } from '../config/spec.ts';
import { createOnce, locateHome, readIfPresent, restrictModes } from '../store/home.ts';
import { Refusal } from '../text/refusal.ts';
import { recordAdmin } from './log.ts';
import { type Runtime, schemaText } from './runtime.ts';

export { describeProblem, type Problem };

export function configPath(): string {
  return locateHome().config;
}

/** Reads a file as a config, without putting it in force. */
export function validateConfig(path: string): { valid: boolean; problems: readonly Problem[] } {
  if (path !== configPath() && !existsSync(path)) throw new Refusal(`There is no file ${path}.`);
  const { problems } = parseConfigFile(readConfigFile(path));
  return { valid: !problems.some(isError), problems };
}

/** The value in force, with defaults filled in. With no key, the whole config. */
export function getSetting(runtime: Runtime, dotted?: string): unknown {
  return valueAt(runtime.config().config, dotted === undefined ? [] : findKey(dotted).path);
}

/** `written` is JSON, or bare text. Returns the key's proper name. */
export function setSetting(runtime: Runtime, dotted: string, written: string): string {
  const key = findKey(dotted).path.join('.');
  // Under the database's lock, two edits at once cannot lose one another.
  runtime.store.db.write(() => {
    const bytes = readConfigFile(runtime.home.config);
    if (typeof bytes === 'string') throw new Refusal(`config.json: ${bytes}.`);
    const edited = withValue(bytes, key, written);
    recordAdmin(runtime, 'config_set', key, `Set to ${written}`);
    writeFileAtomic.sync(runtime.home.config, edited);
  });
  runtime.config();
  return key;
}

/** Puts back whatever is missing from the home, and makes it private. It replaces nothing of the user's. */
export function repairHome({ home }: Runtime): { restoredConfig: boolean } {
  const restoredConfig = !existsSync(home.config);
  createOnce(home.config, () => readIfPresent(home.lastGoodConfig) ?? defaultConfigText());
  writeFileAtomic.sync(home.schema, schemaText(), { mode: 0o600 });
  restrictModes(home);
  return { restoredConfig };
}
