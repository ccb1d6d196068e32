#!/usr/bin/env node
// The entry file. It is built as CommonJS and kept tiny, because a hook runs it before every tool call.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';

type HookModule = typeof import('./doors/hooks/hook.ts');

const args = process.argv.slice(2);
const [command, host = '-'] = args;

if (command === 'hook' && args.length === 2 && !host.startsWith('-')) {
  // Any other exit code lets the tool run, on most hosts.
  const crash = (error: unknown): never => {
    console.error(`Carapace failed, so this is denied: ${error}`);
    process.exit(2);
  };
  process.on('uncaughtException', crash);
  const { runHook, keepCache } = loadHook();
  runHook(host).then((exitCode) => {
    keepCache();
    process.exit(exitCode);
  }, crash);
} else {
  import('./doors/cli/main.ts').then(({ main }) => main(args));
}

/** Compiles the hook's bundle from V8's code cache, which saves a third of a hook's time. */
function loadHook(): Pick<HookModule, 'runHook'> & { keepCache(): void } {
  const bundle = `${__dirname}/hook.cjs`;
  const home = process.env.CARAPACE_HOME || `${process.env.HOME}/.carapace`;
  // The cache is code, so it lives where agents cannot write. V8 checks little more than the source's length.
  const cacheFile = `${home}/hook-${process.versions.node}.cache`;
  const stamp = Buffer.from(`${process.env.BUILT_STAMP}`.padEnd(64));
  const kept = home.startsWith('/') ? attempt(() => readFileSync(cacheFile)) : undefined;
  const isStamped = kept?.subarray(0, stamp.length).equals(stamp) ?? false;
  const cachedData = kept && isStamped && kept.length > stamp.length ? kept.subarray(stamp.length) : undefined;
  const script = new Script(readFileSync(bundle, 'utf8'), { filename: bundle, cachedData });
  // The bundle needs only Node's own modules, and `require` takes longer to hand them over.
  const loaded = { exports: {} as HookModule };
  script.runInThisContext()(loaded, process.getBuiltinModule, bundle);
  return {
    runHook: loaded.exports.runHook,
    keepCache() {
      if ((cachedData && !script.cachedDataRejected) || !home.startsWith('/') || !loaded.exports.isWarm()) return;
      attempt(() => {
        const draft = `${cacheFile}.${process.pid}`;
        // A first run also sets things up, and caching that code would slow every later one. It leaves only the stamp.
        writeFileSync(draft, isStamped ? Buffer.concat([stamp, script.createCachedData()]) : stamp, {
          mode: 0o600,
          flush: true,
        });
        renameSync(draft, cacheFile);
      });
    },
  };
}

/** The cache only saves time, so its faults are ignored. */
function attempt<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
