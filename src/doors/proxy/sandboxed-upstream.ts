import { PassThrough } from 'node:stream';
import { messageOf } from '../../core/text/display.ts';
import { lineSplitter } from '../../core/text/lines.ts';
import { shellQuote } from '../../core/text/shell-quote.ts';
import { type Channel, SessionSandbox } from '../../engine/commands/sandboxed.ts';
import type { Runtime } from '../../engine/runtime.ts';
import { AgentSession } from '../../engine/session.ts';
import { logError } from '../views/process.ts';
import { passOnLog } from './process-upstream.ts';
import { atMost, congestionOf } from './streams.ts';
import type { Failure, Upstream, UpstreamEvents } from './upstream.ts';

const GRACE_MS = 700;

/** A server on stdio, in the sandbox of the workspace around `cwd`. */
export function connectToSandboxed(
  runtime: Runtime,
  { command, cwd }: { command: readonly string[]; cwd: string },
  events: UpstreamEvents,
): Upstream {
  const sandbox = new SessionSandbox(
    new AgentSession(runtime, { door: 'proxy', agent: () => undefined, cwd }),
    logError,
  );
  const input = new PassThrough();
  const cancel = new AbortController();
  const splitters = { stdout: lineSplitter(events.line), stderr: lineSplitter(passOnLog) };
  const output = (channel: Channel, chunk: Buffer): Promise<unknown> | undefined => {
    splitters[channel](chunk);
    return channel === 'stdout' ? events.congestion() : congestionOf(process.stderr);
  };
  const serve = async (): Promise<Failure> => {
    const { backend, reason, inside } = await sandbox.ready();
    if (backend.name === 'host')
      return { cause: `was not started, since --sandbox was given. ${reason.replace(/\.$/, '')}`, mayHaveRun: false };
    const { workspace } = sandbox;
    const words = command.map((word) =>
      word === workspace || word.startsWith(`${workspace}/`) ? inside + word.slice(workspace.length) : word,
    );
    const execution = {
      command: `exec ${words.map(shellQuote).join(' ')}`,
      input,
      output,
      signal: cancel.signal,
      isServer: true,
    };
    const { exitCode, notes } = await sandbox.execute(execution);
    const cause = [exitCode === null ? 'was ended.' : `exited with code ${exitCode}.`, ...notes].join(' ');
    return { cause: cause.replace(/\.$/, ''), mayHaveRun: true };
  };
  const served = serve()
    .catch(
      (error): Failure => ({
        cause: `could not be started: ${messageOf(error).replace(/\.$/, '')}`,
        mayHaveRun: false,
      }),
    )
    .then(events.gone);
  return {
    send: ({ text }) => void input.write(`${text}\n`),
    congestion: () => congestionOf(input),
    async close() {
      input.end();
      await atMost(GRACE_MS, served);
      cancel.abort();
      await served;
      await sandbox.close();
    },
  };
}
