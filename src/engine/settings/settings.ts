import { existsSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import { findKey, valueAt, withValue } from '../../config/edit.ts';
import { readConfigFile } from '../../config/file.ts';
import { withoutSecrets } from '../../config/hide-secrets.ts';
import { parseConfig } from '../../config/parse.ts';
import { describeProblem, isError, type Problem } from '../../config/problem.ts';
import { parseConfigFile } from '../../config/resolve.ts';
import { type Config, defaultConfigText } from '../../config/spec.ts';
import { messageOf } from '../../core/text/display.ts';
import { Refusal } from '../../core/text/refusal.ts';
import { createOnce, locateHome, readIfPresent, restrictModes } from '../../store/home.ts';
import { recordAdmin } from '../history/log.ts';
import { type Runtime, schemaText } from '../runtime.ts';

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

/** The value in force, with defaults filled in. With no key, the whole config. Agents may ask, so servers' keys are hidden. */
export function getSetting(runtime: Runtime, dotted?: string): unknown {
  const { config } = runtime.config();
  const chat = { ...config.chat, mcpServers: withoutSecrets(config.chat.mcpServers, []) };
  return valueAt({ ...config, chat } as Config, dotted === undefined ? [] : findKey(dotted).path);
}

/** `written` is JSON, or bare text. Returns the key's proper name. */
export function setSetting(runtime: Runtime, dotted: string, written: string): string {
  const key = findKey(dotted).path.join('.');
  setSettings(runtime, () => [[key, written]]);
  return key;
}

/** Sets several keys at once, or none. `changes` gets the config as it is under the lock, so two edits cannot lose one another. */
export function setSettings(
  runtime: Runtime,
  changes: (config: Config, bytes: Buffer) => [key: string, written: string][],
): void {
  runtime.store.db.write(() => {
    let bytes = readConfigFile(runtime.home.config);
    if (typeof bytes === 'string') throw new Refusal(`config.json: ${bytes}.`);
    for (const [key, written] of changes(parseConfig(bytes).config ?? runtime.config().config, bytes)) {
      bytes = withValue(bytes, key, written);
      recordAdmin(runtime, 'config_set', key, /^chat(?:\.mcpServers)?$/.test(key) ? 'Changed.' : `Set to ${written}`);
    }
    writeConfig(runtime, bytes);
  });
  runtime.config();
}

export function writeConfig({ home }: Runtime, bytes: Buffer): void {
  try {
    writeFileAtomic.sync(home.config, bytes, existsSync(home.config) ? {} : { mode: 0o600 });
  } catch (error) {
    throw new Refusal(`Cannot write ${home.config}: ${messageOf(error)}. Nothing was changed.`);
  }
}

/** Puts back whatever is missing from the home, and makes it private. It replaces nothing of the user's. */
export function repairHome({ home }: Runtime): { restoredConfig: boolean } {
  const restoredConfig = !existsSync(home.config);
  createOnce(home.config, () => readIfPresent(home.lastGoodConfig) ?? defaultConfigText());
  writeFileAtomic.sync(home.schema, schemaText(), { mode: 0o600 });
  restrictModes(home);
  return { restoredConfig };
}
