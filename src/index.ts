#!/usr/bin/env node
// The entry file. It is built as CommonJS and kept tiny, because a hook runs it before every tool call.
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';

type HookModule = typeof import('./doors/hooks/hook.ts');

const STAMP_BYTES = 56;
/** V8 copies code that does not start at a multiple of eight. */
const HEAD_BYTES = 64;

const parts = new Map<string, { loaded: { exports: unknown }; keepCache(path: number): void }>();
const args = process.argv.slice(2);
const [command, host = '-'] = args;

if (command === 'hook' && args.length === 2 && !host.startsWith('-')) {
  // Any other exit code lets the tool run, on most hosts.
  const crash = (error: unknown): never => {
    console.error(`Carapace failed, so this is denied: ${error}`);
    process.exit(2);
  };
  process.on('uncaughtException', crash);
  const { runHook, pathTaken } = loadPart('hook') as HookModule;
  runHook(host).then((exitCode) => {
    for (const { keepCache } of parts.values()) keepCache(pathTaken());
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
  const kept = home.startsWith('/') ? attempt(() => readFileSync(cacheFile)) : undefined;
  const isStamped = kept?.toString('latin1', 0, STAMP_BYTES) === stamp;
  const cachedData = kept && isStamped && kept.length > HEAD_BYTES ? kept.subarray(HEAD_BYTES) : undefined;
  const script = new Script(readFileSync(bundle, 'latin1'), { filename: bundle, cachedData });
  // V8 caches only the functions that have run. So a cache is taken again for each new path, and notes those that it covers.
  const covered = cachedData && !script.cachedDataRejected ? (kept?.[STAMP_BYTES] ?? 0) : 0;
  const keepCache = (path: number): void => {
    if ((covered | path) === covered || !home.startsWith('/')) return;
    const draft = `${cacheFile}.${process.pid}`;
    attempt(() => {
      // A first run also sets things up, and caching that code would slow every later one. It leaves only the stamp.
      const code = isStamped ? [Buffer.alloc(HEAD_BYTES - STAMP_BYTES, covered | path), script.createCachedData()] : [];
      writeFileSync(draft, Buffer.concat([Buffer.from(stamp), ...code]), { mode: 0o600, flush: true });
      renameSync(draft, cacheFile);
    });
    attempt(() => rmSync(draft, { force: true }));
  };
  const loaded = { exports: {} };
  parts.set(name, { loaded, keepCache });
  // The scripts need only Node's own modules, and `require` takes longer to hand them over.
  script.runInThisContext()(loaded, process.getBuiltinModule, bundle, loadPart);
  return loaded.exports;
}

/** The cache only saves time, so its faults are ignored. */
function attempt<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
