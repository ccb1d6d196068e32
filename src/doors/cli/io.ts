import { once } from 'node:events';
import { printable, printableJson } from '../../core/text/display.ts';
import { asUtf8 } from '../../core/text/encoding.ts';
import { lineSplitter } from '../../core/text/lines.ts';
import { openRuntime, type Runtime } from '../../engine/runtime.ts';

export const EXIT = { ok: 0, error: 1, usage: 2, ask: 3, block: 4 } as const;

export interface JsonOption {
  readonly json?: boolean;
}

/** Prints data to stdout. */
export function print(...lines: string[]): void {
  process.stdout.write(`${lines.join('\n')}\n`);
}

/** Like `print`, but waits for a slow reader, so that a long listing is never held in memory. */
export async function stream(line: string): Promise<void> {
  if (!process.stdout.write(`${line}\n`)) await once(process.stdout, 'drain');
}

/** Prints a message to stderr. It may quote a file or an agent, so control characters are escaped. */
export function tell(message: string): void {
  process.stderr.write(`${message.trimEnd().split('\n').map(printable).join('\n')}\n`);
}

export function report({ json }: JsonOption, data: unknown, lines: () => string[]): void {
  print(...(json ? [printableJson(data, 2)] : lines()));
}

export function open(): Runtime {
  return openRuntime({ tell });
}

/**
 * Still opens if the disk is full or the home is read-only. A server that asks about everything is more useful
 * than one that does not start.
 */
export function openToGuard(): Runtime {
  return openRuntime({ tell, allowFallback: true });
}

export async function withRuntime(work: (runtime: Runtime) => unknown): Promise<void> {
  const runtime = open();
  try {
    await work(runtime);
  } finally {
    runtime.store.db.close();
  }
}

/** The lines of a JSON Lines stream, without the blank ones. `read` throws if its line is not a JSON object. */
export async function* jsonLines(input: AsyncIterable<Buffer>): AsyncGenerator<{ number: number; read(): object }> {
  const lines: (string | undefined)[] = [];
  const split = lineSplitter((line) => lines.push(line));
  let number = 0;
  const drain = function* (): Generator<{ number: number; read(): object }> {
    for (const line of lines.splice(0)) {
      number++;
      if (line?.trim() !== '') yield { number, read: () => parseLine(line) };
    }
  };
  for await (const chunk of asUtf8(input)) {
    split(chunk);
    yield* drain();
  }
  split(Buffer.from('\n'));
  yield* drain();
}

function parseLine(line: string | undefined): object {
  if (line === undefined) throw new Error('it is longer than the limit of 32 MiB');
  let value: unknown;
  try {
    value = JSON.parse(line.trim());
  } catch {
    throw new Error('it is not JSON');
  }
  if (typeof value !== 'object' || value === null) throw new Error('it is not a JSON object');
  return value;
}
