import { spawnSync } from 'node:child_process';
import { clip } from '../core/text/display.ts';
import { CANARY_REASON, CANARY_TOOL } from '../hosts/shared/hook-protocol.ts';
import type { Canary } from '../hosts/shared/host-settings.ts';

const TIMEOUT_MS = 70_000;

/** Gives a hook command a call that Carapace always denies. Returns what went wrong, or undefined if it was denied. */
export function runCanary(canary: Canary, command: string, cwd: string): string | undefined {
  const { status, signal, stdout, stderr, error } = spawnSync('/bin/sh', ['-c', command], {
    cwd,
    input: JSON.stringify(canary.event(CANARY_TOOL, cwd)),
    encoding: 'utf8',
    timeout: TIMEOUT_MS,
    killSignal: 'SIGKILL',
  });
  if (status === 0) {
    const reason = denialIn(canary, stdout);
    if (reason?.includes(CANARY_REASON)) return undefined;
    if (reason) return `it was denied for another reason: ${clip(reason, 300)}`;
    return stdout.trim() === '' ? 'it let the call through' : `its reply is no denial: ${clip(stdout.trim(), 300)}`;
  }
  if (status === null) return `it did not finish: ${error?.message ?? signal}`;
  return `it exited with code ${status}: ${clip(stderr.trim().split('\n')[0] ?? '', 300)}`;
}

/** Parses the reply as strictly as the hosts do. With one stray line before it, they would let the call run. */
function denialIn(canary: Canary, stdout: string): string | undefined {
  try {
    return canary.denialIn(JSON.parse(stdout))?.toString();
  } catch {
    return undefined;
  }
}
