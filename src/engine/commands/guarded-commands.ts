import { randomUUID } from 'node:crypto';
import { finding } from '../../core/policy/catalogue.ts';
import { Refusal } from '../../core/text/refusal.ts';
import { isStopped } from '../../store/signals.ts';
import { type Result, recordReturn } from '../lifecycle/after-call.ts';
import { enforce, type InterceptedCall, type Routes } from '../lifecycle/enforce.ts';
import { takeRuling } from '../lifecycle/handoff.ts';
import type { AgentSession } from '../session.ts';
import type { Executed, Execution, SessionSandbox } from './sandboxed.ts';

export interface Asking extends Pick<Routes, 'elicit' | 'route'> {
  /** The call as a host's hook may just have seen it. */
  readonly asHookSaw?: Pick<InterceptedCall, 'id' | 'args'> | undefined;
}

export type Ran =
  (Executed & { readonly call: InterceptedCall; readonly wasHooked: boolean }) | { readonly denial: string };

/** Checks a command, runs it in the sandbox, and records what came of it. */
export async function runGuarded(
  session: AgentSession,
  sandbox: SessionSandbox,
  execution: Execution,
  { asHookSaw, ...routes }: Asking,
): Promise<Ran> {
  const { runtime } = session;
  const { command, input, signal } = execution;
  const call = await commandCall(sandbox, command, typeof input === 'string' ? input : undefined);
  // A hook sees neither the fallback nor the input as a part of the command.
  const mayBeHooked = asHookSaw && !call.rawFindings && input === '' && !isStopped(runtime.home);
  const wasHooked = Boolean(mayBeHooked && takeRuling(runtime, { ...asHookSaw, tool: 'bash', shortName: 'bash' }));
  const ruling = wasHooked ? undefined : await enforce(session, call, { hostCanAsk: false, signal, ...routes });
  if (ruling && ruling.kind !== 'pass') return { denial: ruling.reason };
  let executed: Executed | undefined;
  try {
    executed = await sandbox.execute(execution);
    return { ...executed, call, wasHooked };
  } finally {
    if (!wasHooked) recordReturn(session, call, resultOfCommand(executed), { hostCanAsk: false });
  }
}

/** A command for this sandbox, as the rules are to see it. Throws if commands cannot be run. */
export async function commandCall(sandbox: SessionSandbox, command: string, stdin?: string): Promise<InterceptedCall> {
  if (`${command}${stdin}`.includes('\0')) throw new Refusal('A command and its input cannot hold a NUL character.');
  const { isFallback, inside, reason } = await sandbox.ready();
  return {
    id: randomUUID(),
    tool: 'bash',
    args: { command, stdin },
    operation: { kind: 'run', command: asJudged(command, stdin ?? '', inside, sandbox.workspace) },
    rawFindings: isFallback
      ? [finding('sandbox.host', command, `This would run on this machine. ${reason}`)]
      : undefined,
  };
}

export function resultOfCommand(executed: Executed | undefined): Result {
  return executed?.exitCode === 0 ? 'success' : executed && executed.exitCode === null ? 'partial' : 'failure';
}

/** The rules know the workspace by the host's path. Input is judged too, since it may be a script for a shell. */
function asJudged(command: string, input: string, inside: string, workspace: string): string {
  const end = 'CARAPACE_INPUT';
  const whole = input === '' ? command : `{ ${command}\n} <<'${end}'\n${input.replaceAll(end, `${end}_`)}\n${end}`;
  // Any other path would need quoting, and is left to count as outside the workspace.
  const isPlain = inside !== workspace && /^[\w./-]+$/.test(workspace);
  return isPlain ? whole.replace(new RegExp(`(?<![\\w./-])${inside}(?![\\w.-])`, 'g'), workspace) : whole;
}
