import { randomUUID } from 'node:crypto';
import type { CallStatus } from '../../core/actions/tools/tool-call.ts';
import { finding } from '../../core/policy/catalogue.ts';
import { Refusal } from '../../core/text/refusal.ts';
import type { InterceptedCall } from '../lifecycle/call.ts';
import type { ExecutionResult } from './execution.ts';
import type { SessionSandbox } from './sandboxed.ts';

/** Builds the call that the rules judge for a command in this sandbox. Throws if commands cannot be run. */
export async function commandCall(sandbox: SessionSandbox, command: string, stdin?: string): Promise<InterceptedCall> {
  if (`${command}${stdin}`.includes('\0')) throw new Refusal('A command and its input cannot hold a NUL character.');
  const { isFallback, inside, reason } = await sandbox.ready();
  return {
    id: randomUUID(),
    tool: 'bash',
    args: { command, stdin },
    operation: { kind: 'run', command: commandToJudge(command, stdin ?? '', inside, sandbox.workspace) },
    findings: isFallback ? [finding('sandbox.host', command, `This would run on this machine. ${reason}`)] : undefined,
  };
}

export function statusOfCommand({ exitCode }: ExecutionResult): CallStatus {
  return exitCode === 0 ? 'success' : exitCode === null ? 'partial' : 'failure';
}

/**
 * Rewrites a command for judging. The sandbox's workspace path becomes the host's, which the rules know. Standard input
 * is attached as a here-document, since it may be a script for a shell.
 */
function commandToJudge(command: string, input: string, inside: string, workspace: string): string {
  const delimiter = 'CARAPACE_INPUT';
  const withInput =
    input === ''
      ? command
      : `{ ${command}\n} <<'${delimiter}'\n${input.replaceAll(delimiter, `${delimiter}_`)}\n${delimiter}`;
  // A workspace path that needs quoting is not substituted, so those paths count as outside the workspace.
  const isPlain = inside !== workspace && /^[\w./-]+$/.test(workspace);
  return isPlain ? withInput.replace(new RegExp(`(?<![\\w./-])${inside}(?![\\w.-])`, 'g'), workspace) : withInput;
}
