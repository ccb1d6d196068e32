import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { type ProxyOptions, Relay } from './relay.ts';
import { atMost, readLines } from './streams.ts';

/** For how long answers are still relayed after the client has stopped sending. */
const LINGER_MS = 5000;
const POLL_MS = 20;

/** Serves on stdin and stdout until the client leaves, a signal comes or the server is lost. Returns the exit code. */
export async function serveProxy(options: ProxyOptions): Promise<number> {
  let stop = (_exitCode: number): void => {};
  const stopped = new Promise<number>((resolve) => {
    stop = resolve;
  });
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'] as const)
    process.on(signal, () => stop(128 + constants.signals[signal]));
  // A client that keeps no log may close stderr, so write errors are ignored.
  process.stderr.on('error', () => {});
  const relay = new Relay(options, () => stop(1));
  readLines(
    process.stdin,
    (line = '') => relay.fromClient(line),
    () => relay.congestion(),
    (outline) => relay.oversizeFromClient(outline),
  );
  const linger = async (): Promise<void> => {
    for (let waited = 0; relay.isBusy && waited < LINGER_MS; waited += POLL_MS) await sleep(POLL_MS);
    stop(0);
  };
  process.stdin.once('end', linger).once('error', linger);

  const exitCode = await stopped;
  await relay.close();
  await atMost(LINGER_MS, new Promise((resolve) => process.stdout.write('', resolve)));
  return exitCode;
}
