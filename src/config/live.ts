import { existsSync, readFileSync, type Stats, statSync } from 'node:fs';
import type { Rules } from '../policy/decide.ts';
import { messageOf } from '../text/display.ts';
import { MOST_CONFIG_BYTES, type ParsedConfig, parseConfig, unreadable } from './parse.ts';
import { describeProblem, isError, type Problem } from './problem.ts';
import { CONFIG, type Config } from './spec.ts';

export interface ConfigFiles {
  readonly config: string;
  readonly lastGoodConfig: string;
  keepAsLastGood(bytes: Buffer): void;
}

export interface ConfigInForce {
  readonly config: Config;
  readonly rules: Rules;
  /** `last-good`: the file is unusable and an earlier one stands in. `none`: there is no such earlier one. */
  readonly source: 'file' | 'last-good' | 'none';
  readonly problems: readonly Problem[];
}

/** Returns a function that gives the config in force at that moment. It costs one `stat` while the file is unchanged. */
export function watchConfig(files: ConfigFiles): () => ConfigInForce {
  let known: { stats: Stats | undefined; bytes: Buffer | string; settled: boolean; inForce: ConfigInForce } | undefined;
  return () => {
    const stats = statOrNothing(files.config);
    if (known?.settled && stats && isSameFile(known.stats, stats)) return known.inForce;
    const settled = stats !== undefined && isSettled(stats);
    const bytes = readConfigFile(files.config);
    const isUnchanged =
      known && typeof bytes !== 'string' && typeof known.bytes !== 'string' && bytes.equals(known.bytes);
    const inForce = known && isUnchanged ? known.inForce : resolve(bytes, files, known?.inForce);
    known = { stats, bytes, settled: settled && typeof bytes !== 'string', inForce };
    return inForce;
  };
}

/** The file's bytes, or why it cannot be read. */
export function readConfigFile(path: string): Buffer | string {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return 'it is not a regular file';
    return stats.size > MOST_CONFIG_BYTES ? 'the file is larger than the limit of 5 MiB' : readFileSync(path);
  } catch (error) {
    return existsSync(path) ? messageOf(error) : 'the file is missing; `carapace init` puts it back';
  }
}

export function parseConfigFile(bytes: Buffer | string, base?: Config): ParsedConfig {
  return typeof bytes === 'string' ? unreadable(bytes) : parseConfig(bytes, base);
}

function resolve(bytes: Buffer | string, files: ConfigFiles, previous: ConfigInForce | undefined): ConfigInForce {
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

function rulesOf(inForce: Config, ...others: (Config | undefined)[]): Rules {
  return { readings: [inForce.security, ...others.flatMap((other) => other?.security ?? [])] };
}

function keepAsLastGood(bytes: Buffer, files: ConfigFiles): void {
  const kept = readConfigFile(files.lastGoodConfig);
  if (typeof kept !== 'string' && kept.equals(bytes)) return;
  try {
    files.keepAsLastGood(bytes);
  } catch {
    // A read-only home or a full disk must not stop good rules from applying. This process still remembers them.
  }
}

function statOrNothing(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

function isSameFile(a: Stats | undefined, b: Stats): boolean {
  return a?.ino === b.ino && a.size === b.size && a.mtimeMs === b.mtimeMs && a.ctimeMs === b.ctimeMs;
}

/** A second edit within one tick of the file system's clock leaves the times unchanged, so a fresh file is read again. */
function isSettled({ ctimeMs }: Stats): boolean {
  return Math.abs(Date.now() - ctimeMs) > (ctimeMs % 1000 === 0 ? 2500 : 50);
}
