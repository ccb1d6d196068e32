import { inspect } from 'node:util';
import type { CallStatus } from '../../core/actions/tools/tool-call.ts';
import type { AgentSession } from '../session.ts';
import type { BeginOptions } from './begin.ts';
import { begin } from './begin.ts';
import type { InterceptedCall, OpenCall } from './call.ts';
import type { Ending, Finished } from './finish.ts';
import { finish } from './finish.ts';
import type { CallDenial } from './rulings.ts';

/** What a tool that runs in this process gives back. */
export interface Done extends Pick<Ending, 'origin' | 'canRemind'> {
  readonly output: string;
  readonly status: CallStatus;
}

export type Ran<Result extends Done = Done> = Result &
  Pick<Finished, 'isUntrusted' | 'reminder'> & { readonly kind: 'ran' };

/** The whole life of a call, for a door that runs its tools itself. `execute` is called only if the call may go ahead. */
export async function runCall<Result extends Done>(
  session: AgentSession,
  call: InterceptedCall,
  execute: () => Promise<Result>,
  options: BeginOptions,
): Promise<CallDenial | Ran<Result>> {
  const ruling = await begin(session, call, options);
  if (ruling.kind !== 'pass') return { ...ruling, kind: 'deny' };
  const { open } = ruling;
  if (options.signal?.aborted) {
    finish(open, { status: 'failure', canRemind: false });
    return { kind: 'deny', reason: 'Not run: the call was cancelled.' };
  }
  let done: Result;
  try {
    done = await execute();
  } catch (error) {
    // One that was given up may have gone through, so its money is not freed.
    throw finishWithError(open, error, options.signal?.aborted ? 'partial' : 'failure');
  }
  const { output, isUntrusted, isRemembered, reminder, fault } = finish(open, done);
  return { ...done, kind: 'ran', output: isRemembered ? String(output) : withheld(fault), isUntrusted, reminder };
}

/** An error's text reaches the model as a result does. Returns what to throw: the error itself, if the model may read it. */
function finishWithError(open: OpenCall, error: unknown, status: CallStatus): unknown {
  const text = textOfThrown(error);
  const { output, isRemembered, fault } = finish(open, { status, output: text, canRemind: false });
  if (!isRemembered) return new Error(withheld(fault));
  return output === text ? error : new Error(String(output));
}

function withheld(fault: string | undefined): string {
  return `The call ran. Its result is withheld, since Carapace could not record it: ${fault}`;
}

/** All that a caller might show of an error: its message, its own fields and its causes, but not its stack. */
function textOfThrown(thrown: unknown, causesLeft = 5): string {
  if (!(thrown instanceof Error)) return resultAsText(thrown);
  const { name: _name, ...fields } = thrown;
  const cause = thrown.cause === undefined || causesLeft === 0 ? [] : [textOfThrown(thrown.cause, causesLeft - 1)];
  return [thrown.message, ...(Object.keys(fields).length > 0 ? [resultAsText(fields)] : []), ...cause].join('\n');
}

/** The call has been made by now, so nothing here may make it look like a failure. */
export function resultAsText(result: unknown): string {
  try {
    return typeof result === 'string' ? result : (JSON.stringify(result) ?? '');
  } catch {
    return inspect(result);
  }
}
