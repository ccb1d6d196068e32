// The thread that cli-thread.js starts. It runs one command for each message, and answers with what the command wrote.
import { createRequire } from 'node:module';
import { workerData } from 'node:worker_threads';

const { port, finished } = workerData;

function answer(message) {
  port.postMessage(message);
  Atomics.store(finished, 0, 1);
  Atomics.notify(finished, 0);
}

/** Diverts what is written to a stream from now on. Returns a function that gives it as text. */
function capture(stream) {
  const chunks = [];
  // Each run of the command line adds a listener of its own.
  stream.removeAllListeners('error');
  stream.write = (chunk) => {
    chunks.push(Buffer.from(chunk));
    return true;
  };
  return () => Buffer.concat(chunks).toString();
}

process.on('uncaughtException', (error) => answer({ failure: error.stack }));
process.on('exit', () => answer({ failure: 'It called process.exit, so it needs `spawnCli`.' }));

port.on('message', async (args) => {
  const { main } = createRequire(import.meta.url)('../../dist/cli.cjs');
  const [stdout, stderr] = [capture(process.stdout), capture(process.stderr)];
  process.exitCode = undefined;
  // `audit verify` reports only the damage that was found since its process began.
  Object.defineProperty(performance, 'timeOrigin', { value: Date.now(), configurable: true });
  await main(args);
  answer({ result: { status: process.exitCode ?? 0, stdout: stdout(), stderr: stderr() } });
});
