import { readFileSync, type Stats, statSync } from 'node:fs';
import { readConfigFile } from './file.ts';
import { type ConfigFiles, type ConfigInForce, resolveConfig } from './resolve.ts';

export type { ConfigInForce };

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
    const inForce = known && isUnchanged ? known.inForce : load(bytes, files, known?.inForce);
    known = { stats, bytes, settled: settled && typeof bytes !== 'string', inForce };
    return inForce;
  };
}

function load(bytes: Buffer | string, files: ConfigFiles, previous: ConfigInForce | undefined): ConfigInForce {
  if (typeof bytes === 'string') return resolveConfig(bytes, files, previous);
  // The cache starts with all that its content depends on, so it cannot be stale.
  const head = Buffer.concat([Buffer.from(`${files.build} ${bytes.length}\n`), bytes]);
  try {
    const cached = readFileSync(files.cache);
    if (cached.subarray(0, head.length).equals(head)) return JSON.parse(cached.toString('utf8', head.length));
  } catch {
    // A cache that is missing or damaged is made again.
  }
  const inForce = resolveConfig(bytes, files, previous);
  try {
    if (inForce.source === 'file')
      files.write(files.cache, Buffer.concat([head, Buffer.from(JSON.stringify(inForce))]));
  } catch {
    // It only saves time.
  }
  return inForce;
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
