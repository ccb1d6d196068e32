import type { Request } from '../../store/approvals.ts';
import type { Route } from '../../store/event.ts';
import { notifyDesktop } from '../../store/notify.ts';
import { isStopped, isWatched } from '../../store/signals.ts';
import type { Answer } from '../approvals/requests.ts';
import { answerIfWaiting, expire, expireOverdue, isWaiting, withdraw } from '../approvals/requests.ts';
import type { Runtime } from '../runtime.ts';

/** How a door can reach the person, apart from the queue. */
export interface AskOptions {
  /** Shows a request to the person. If it returns undefined, the request is left to the queue. */
  readonly elicit?: ((request: Request) => Promise<Answer | undefined>) | undefined;
  /** How `elicit` reaches the person. Default: `elicitation`. */
  readonly route?: Route | undefined;
  /** Once this aborts, the caller has given the call up, and its request is withdrawn. */
  readonly signal?: Pick<AbortSignal, 'aborted'> | undefined;
}

const POLL_MS = 100;

/**
 * Asks through the door if it can, then waits while a person is watching the queue. Returns the request's final state.
 */
export async function askPerson(
  runtime: Runtime,
  request: Request,
  { elicit, route, signal }: AskOptions,
): Promise<Request['state']> {
  const answer = await elicit?.(request);
  if (answer) {
    answerIfWaiting(runtime, request.id, answer, route);
  } else if (
    runtime.config().config.approvals.notify &&
    request.id === request.decision &&
    !signal?.aborted &&
    (!elicit || isWaiting(runtime, request.id))
  ) {
    notifyDesktop(`An agent needs your approval. Run: carapace approve ${request.id}`);
  }
  const state = await waitForAnswer(runtime, request, signal);
  if (!signal?.aborted) return state;
  withdraw(runtime, request);
  return 'closed';
}

/** Polls until the request is answered, its time is up, or nobody is watching. Returns its state at that point. */
async function waitForAnswer(
  runtime: Runtime,
  { id, expires_at }: Request,
  signal: AskOptions['signal'],
): Promise<Request['state']> {
  const { db, approvals } = runtime.store;
  const deadline = process.uptime() + runtime.config().config.approvals.waitSeconds;
  if (expires_at <= runtime.now()) db.write(() => expireOverdue(runtime));
  for (;;) {
    // The watcher is checked before the state, so that an answer given just before the watcher left is still seen.
    const isAttended = isWatched(runtime.home) && !isStopped(runtime.home) && !signal?.aborted;
    const state = approvals.get(id)?.state ?? 'expired';
    if (state !== 'waiting' || !isAttended) return state;
    if (process.uptime() < deadline) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    } else {
      db.write(() => {
        const request = approvals.get(id);
        if (request?.state === 'waiting') expire(runtime, request);
      });
    }
  }
}
