import { once } from 'node:events';
import { openRuntime, type Runtime } from '../../guard/runtime.ts';
import { printable, printableJson } from '../../text/display.ts';

export const EXIT = { ok: 0, error: 1, usage: 2, ask: 3, block: 4 } as const;

export interface JsonOption {
  readonly json?: boolean;
}

/** Data, on stdout. */
export function print(...lines: string[]): void {
  process.stdout.write(`${lines.join('\n')}\n`);
}

/** Like `print`, but waits for a slow reader, so that a long listing is never held in memory. */
export async function stream(line: string): Promise<void> {
  if (!process.stdout.write(`${line}\n`)) await once(process.stdout, 'drain');
}

/** A message, on stderr. It may quote a file or an agent, so it is made inert. */
export function tell(message: string): void {
  process.stderr.write(`${message.trimEnd().split('\n').map(printable).join('\n')}\n`);
}

export function report({ json }: JsonOption, data: unknown, lines: () => string[]): void {
  print(...(json ? [printableJson(data, 2)] : lines()));
}

export function open(): Runtime {
  return openRuntime({ onUpgrade: tell });
}

export async function withRuntime(work: (runtime: Runtime) => unknown): Promise<void> {
  const runtime = open();
  try {
    await work(runtime);
  } finally {
    runtime.store.db.close();
  }
}
