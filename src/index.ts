#!/usr/bin/env node
// The entry file. It is built as CommonJS and kept tiny, because a hook runs it before every tool call.
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';

type HookModule = typeof import('./doors/hooks/hook.ts');

const STAMP_BYTES = 56;
/** The cache's header is padded to a multiple of eight, because V8 copies cached code that is not aligned. */
const HEAD_BYTES = 64;

const parts = new Map<string, { loaded: { exports: unknown }; saveCache(path: number): void }>();
const args = process.argv.slice(2);
const [command, host = '-'] = args;

if (command === 'hook' && args.length === 2 && !host.startsWith('-')) {
  // A crash must exit with code 2, because most hosts let the tool run on any other code.
  const crash = (error: unknown): never => {
    console.error(`Carapace failed, so this is denied: ${error}`);
    process.exit(2);
  };
  process.on('uncaughtException', crash);
  const { runHook, pathTaken } = loadPart('hook') as HookModule;
  runHook(host).then((exitCode) => {
    for (const { saveCache: keepCache } of parts.values()) keepCache(pathTaken());
    process.exit(exitCode);
  }, crash);
} else {
  import('./doors/cli/main.ts').then(({ main }) => main(args));
}

/** Compiles one of the hook's two scripts from V8's code cache, which saves a third of a hook's time. */
function loadPart(name: string): unknown {
  const known = parts.get(name);
  if (known) return known.loaded.exports;
  const bundle = `${__dirname}/${name}.cjs`;
  const home = process.env.CARAPACE_HOME || `${process.env.HOME}/.carapace`;
  // The cache is code, so it lives where agents cannot write. V8 checks little more than the source's length.
  const cacheFile = `${home}/${name}-${process.versions.node}.cache`;
  const stamp = `${process.env.BUILT_STAMP}`.padEnd(STAMP_BYTES);
  const cache = home.startsWith('/') ? ignoringErrors(() => readFileSync(cacheFile)) : undefined;
  const isStamped = cache?.toString('latin1', 0, STAMP_BYTES) === stamp;
  const cachedData = cache && isStamped && cache.length > HEAD_BYTES ? cache.subarray(HEAD_BYTES) : undefined;
  const script = new Script(readFileSync(bundle, 'latin1'), { filename: bundle, cachedData });
  // V8 caches only the functions that have run. So the cache is written again after each new code path, and its header
  // has a bit for each path that it covers.
  const covered = cachedData && !script.cachedDataRejected ? (cache?.[STAMP_BYTES] ?? 0) : 0;
  const saveCache = (path: number): void => {
    if ((covered | path) === covered || !home.startsWith('/')) return;
    const tempFile = `${cacheFile}.${process.pid}`;
    ignoringErrors(() => {
      // A first run also executes setup code, which would slow every later run if cached. So it writes only the stamp.
      const code = isStamped ? [Buffer.alloc(HEAD_BYTES - STAMP_BYTES, covered | path), script.createCachedData()] : [];
      writeFileSync(tempFile, Buffer.concat([Buffer.from(stamp), ...code]), { mode: 0o600, flush: true });
      renameSync(tempFile, cacheFile);
    });
    ignoringErrors(() => rmSync(tempFile, { force: true }));
  };
  const loaded = { exports: {} };
  parts.set(name, { loaded, saveCache });
  // The scripts need only Node's built-in modules, and `getBuiltinModule` is faster than `require`.
  script.runInThisContext()(loaded, process.getBuiltinModule, bundle, loadPart);
  return loaded.exports;
}

/** Ignores errors, since the cache only saves time. */
function ignoringErrors<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
