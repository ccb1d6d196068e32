import { describeAction } from '../actions/declared.ts';
import type { Decision as FullDecision } from '../policy/decision.ts';
import { judge } from './check.ts';
import { locate } from './place.ts';
import type { Runtime } from './runtime.ts';

export type Decision = Omit<FullDecision, 'objections'>;

/** Judges a shell command under the rules in force. Nothing is run or recorded. With no session, no file counts as new. */
export function checkCommand(runtime: Runtime, command: string, cwd: string | undefined): Decision {
  const place = locate(runtime.home, cwd, Number.POSITIVE_INFINITY)();
  const fields = { type: 'shell_command', target: command, description: '' };
  const { verdict, level, findings, observed } = judge(runtime, place, fields, () =>
    describeAction(fields, place),
  ).decision(0);
  return { verdict, level, findings, observed };
}
