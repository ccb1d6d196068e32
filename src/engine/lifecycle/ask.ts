import type { Request } from '../../store/approvals.ts';
import type { Route } from '../../store/event.ts';
import { notifyDesktop } from '../../store/notify.ts';
import { isStopped, isWatched } from '../../store/signals.ts';
import { currentAbsence } from '../approvals/away.ts';
import type { Answer } from '../approvals/requests.ts';
import { amend, answerIfWaiting, expire, expireOverdue, isWaiting, withdraw } from '../approvals/requests.ts';
import { phoneOf } from '../phone/notes.ts';
import { pushToPhone, watchPhone } from '../phone/reach.ts';
import type { Runtime } from '../runtime.ts';
import type { AgentSession } from '../session.ts';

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

/** Nothing can close a host's own prompt from outside, so the phone gets its turn before that prompt is shown. */
export function asksPhoneBeforePrompt(runtime: Runtime): boolean {
  return (phoneOf(runtime)?.promptAfterSeconds ?? 0) > 0;
}

/**
 * Asks through the door if it can, then waits while a person can answer in the queue or on the phone. Returns the
 * request's final state. With `isAnnounced`, another hook has already sent the desktop's notice.
 */
export async function askPerson(
  session: AgentSession,
  request: Request,
  { elicit, route, signal, isAnnounced }: AskOptions & { readonly isAnnounced?: boolean | undefined },
): Promise<Request['state']> {
  const { runtime } = session;
  pushToPhone(runtime);
  const answer = await elicit?.(request);
  if (answer) {
    answerIfWaiting(runtime, request.id, answer, route);
  } else if (
    runtime.config().config.approvals.notify &&
    request.id === request.decision &&
    !isAnnounced &&
    !signal?.aborted &&
    (!elicit || isWaiting(runtime, request.id))
  ) {
    notifyDesktop(`An agent needs your approval. Run: carapace approve ${request.id}`);
  }
  const state = await waitForAnswer(session, request, signal);
  if (!signal?.aborted) return state;
  withdraw(runtime, request);
  return 'closed';
}

/** Polls until the request is answered, its time is up, or nobody can answer. Returns its state at that point. */
async function waitForAnswer(
  { runtime, hostPrompt }: AgentSession,
  request: Request,
  signal: AskOptions['signal'],
): Promise<Request['state']> {
  const { id, expires_at } = request;
  const { db, approvals } = runtime.store;
  const phone = phoneOf(runtime);
  const seconds = hostPrompt ? (phone?.promptAfterSeconds ?? 0) : runtime.config().config.approvals.waitSeconds;
  const deadline = process.uptime() + seconds;
  const canPhoneAnswer = watchPhone(runtime, request);
  if (phone) amend(runtime, id, { heldUntil: runtime.now() + seconds * 1000, isAtHostPrompt: false });
  if (expires_at <= runtime.now()) db.write(() => expireOverdue(runtime));
  for (;;) {
    // The watcher is checked before the state, so that an answer given just before the watcher left is still seen.
    const isOnPhone = canPhoneAnswer();
    const isAttended = isOnPhone || (!hostPrompt && isWatched(runtime.home));
    const isCutShort = isStopped(runtime.home) || currentAbsence(runtime) !== undefined || signal?.aborted;
    const state = approvals.get(id)?.state ?? 'expired';
    if (state !== 'waiting' || !isAttended || isCutShort) return state;
    if (process.uptime() < deadline) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    } else if (isOnPhone) {
      // A phone is often picked up late. That answer then counts for the agent's next try.
      return state;
    } else {
      db.write(() => {
        const current = approvals.get(id);
        if (current?.state === 'waiting') expire(runtime, current);
      });
    }
  }
}
