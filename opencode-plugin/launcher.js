import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';

/** `install` copies the plugin into Carapace's home, where the launcher is next door. */
const LAUNCHER = fileURLToPath(new URL('../bin/carapace', import.meta.url));
/** This exceeds Carapace's own waits of 120 s for an approval and 60 s for a migration. */
const TIMEOUT_SECONDS = 200;
/** A reply holds the whole masked result, so its length has no limit. */
const LIMITS = { timeout: TIMEOUT_SECONDS * 1000, killSignal: 'SIGKILL', maxBuffer: Number.POSITIVE_INFINITY };
/** The hook has read the event and has nothing to change in it, but its log cannot be written. */
const ONLY_UNRECORDED = /^Carapace could not record this/m;

/** Gives an event to the hook. Resolves to its reply, or to undefined if it has none. Rejects if it did not answer properly. */
export async function callHook(event) {
  const { error, stdout, stderr } = await run(JSON.stringify(event));
  if (error?.killed) throw new Error(`Carapace did not answer within ${TIMEOUT_SECONDS} s.`);
  const isOnlyUnrecorded = event.hook_event_name !== 'tool_before' && error?.code === 1 && ONLY_UNRECORDED.test(stderr);
  if (error && !isOnlyUnrecorded) throw new Error(stderr.trim() || `Carapace did not answer: ${error.message.trim()}`);
  if (stdout === '') return undefined;
  try {
    return { ...JSON.parse(stdout) };
  } catch {
    throw new Error("Carapace's reply could not be read.");
  }
}

function run(input) {
  return new Promise((resolve) => {
    const child = execFile(LAUNCHER, ['hook', 'opencode'], LIMITS, (error, stdout, stderr) =>
      resolve({ error, stdout, stderr }),
    );
    // A hook that exits early closes the pipe, and its exit code says why.
    child.stdin?.on('error', () => {}).end(input);
  });
}
