import type { Rules } from '../core/policy/decide.ts';
import { readConfigFile } from './file.ts';
import { type ParsedConfig, parseConfig, unreadable } from './parse.ts';
import { describeProblem, isError, type Problem } from './problem.ts';
import { CONFIG, type Config } from './spec.ts';

export interface ConfigFiles {
  readonly config: string;
  readonly lastGoodConfig: string;
  /** Holds a usable config as it was read, so that each hook need not validate it again. */
  readonly cache: string;
  /** Names this build, since another may read the same file differently. */
  readonly build: string;
  write(path: string, content: string | Buffer): void;
}

export interface ConfigInForce {
  readonly config: Config;
  readonly rules: Rules;
  /** `last-good`: the file is unusable and an earlier one stands in. `none`: there is no such earlier one. */
  readonly source: 'file' | 'last-good' | 'none';
  readonly problems: readonly Problem[];
}

export function parseConfigFile(bytes: Buffer | string, base?: Config): ParsedConfig {
  return typeof bytes === 'string' ? unreadable(bytes) : parseConfig(bytes, base);
}

/** What is in force with this file: itself if it is usable, else the last good one. */
export function resolveConfig(
  bytes: Buffer | string,
  files: ConfigFiles,
  previous: ConfigInForce | undefined,
): ConfigInForce {
  const parsed = parseConfigFile(bytes);
  const { problems } = parsed;
  const error = problems.find(isError);
  if (parsed.config && !error) {
    keepAsLastGood(bytes as Buffer, files);
    return { config: parsed.config, rules: rulesOf(parsed.config, parsed.guessed), source: 'file', problems };
  }
  const lastGood = parseConfigFile(readConfigFile(files.lastGoodConfig));
  if (lastGood.config && !lastGood.problems.some(isError)) {
    // What can be read of the faulty file may tighten the last good rules, and never loosens them.
    const salvaged = parseConfigFile(bytes, lastGood.config);
    const rules = rulesOf(lastGood.config, lastGood.guessed, salvaged.config, salvaged.guessed);
    return { config: lastGood.config, rules, source: 'last-good', problems };
  }
  if (previous && previous.source !== 'none') return { ...previous, source: 'last-good', problems };
  const config = parsed.config ?? CONFIG.fallback;
  return {
    config,
    rules: { ...rulesOf(config, parsed.guessed), unusable: error && describeProblem(error) },
    source: 'none',
    problems,
  };
}

export function rulesOf(inForce: Config, ...others: (Config | undefined)[]): Rules {
  return { readings: [inForce.security, ...others.flatMap((other) => other?.security ?? [])] };
}

function keepAsLastGood(bytes: Buffer, files: ConfigFiles): void {
  const kept = readConfigFile(files.lastGoodConfig);
  if (typeof kept !== 'string' && kept.equals(bytes)) return;
  try {
    files.write(files.lastGoodConfig, bytes);
  } catch {
    // A read-only home or a full disk must not stop good rules from applying. This process still remembers them.
  }
}
