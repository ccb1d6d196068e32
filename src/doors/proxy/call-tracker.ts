import { fieldsOf } from '../../core/text/json.ts';
import { type CallStatus, finish, type OpenCall, statusOfResult } from '../../engine/lifecycle/index.ts';
import { logError } from '../views/process.ts';
import type { Json, Message, Request } from './message.ts';
import { isSameInvocation } from './requests.ts';
import type { Reply } from './server-link.ts';

/** A call that has gone to the server. `open` is replaced when the call takes more input. */
export interface RunningCall {
  open: OpenCall;
}

const MAX_UNFINISHED = 100;
const MAX_TASKS = 1000;

/**
 * Follows each call to its end, which may be several requests away: the server may want input first, or start a task.
 * A method that returns a status gives undefined while the call goes on.
 */
export class CallTracker {
  readonly #unfinished: { readonly request: Request; readonly state: unknown; readonly running: RunningCall }[] = [];
  readonly #tasks = new Map<unknown, RunningCall>();

  /** The call that this request continues with the input that the server wanted. */
  takeUnfinished(retry: Request): RunningCall | undefined {
    const { requestState, inputResponses } = retry.params;
    if (requestState === undefined && inputResponses === undefined) return undefined;
    const at = this.#unfinished.findIndex(
      ({ request, state }) => state === requestState && isSameInvocation(request, retry),
    );
    return at < 0 ? undefined : this.#unfinished.splice(at, 1)[0]?.running;
  }

  statusAfterCall(request: Request, running: RunningCall, reply: Reply): CallStatus | undefined {
    // A call with no answer may have gone through, so its money stays counted.
    if (reply === 'cancelled' || 'cause' in reply)
      return reply === 'cancelled' || reply.mayHaveRun ? 'partial' : 'failure';
    const result = fieldsOf(reply.body.result);
    const taskId = result.resultType === 'task' ? result.taskId : fieldsOf(result.task).taskId;
    if (result.resultType === 'input_required') {
      this.#unfinished.push({ request, state: result.requestState, running });
      for (const oldest of this.#unfinished.splice(0, this.#unfinished.length - MAX_UNFINISHED))
        finishUnanswered(oldest.running, 'partial');
      return undefined;
    }
    if (taskId === undefined) return statusOf(reply.body);
    this.#tasks.set(taskId, running);
    for (const oldest of [...this.#tasks.keys()].slice(0, -MAX_TASKS)) this.#abandonTask(oldest);
    return this.statusAfterTaskStatus(result);
  }

  /**
   * In the older protocol a task's result is fetched separately. An error may concern the fetch, so it ends nothing.
   */
  statusAfterTaskResult({ params }: Request, { body }: Message): CallStatus | undefined {
    return body.result ? this.#endTask(params.taskId, statusOf(body)) : undefined;
  }

  statusAfterTaskStatus(task: Json): CallStatus | undefined {
    if (task.status === 'failed') return this.#endTask(task.taskId, 'failure');
    if (task.status === 'cancelled') return this.#endTask(task.taskId, 'partial');
    return task.result ? this.#endTask(task.taskId, statusOf(task)) : undefined;
  }

  callOfTask(id: unknown): RunningCall | undefined {
    return this.#tasks.get(id);
  }

  abandonAll(): void {
    for (const { running } of this.#unfinished.splice(0)) finishUnanswered(running, 'partial');
    for (const id of this.#tasks.keys()) this.#abandonTask(id);
  }

  #endTask(id: unknown, status: CallStatus): CallStatus | undefined {
    return this.#tasks.delete(id) ? status : undefined;
  }

  #abandonTask(id: unknown): void {
    const running = this.#tasks.get(id);
    this.#tasks.delete(id);
    if (running) finishUnanswered(running, 'partial');
  }
}

function statusOf({ result, error }: Json): CallStatus {
  return error ? 'failure' : statusOfResult(result);
}

/** Finishes a call whose result the client will not get. */
export function finishUnanswered({ open }: RunningCall, status: CallStatus | undefined): void {
  const { fault } = finish(open, { status, canRemind: false });
  if (fault !== undefined) logUnrecorded(fault);
}

export function logUnrecorded(fault: string): void {
  logError(`could not record a call's outcome: ${fault}`);
}
