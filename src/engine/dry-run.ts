import { hasEffect } from '../core/actions/action.ts';
import type { CallContext } from '../core/actions/context.ts';
import type { Decision as FullDecision } from '../core/policy/decision.ts';
import { contextProvider } from './context.ts';
import { assess } from './lifecycle/assess.ts';
import type { Runtime } from './runtime.ts';
import { CallCopies } from './undo/copies.ts';

export type Decision = Omit<FullDecision, 'rawFindings'>;

export interface CheckedCommand {
  readonly decision: Decision;
  /** Whether it pushes, releases or deploys. In a session, the verdict on that depends on the user's prompts. */
  readonly ships: boolean;
}

/** Judges a command under the rules in force. Nothing is run or recorded. With no session, no file counts as new. */
export function checkCommand(runtime: Runtime, command: string, cwd: string | undefined): CheckedCommand {
  const provide = contextProvider(runtime.home, cwd, Number.POSITIVE_INFINITY);
  const context = (): CallContext => ({ ...provide(), copies: new CallCopies(runtime) });
  const declared = { type: 'shell_command', target: command, description: '' };
  const { action, decide } = assess({ runtime, context }, { declared });
  const { verdict, level, findings, observed } = decide(0);
  return { decision: { verdict, level, findings, observed }, ships: hasEffect(action, 'ship') };
}
