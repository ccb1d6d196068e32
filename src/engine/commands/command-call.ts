import { randomUUID } from 'node:crypto';
import type { CallStatus } from '../../core/actions/tools/tool-call.ts';
import { finding } from '../../core/policy/catalogue.ts';
import { Refusal } from '../../core/text/refusal.ts';
import type { InterceptedCall } from '../lifecycle/call.ts';
import type { Executed } from './execution.ts';
import type { SessionSandbox } from './sandboxed.ts';

/** A command for this sandbox, as the rules are to see it. Throws if commands cannot be run. */
export async function commandCall(sandbox: SessionSandbox, command: string, stdin?: string): Promise<InterceptedCall> {
  if (`${command}${stdin}`.includes('\0')) throw new Refusal('A command and its input cannot hold a NUL character.');
  const { isFallback, inside, reason } = await sandbox.ready();
  return {
    id: randomUUID(),
    tool: 'bash',
    args: { command, stdin },
    operation: { kind: 'run', command: asJudged(command, stdin ?? '', inside, sandbox.workspace) },
    findings: isFallback ? [finding('sandbox.host', command, `This would run on this machine. ${reason}`)] : undefined,
  };
}

export function statusOfCommand({ exitCode }: Executed): CallStatus {
  return exitCode === 0 ? 'success' : exitCode === null ? 'partial' : 'failure';
}

/** The rules know the workspace by the host's path. Input is judged too, since it may be a script for a shell. */
function asJudged(command: string, input: string, inside: string, workspace: string): string {
  const end = 'CARAPACE_INPUT';
  const whole = input === '' ? command : `{ ${command}\n} <<'${end}'\n${input.replaceAll(end, `${end}_`)}\n${end}`;
  // Any other path would need quoting, and is left to count as outside the workspace.
  const isPlain = inside !== workspace && /^[\w./-]+$/.test(workspace);
  return isPlain ? whole.replace(new RegExp(`(?<![\\w./-])${inside}(?![\\w.-])`, 'g'), workspace) : whole;
}
