import { describeAction } from '../actions/declared.ts';
import type { Decision } from '../policy/decision.ts';
import { judge } from './check.ts';
import { locate } from './place.ts';
import type { Runtime } from './runtime.ts';
import { concealed } from './session.ts';

export type { Decision };

/** Judges a shell command under the rules in force. Nothing is run or recorded. With no session, no file counts as new. */
export function checkCommand(runtime: Runtime, command: string, cwd: string | undefined): Decision {
  const place = locate(runtime.home, cwd, Number.POSITIVE_INFINITY)();
  const fields = { type: 'shell_command', target: command, description: '' };
  return concealed(runtime, judge(fields, () => describeAction(fields, place), runtime.config().rules, place)(0));
}
