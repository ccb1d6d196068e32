import { spawnSync } from 'node:child_process';
import { at } from '../config/documents/tree.ts';
import { clip } from '../core/text/display.ts';
import type { Host } from '../hosts/host.ts';

const TOOL = 'carapace_canary';
const PATIENCE_MS = 70_000;

/** Gives a hook command a call that Carapace always denies. Returns what went wrong, or undefined if it was denied. */
export function runCanary(host: Host, command: string, cwd: string): string | undefined {
  const event = host.hooks
    ? { hook_event_name: host.hooks.gate, session_id: 'doctor', cwd, tool_name: TOOL, tool_input: {} }
    : { hook_event_name: 'before_tool_call', event: { toolName: TOOL, params: {} }, ctx: { sessionId: 'doctor' } };
  const { status, signal, stdout, stderr, error } = spawnSync('/bin/sh', ['-c', command], {
    cwd,
    input: JSON.stringify(event),
    encoding: 'utf8',
    timeout: PATIENCE_MS,
    killSignal: 'SIGKILL',
  });
  if (status === 0) {
    const reason = denialIn(stdout);
    if (reason?.includes('Carapace canary')) return undefined;
    if (reason) return `it was denied for another reason: ${clip(reason, 300)}`;
    return stdout.trim() === '' ? 'it let the call through' : `its reply is no denial: ${clip(stdout.trim(), 300)}`;
  }
  if (status === null) return `it did not finish: ${error?.message ?? signal}`;
  return `it exited with code ${status}: ${clip(stderr.trim().split('\n')[0] ?? '', 300)}`;
}

/** As strict as the hosts: one stray line before the reply, and they let the call run. */
function denialIn(stdout: string): string | undefined {
  let reply: unknown;
  try {
    reply = JSON.parse(stdout);
  } catch {
    return undefined;
  }
  const specific = at(reply, ['hookSpecificOutput']);
  if (at(specific, ['permissionDecision']) === 'deny') return String(at(specific, ['permissionDecisionReason']));
  if (at(reply, ['decision']) === 'deny') return String(at(reply, ['reason']));
  return at(reply, ['block']) === true ? String(at(reply, ['blockReason'])) : undefined;
}
