import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { delimiter, isAbsolute } from 'node:path';
import { isWithin } from '../core/actions/context.ts';
import { lineSplitter } from '../core/text/lines.ts';
import { type Confinement, writableIn } from './backend.ts';
import { signalGroup } from './process-group.ts';

/** PATH without what commands can write to: `npm run` puts `node_modules/.bin` there, and a planted `docker` would run outside. */
export function trustedPath(where: Pick<Confinement, 'workspace' | 'mounts'>): string {
  const writable = writableIn(where);
  const folders = (process.env.PATH ?? '').split(delimiter);
  return folders
    .filter((folder) => isAbsolute(folder) && !writable.some((one) => isWithin(folder, one)))
    .join(delimiter);
}

/** In a process group of its own, so that Ctrl-C reaches only Carapace, which then ends things in order. */
export function startProgram(
  program: string,
  args: readonly string[],
  env: NodeJS.ProcessEnv,
  cwd = '/',
): ChildProcessWithoutNullStreams {
  const child = spawn(program, args, { env, cwd, detached: true });
  // Its exit says why it stopped reading.
  child.stdin.on('error', () => {});
  return child;
}

export interface Finished {
  readonly isOk: boolean;
  readonly stdout: string;
  /** The last thing that it complained of. */
  readonly complaint: string;
}

/** Waits for a program that is given no input. */
export function finished(
  child: ChildProcessWithoutNullStreams,
  { seconds, onLine }: { seconds?: number; onLine?: (line: string) => void },
): Promise<Finished> {
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].on('data', (chunk: Buffer) => {
      output[name] = (output[name] + chunk).slice(-1_000_000);
    });
    if (onLine)
      child[name].on(
        'data',
        lineSplitter((line) => line?.trim() && onLine(line.trim())),
      );
  }
  child.stdin.end();
  return new Promise((resolve) => {
    const timer =
      seconds &&
      setTimeout(() => {
        signalGroup(child.pid, 'SIGKILL');
        end(false, `it did not answer in ${seconds} seconds`);
      }, seconds * 1000);
    const end = (isOk: boolean, complaint: string): void => {
      clearTimeout(timer);
      resolve({ isOk, stdout: output.stdout, complaint });
    };
    child.once('error', ({ code, message }: NodeJS.ErrnoException) =>
      end(false, code === 'ENOENT' ? 'it is not installed' : message),
    );
    child.once('close', (code) => end(code === 0, lastComplaintIn(output.stderr)));
  });
}

export function lastComplaintIn(stderr: string): string {
  const lines = stderr.split('\n').map((line) => line.trim().replace(/\.$/, ''));
  return lines.findLast((line) => line !== '' && !/^(?:See|Run) '/.test(line))?.slice(0, 500) ?? 'it gave no reason';
}
