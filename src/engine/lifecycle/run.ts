import { messageOf } from '../../core/text/display.ts';
import { hearPrompt } from '../goals/anchor.ts';
import { reminderFor } from '../goals/reminders.ts';
import { absorbPrompt, absorbResult } from '../provenance.ts';
import type { AgentSession } from '../session.ts';
import { type Result, recordReturn, startTurn } from './after-call.ts';
import { type Cause, enforce, type InterceptedCall, type Routes } from './enforce.ts';

// All that an agent's own loop needs of the guard. The library and the terminal agent both go through here.

/** The user has spoken. What they name is theirs for provenance, and on goal for drift. */
export function hearUser(session: AgentSession, prompt: string): void {
  startTurn(session);
  absorbPrompt(session, prompt);
  if (prompt !== '') hearPrompt(session, prompt);
}

export interface Done {
  readonly output: string;
  readonly result: Result;
  /** The call that the output first came from, where this one only shows more of it. */
  readonly origin?: InterceptedCall | undefined;
}

export type Gated =
  | { readonly denial: string; readonly cause: Cause | undefined }
  | (Done & { readonly isUntrusted: boolean; readonly reminder: string | undefined });

/** Checks a call, and only then lets `run` do it. Records what came of it, and remembers where its output came from. */
export async function throughGate<Outcome extends Done>(
  session: AgentSession,
  call: InterceptedCall,
  run: () => Promise<Outcome>,
  routes: Omit<Routes, 'hostCanAsk'>,
): Promise<Exclude<Gated, Done> | (Extract<Gated, Done> & Outcome)> {
  const ruling = await enforce(session, call, { ...routes, hostCanAsk: false });
  if (ruling.kind !== 'pass') return { denial: ruling.reason, cause: 'cause' in ruling ? ruling.cause : undefined };
  const record = (result: Result): void => recordReturn(session, call, result, { hostCanAsk: false });
  if (routes.signal?.aborted) {
    record('failure');
    return { denial: 'Not run: the call was cancelled.', cause: undefined };
  }
  let done: Outcome;
  try {
    done = await run();
  } catch (error) {
    // One that was given up may have gone through, so its money is not freed.
    record(routes.signal?.aborted ? 'partial' : 'failure');
    throw error;
  }
  try {
    record(done.result);
    const output = session.runtime.store.signer.withoutKeys(done.output);
    const isUntrusted = absorbResult(session, done.origin ?? call, output);
    return { ...done, output, isUntrusted, reminder: reminderFor(session) };
  } catch (error) {
    const output = `The call ran. Its result is withheld, since Carapace could not record it: ${messageOf(error)}`;
    return { ...done, output, isUntrusted: false, reminder: undefined };
  }
}
