import type { ActionFields } from '../../actions/action.ts';
import { describeAction } from '../../actions/declared.ts';
import type { Decision as FullDecision } from '../../policy/decision.ts';
import { locate } from '../place.ts';
import type { Runtime } from '../runtime.ts';
import { spendingDay } from '../spending/day.ts';
import { judge } from './check.ts';

export type Decision = Omit<FullDecision, 'objections'>;

/** Judges an action under the rules in force. Nothing is run or recorded. With no session, no file counts as new. */
export function tryAction(runtime: Runtime, fields: ActionFields, cwd: string | undefined): Decision {
  const place = locate(runtime.home, cwd, Number.POSITIVE_INFINITY)();
  const spent = fields.amount === undefined ? 0 : spendingDay(runtime.store, runtime.now()).spentCents;
  const { verdict, level, findings, observed } = judge(runtime, place, fields, () =>
    describeAction(fields, place),
  ).decision(spent);
  return { verdict, level, findings, observed };
}

export function checkCommand(runtime: Runtime, command: string, cwd: string | undefined): Decision {
  return tryAction(runtime, { type: 'shell_command', target: command, description: '' }, cwd);
}
