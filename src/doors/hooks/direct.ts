import { CLI_ENTRY } from '../../engine/build.ts';
import { homeFolder, leaveRuntime, openRuntime, type Runtime } from '../../engine/runtime.ts';
import { ensureResident, killResident } from '../../resident/control.ts';
import { DELIVERY_VARIABLE, parseAttempt } from '../../resident/protocol.ts';
import { answerHook, hostSessions } from './hook.ts';
import { readStdin, writeAll } from './stdio.ts';

/** Answers the one event on stdin in this process, and returns the exit code. Run by the launcher, it also starts a resident. */
export async function runHook(name: string): Promise<number> {
  const attempt = parseAttempt(process.env[DELIVERY_VARIABLE]);
  if (attempt?.hungInstance) killResident(homeFolder(), attempt.hungInstance);
  let runtime: Runtime | undefined;
  const open = (): Runtime => (runtime ??= openRuntime({ allowFallback: true }));
  const { stdout, stderr, exitCode } = await answerHook(name, readStdin, hostSessions(open), {
    earlierTicket: attempt?.ticket,
  });
  writeAll(1, stdout);
  writeAll(2, stderr);
  if (!runtime) return exitCode;
  leaveRuntime(runtime);
  if (attempt && runtime.config().config.resident.enabled) ensureResident(runtime.home.dir, CLI_ENTRY);
  return exitCode;
}
