import { setTimeout as sleep } from 'node:timers/promises';
import type { Model, ModelFailure, ModelReply, ModelRequest } from './model.ts';

const MAX_RETRIES = 4;
const FIRST_WAIT_MS = 500;
/** If the provider asks for a longer wait than this, the failure is reported and the user decides what to do. */
const MAX_WAIT_MS = 60_000;

export interface Retry {
  readonly failure: ModelFailure;
  readonly waitMs: number;
  readonly attempt: number;
  readonly maxAttempts: number;
}

export async function replyWithRetries(
  model: Model,
  request: ModelRequest,
  onRetry: (retry: Retry) => void,
): Promise<ModelReply> {
  for (let attempt = 1; ; attempt++) {
    const reply = await model.reply(request);
    const failure = reply.stopReason;
    if (typeof failure === 'string' || failure.kind !== 'transient' || attempt > MAX_RETRIES) return reply;
    const waitMs = failure.retryAfterMs ?? FIRST_WAIT_MS * 2 ** (attempt - 1);
    if (waitMs > MAX_WAIT_MS) return reply;
    onRetry({ failure, waitMs, attempt, maxAttempts: MAX_RETRIES });
    await sleep(waitMs, undefined, { signal: request.signal }).catch(() => {});
    if (request.signal.aborted) return { parts: reply.parts, stopReason: 'cancelled' };
  }
}
