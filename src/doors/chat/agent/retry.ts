import { setTimeout as sleep } from 'node:timers/promises';
import type { Ask, Failure, Model, Reply } from './model.ts';

const MAX_RETRIES = 4;
const FIRST_WAIT_MS = 500;
/** A longer wait is the user's to choose. */
const MAX_WAIT_MS = 60_000;

export interface Retry {
  readonly failure: Failure;
  readonly waitMs: number;
  readonly attempt: number;
  readonly of: number;
}

export async function replyWithRetries(model: Model, ask: Ask, onRetry: (retry: Retry) => void): Promise<Reply> {
  for (let attempt = 1; ; attempt++) {
    const reply = await model.reply(ask);
    const failure = reply.ending;
    if (typeof failure === 'string' || failure.kind !== 'passing' || attempt > MAX_RETRIES) return reply;
    const waitMs = failure.retryAfterMs ?? FIRST_WAIT_MS * 2 ** (attempt - 1);
    if (waitMs > MAX_WAIT_MS) return reply;
    onRetry({ failure, waitMs, attempt, of: MAX_RETRIES });
    await sleep(waitMs, undefined, { signal: ask.signal }).catch(() => {});
    if (ask.signal.aborted) return { parts: reply.parts, ending: 'cancelled' };
  }
}
