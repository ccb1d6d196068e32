import type { ActionFields } from '../core/actions/action.ts';
import type { CallContext } from '../core/actions/context.ts';
import type { Decision as FullDecision } from '../core/policy/decision.ts';
import { contextProvider } from './context.ts';
import { assess } from './lifecycle/assess.ts';
import type { Runtime } from './runtime.ts';
import { spendingDay } from './spending/day.ts';
import { CallCopies } from './undo/copies.ts';

export type Decision = Omit<FullDecision, 'rawFindings'>;

/** Judges an action under the rules in force. Nothing is run or recorded. With no session, no file counts as new. */
export function tryAction(runtime: Runtime, fields: ActionFields, cwd: string | undefined): Decision {
  const provide = contextProvider(runtime.home, cwd, Number.POSITIVE_INFINITY);
  const context = (): CallContext => ({ ...provide(), copies: new CallCopies(runtime) });
  const spent = fields.amount === undefined ? 0 : spendingDay(runtime.store, runtime.now()).spentCents;
  const { verdict, level, findings, observed } = assess({ runtime, context }, { declared: fields }).decide(spent);
  return { verdict, level, findings, observed };
}

export function checkCommand(runtime: Runtime, command: string, cwd: string | undefined): Decision {
  return tryAction(runtime, { type: 'shell_command', target: command, description: '' }, cwd);
}
