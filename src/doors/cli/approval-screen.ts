import { setTimeout as sleep } from 'node:timers/promises';
import { clip, messageOf, printable } from '../../core/text/display.ts';
import { watchQueue } from '../../engine/approvals/controls.ts';
import {
  answerRequest,
  type Request,
  waitingRequest,
  waitingRequests,
  whileWaiting,
} from '../../engine/approvals/requests.ts';
import type { Runtime } from '../../engine/runtime.ts';
import { confirm } from '../views/confirm.ts';
import { Keyboard } from '../views/keyboard.ts';
import { onEndingSignal } from '../views/process.ts';
import { paint, paintVerdict } from '../views/style.ts';
import { print } from './io.ts';

const POLL_MS = 150;

/** Asks about one request, or about each that comes until the user leaves. Leaving answers nothing. */
export async function runApprovalScreen(runtime: Runtime, only: number | undefined): Promise<void> {
  const first = only === undefined ? undefined : waitingRequest(runtime, only);
  const leaving = new AbortController();
  const leave = (): void => leaving.abort();
  const keyboard = new Keyboard(leave);
  const stopWatching = first ? undefined : watchQueue(runtime, 'terminal');
  onEndingSignal(leave);
  try {
    if (first) return await ask(runtime, keyboard, first, leaving.signal);
    print(`Waiting for requests. While this is open, agents wait for your answer. ${paint('dim', 'Ctrl-C leaves.')}`);
    while (!leaving.signal.aborted) {
      // An agent may be waiting on the newest at this moment.
      const next = waitingRequests(runtime).at(-1);
      await (next ? ask(runtime, keyboard, next, leaving.signal) : sleep(POLL_MS));
    }
  } finally {
    stopWatching?.();
    keyboard.close();
  }
}

async function ask(runtime: Runtime, keyboard: Keyboard, request: Request, leaving: AbortSignal): Promise<void> {
  const answer = await whileWaiting(runtime, request, leaving, (signal) => confirm(keyboard, request, signal));
  const subject = `request ${request.id}: ${printable(clip(request.about.target, 70))}`;
  if (leaving.aborted) return;
  try {
    if (answer) answerRequest(runtime, request.id, answer, 'terminal');
    const word = answer?.kind === 'reject' ? 'rejected' : 'approved';
    print(answer ? `${paintVerdict(word)} ${subject}` : `${paint('dim', 'expired or answered elsewhere')} ${subject}`);
  } catch (error) {
    print(printable(messageOf(error)));
  }
}
