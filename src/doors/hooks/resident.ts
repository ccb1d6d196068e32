import { existsSync } from 'node:fs';
import { CLI_ENTRY } from '../../engine/build.ts';
import { hookVariables } from '../../engine/resident.ts';
import { observeHome, openRuntime, type Runtime } from '../../engine/runtime.ts';
import type { Handler } from '../../resident/channel.ts';
import type { HookRequest } from '../../resident/protocol.ts';
import { identityOf, serveResident } from '../../resident/server.ts';
import { answerHook, hostSessions } from './hook.ts';

/** Node reads the system's time zone once, and the day's spending depends on it. */
const TIME_ZONE_FILE = '/etc/localtime';
/** An idle resident lets go of its databases, so that a backup can be copied over them. */
const CLOSE_AFTER_MS = 20_000;

/**
 * Answers hooks' events until it is no longer needed. It answers only what is quick and goes well. For anything else the hook
 * runs directly, so a fault reads the same with or without a resident.
 */
export async function runResident(instance: string): Promise<void> {
  // V8 would interpret most of the rules for hundreds of events before it compiled them.
  process.getBuiltinModule('node:v8').setFlagsFromString('--always-sparkplug');
  const { home, config: observedConfig } = observeHome();
  const variables = hookVariables();
  let opened: { readonly runtime: Runtime; readonly secret: string } | undefined;
  const close = (): void => {
    opened?.runtime.store.db.close();
    opened = undefined;
  };
  const current = (): Runtime => {
    if (opened && identityOf([opened.runtime.home.secret]) !== opened.secret) close();
    opened?.runtime.store.db.monitor?.reopenIfReplaced();
    if (opened) return opened.runtime;
    const runtime = openRuntime();
    opened = { runtime, secret: identityOf([runtime.home.secret]) };
    return runtime;
  };
  const handle: Handler = async (request, isWithdrawn) => {
    if (!variables.every((name) => name in request.env)) return undefined;
    try {
      takeOn(request, variables);
      const runtime = current();
      const { config, source } = runtime.config();
      // With a faulty file, this process would go by rules that it remembers and a new one does not.
      if (!config.resident.enabled || source !== 'file') return undefined;
      const delivery = { ticket: request.ticket, isWithdrawn };
      const { stdout, stderr } = await answerHook(
        request.host,
        () => request.event,
        hostSessions(() => runtime),
        { delivery },
      );
      return stderr === '' ? stdout : undefined;
    } finally {
      // A folder that a process is in cannot be unmounted.
      process.chdir('/');
      if (opened?.runtime.store.db.writeFault) close();
    }
  };
  const isNeeded = (idleMs: number): boolean => {
    if (idleMs > CLOSE_AFTER_MS) close();
    const { enabled, idleMinutes } = observedConfig().config.resident;
    return enabled && idleMs < idleMinutes * 60_000 && existsSync(home.secret);
  };
  try {
    await serveResident({
      home: home.dir,
      instance,
      dependsOn: [CLI_ENTRY, import.meta.filename, TIME_ZONE_FILE],
      handle,
      isNeeded,
      entry: CLI_ENTRY,
    });
  } finally {
    close();
  }
}

/** Takes on the hook's folder and environment. That is safe because events are answered one at a time, without waiting. */
function takeOn({ cwd, env }: HookRequest, variables: readonly string[]): void {
  process.chdir(cwd);
  for (const name of variables) {
    const value = env[name];
    if (value === process.env[name]) continue;
    if (value === undefined) delete process.env[name];
    else process.env[name] = value;
  }
}
