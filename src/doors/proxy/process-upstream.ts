import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { printable } from '../../core/text/display.ts';
import { signalGroup } from '../../engine/commands/process-group.ts';
import { atMost, congestionOf, readLines } from './streams.ts';
import type { Upstream, UpstreamEvents } from './upstream.ts';

const GRACE_MS = 700;

/** The server leads a process group, so that whatever it starts can be ended with it. */
function startServer([program = '', ...args]: readonly string[]): ChildProcessWithoutNullStreams {
  return spawn(program, args, { detached: true });
}

/** Starts a server and connects to its stdio. */
export function connectToProcess(command: readonly string[], events: UpstreamEvents): Upstream {
  const server = startServer(command);
  const { pid, stdin, stdout, stderr } = server;
  const watchdog = pid === undefined ? undefined : startWatchdog(pid);
  // Write errors are ignored. They mean that the server has died, and its exit reports the cause.
  stdin.on('error', () => {});
  readLines(stdout, events.line, events.congestion);
  readLines(stderr, passOnLog, () => congestionOf(process.stderr));

  const closed = new Promise((resolve) => server.once('close', resolve));
  const outputEnded = new Promise((resolve) => stdout.once('close', resolve));
  let ending: Promise<void> | undefined;
  const end = async (): Promise<void> => {
    stdin.end();
    if (server.exitCode === null && server.signalCode === null) await atMost(GRACE_MS, closed);
    if (signalGroup(pid, 'SIGTERM')) await atMost(GRACE_MS, closed);
    signalGroup(pid, 'SIGKILL');
    watchdog?.kill('SIGKILL');
  };
  const close = (): Promise<void> => (ending ??= end());

  server.once('error', ({ code, message }: NodeJS.ErrnoException) => {
    const why = code === 'ENOENT' ? 'was not found' : code === 'EACCES' ? 'may not be run' : `failed (${message})`;
    events.gone({ cause: `could not be started: \`${command[0]}\` ${why}`, mayHaveRun: false });
  });
  server.once('exit', async (code, signal) => {
    await close();
    // The server's last output may still be on its way to the client, so that is waited for first.
    do await atMost(GRACE_MS, outputEnded);
    while (await events.congestion()?.then(() => true));
    events.gone({ cause: signal ? `was ended by ${signal}` : `exited with code ${code}`, mayHaveRun: true });
  });
  // A server that has closed its output can answer nothing more.
  void outputEnded.then(close);
  return { send: ({ text }) => void stdin.write(`${text}\n`), congestion: () => congestionOf(stdin), close };
}

export function passOnLog(line: string | undefined): void {
  if (line !== undefined) process.stderr.write(`${printable(line.trimEnd().replaceAll('\t', '  '))}\n`);
}

/**
 * Starts a shell that kills the server's group if the proxy is killed. The shell waits on a pipe, which closes however
 * the proxy dies.
 */
function startWatchdog(group: number): ChildProcess {
  const script = 'read _; kill -s TERM -- "-$1" && sleep 1 && kill -s KILL -- "-$1"';
  return spawn('/bin/sh', ['-c', script, 'carapace-watchdog', String(group)], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  }).on('error', () => {});
}
