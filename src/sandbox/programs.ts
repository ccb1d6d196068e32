import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { delimiter, isAbsolute } from 'node:path';
import { isWithin } from '../core/actions/context.ts';
import { lineSplitter } from '../core/text/lines.ts';
import { type Confinement, writableIn } from './backend.ts';
import { signalGroup } from './process-group.ts';

/**
 * PATH without the folders that sandboxed commands can write to. `npm run` adds `node_modules/.bin` to PATH, and a fake
 * `docker` planted there would run outside the sandbox.
 */
export function trustedPath(paths: Pick<Confinement, 'workspace' | 'mounts'>): string {
  const writable = writableIn(paths);
  const folders = (process.env.PATH ?? '').split(delimiter);
  return folders
    .filter((folder) => isAbsolute(folder) && !writable.some((path) => isWithin(folder, path)))
    .join(delimiter);
}

/** Starts a program in its own process group, so that Ctrl-C reaches only Carapace, which then shuts down in order. */
export function startProgram(
  program: string,
  args: readonly string[],
  env: NodeJS.ProcessEnv,
  cwd = '/',
): ChildProcessWithoutNullStreams {
  const child = spawn(program, args, { env, cwd, detached: true });
  // A write fails if the program has stopped reading. Its exit status reports the cause.
  child.stdin.on('error', () => {});
  return child;
}

export interface ProgramResult {
  readonly isOk: boolean;
  readonly stdout: string;
  /** Why it failed: the last line of its stderr, or the reason that it could not start or finish. */
  readonly errorMessage: string;
}

/** Closes the program's input and waits for it to exit. */
export function waitForProgram(
  child: ChildProcessWithoutNullStreams,
  { seconds, onLine }: { seconds?: number; onLine?: (line: string) => void },
): Promise<ProgramResult> {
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
    const end = (isOk: boolean, errorMessage: string): void => {
      clearTimeout(timer);
      resolve({ isOk, stdout: output.stdout, errorMessage });
    };
    child.once('error', ({ code, message }: NodeJS.ErrnoException) =>
      end(false, code === 'ENOENT' ? 'it is not installed' : message),
    );
    child.once('close', (code) => end(code === 0, lastErrorLine(output.stderr)));
  });
}

export function lastErrorLine(stderr: string): string {
  const lines = stderr.split('\n').map((line) => line.trim().replace(/\.$/, ''));
  return lines.findLast((line) => line !== '' && !/^(?:See|Run) '/.test(line))?.slice(0, 500) ?? 'it gave no reason';
}
