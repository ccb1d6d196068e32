import { messageOf } from '../../core/text/display.ts';
import type { Admitted, Result } from '../../engine/proxied-server.ts';
import { logError } from '../views/process.ts';
import { fieldsOf, isSameCall, type Json, type Message, type Request } from './message.ts';
import type { Reply } from './server-link.ts';

const MAX_UNFINISHED = 100;
const MAX_TASKS = 1000;

/** Follows each call to its end, which may be several requests away: the server may want input first, or start a task. */
export class Returns {
  readonly #unfinished: { readonly request: Request; readonly state: unknown; readonly admitted: Admitted }[] = [];
  readonly #tasks = new Map<unknown, Admitted>();

  /** The call that this request continues with the input that the server wanted. It is one action, ruled on once. */
  takeUnfinished(retry: Request): Admitted | undefined {
    const { requestState, inputResponses } = retry.params;
    if (requestState === undefined && inputResponses === undefined) return undefined;
    const at = this.#unfinished.findIndex(({ request, state }) => state === requestState && isSameCall(request, retry));
    return at < 0 ? undefined : this.#unfinished.splice(at, 1)[0]?.admitted;
  }

  afterCall(request: Request, admitted: Admitted, reply: Reply): void {
    // With no answer it may have gone through, so its money stays counted.
    if (reply === 'cancelled' || 'cause' in reply) {
      finish(admitted, reply === 'cancelled' || reply.mayHaveRun ? 'partial' : 'failure');
      return;
    }
    const result = fieldsOf(reply.body.result);
    const taskId = result.resultType === 'task' ? result.taskId : fieldsOf(result.task).taskId;
    if (result.resultType === 'input_required') {
      this.#unfinished.push({ request, state: result.requestState, admitted });
      for (const oldest of this.#unfinished.splice(0, this.#unfinished.length - MAX_UNFINISHED))
        finish(oldest.admitted, 'partial');
    } else if (taskId !== undefined) {
      this.#tasks.set(taskId, admitted);
      for (const oldest of [...this.#tasks.keys()].slice(0, -MAX_TASKS)) this.#endTask(oldest, 'partial');
      this.afterTaskStatus(result);
    } else finish(admitted, outcomeOf(reply.body));
  }

  /** In the older protocol a task's result is fetched by itself. An error there may be about the fetching. */
  afterTaskResult({ params }: Request, { body }: Message): void {
    if (body.result) this.#endTask(params.taskId, outcomeOf(body));
  }

  afterTaskStatus(task: Json): void {
    if (task.status === 'failed') this.#endTask(task.taskId, 'failure');
    else if (task.status === 'cancelled') this.#endTask(task.taskId, 'partial');
    else if (task.result) this.#endTask(task.taskId, outcomeOf(task));
  }

  callOfTask(id: unknown): Admitted | undefined {
    return this.#tasks.get(id);
  }

  abandonAll(): void {
    for (const { admitted } of this.#unfinished.splice(0)) finish(admitted, 'partial');
    for (const id of this.#tasks.keys()) this.#endTask(id, 'partial');
  }

  #endTask(id: unknown, result: Result): void {
    const admitted = this.#tasks.get(id);
    this.#tasks.delete(id);
    if (admitted) finish(admitted, result);
  }
}

function outcomeOf({ result, error }: Json): Result {
  return error || fieldsOf(result).isError === true ? 'failure' : 'success';
}

/** The call has run, and keeping its result from the agent would only make it run again. */
function finish(admitted: Admitted, result: Result): void {
  try {
    admitted.finish(result);
  } catch (error) {
    logError(`could not record a call's outcome: ${messageOf(error)}`);
  }
}
