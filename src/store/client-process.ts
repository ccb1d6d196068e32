import { readFileSync } from 'node:fs';
import { basename } from 'node:path';

interface ProcessInfo {
  readonly parent: number;
  /** The start time. Together with the pid, it tells this process from earlier ones that had the same pid. */
  readonly start: string;
  readonly words: readonly string[];
}

const SHELLS = /^(?:ba|da|a|z|k|fi)?sh$/;
const RUNNERS = /^(?:npx|npm|pnpm|pnpx|yarn|bunx|uvx?|env|nice|timeout|mise|asdf|volta(?:-shim)?|disclaimer)$/;
const NODE_RUNNERS = /^(?:npx|npm|pnpm|pnpx|yarn)(?:-cli)?(?:\.c?js)?$/;

/** Identifies the process that started this one, skipping wrappers such as shells and npx. Undefined if unknown. */
export function identifyClient(): string | undefined {
  try {
    for (let pid = process.ppid; pid > 0; ) {
      const { parent, start, words } = infoOn(pid);
      if (parent <= 1 || !isWrapper(words)) return `client-${pid}-${start}`;
      pid = parent;
    }
  } catch {
    // The parent has exited, or the system hides it.
  }
  return undefined;
}

/** Empty if there is no such process. */
export function commandLineOf(pid: number): readonly string[] {
  try {
    return infoOn(pid).words;
  } catch {
    return [];
  }
}

function infoOn(pid: number): ProcessInfo {
  return process.platform === 'linux' ? fromProc(pid) : fromPs(pid);
}

function isWrapper([program = '', ...args]: readonly string[]): boolean {
  const name = basename(program);
  // A shell with nothing to run is a person's terminal.
  if (SHELLS.test(name)) return args.some((arg) => !arg.startsWith('-'));
  return RUNNERS.test(name) || (name === 'node' && NODE_RUNNERS.test(basename(args[0] ?? '')));
}

function fromProc(pid: number): ProcessInfo {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  // The process name is in parentheses and may contain anything, so the fields are counted from its end.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').slice(0, 8);
  const words = readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0').filter(Boolean);
  // npm rewrites its command line as one word.
  return {
    parent: Number(fields[1]),
    start: `${fields[19]}-${boot}`,
    words: words.length === 1 ? words.join('').split(' ') : words,
  };
}

function fromPs(pid: number): ProcessInfo {
  const line = process
    .getBuiltinModule('node:child_process')
    .execFileSync('/bin/ps', ['-o', 'ppid=', '-o', 'lstart=', '-o', 'command=', '-p', String(pid)], {
      encoding: 'utf8',
      env: { LC_ALL: 'C', TZ: 'UTC' },
    });
  const [parent, _weekday, ...rest] = line.trim().split(/\s+/);
  return { parent: Number(parent), start: rest.slice(0, 4).join('-'), words: rest.slice(4) };
}
