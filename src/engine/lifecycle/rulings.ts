import type { Decision } from '../../core/policy/decision.ts';
import { reasonFor } from '../../core/policy/decision.ts';
import { messageOf } from '../../core/text/display.ts';
import type { Denial, PromptRequest } from '../../hosts/shared/hook-protocol.ts';
import type { Request } from '../../store/approvals.ts';
import { MAX_QUEUED } from '../approvals/away.ts';
import { describeAccess } from '../approvals/requests.ts';

// Builds the messages that tell the agent or the host why a call was stopped.

/** `cause` says why a call was denied when no rule blocks it. `halted` means that the emergency stop is on. */
export type CallDenial = Denial & {
  readonly cause?: 'rejected' | 'unapproved' | 'halted';
  /** The id of the request, if one was made. */
  readonly request?: number | undefined;
};

export function denialFor(decision: Decision): CallDenial {
  const [first] = decision.findings;
  const verb = decision.verdict === 'block' ? 'blocked' : 'stopped';
  return {
    kind: 'deny',
    reason: `Carapace ${verb} this (${first?.rule}). ${sentenceFor(decision)} ${first?.next}`,
    ...(first?.rule === 'guard.stopped' && { cause: 'halted' }),
  };
}

/** Denies a call that Carapace failed to check. */
export function denialForError(error: unknown): CallDenial {
  const reason = `Carapace could not check this, so it has not run: ${messageOf(error)} The user can run \`carapace doctor\`.`;
  return { kind: 'deny', reason };
}

export function promptFor(decision: Decision, request: Request | undefined): PromptRequest {
  const fallback = request ? ` If this is not shown as a prompt, the user ${howToApprove(request)}` : '';
  const access = request && describeAccess(request);
  const reason = `Carapace asks: ${sentenceFor(decision)}${access ? ` ${access}` : ''}${fallback}`;
  return { kind: 'prompt', reason, request: request?.id, isDanger: decision.level === 'danger' };
}

/** Denies a call whose request was rejected, or has not been answered. */
export function denialForUnapproved(decision: Decision, request: Request, state: Request['state']): CallDenial {
  const ending =
    state === 'waiting'
      ? `It has not run. The user ${howToApprove(request)} ${decision.findings[0]?.next}`
      : `${state === 'rejected' ? 'The user rejected it.' : 'No approval came.'} Do not retry it or work around it.`;
  const cause = state === 'rejected' ? 'rejected' : 'unapproved';
  const reason = `Carapace asks: ${sentenceFor(decision)} ${ending}`;
  const waitingRequest = state === 'waiting' ? request.id : undefined;
  return { kind: 'deny', reason, cause, request: request.id, waitingRequest };
}

/** Denies a call that asks while the user is away. It has no request if the queue is full, or cannot be written. */
export function denialWhileAway(decision: Decision, request: Request | undefined): CallDenial {
  const queued = request
    ? `It is queued, and they can answer with \`carapace approve ${request.id}\` when they are back.`
    : `It could not be queued: ${MAX_QUEUED} requests wait already, or the log cannot be written.`;
  const next =
    'Do not retry it, and do not look for another way to do it. Carry on with other work, and say at the end what is left undone.';
  const reason = `Carapace asks: ${sentenceFor(decision)} The user is away, so it has not run. ${queued} ${next}`;
  return { kind: 'deny', reason, cause: 'unapproved', request: request?.id, waitingRequest: request?.id };
}

function howToApprove(request: Request): string {
  return `can run \`carapace approve ${request.id}\` in a terminal; the same call then passes${describeAccess(request) ? '' : ' once'}.`;
}

/** Ends the reason with a full stop, which a reason written by the user may lack. */
function sentenceFor(decision: Decision): string {
  const reason = reasonFor(decision);
  return /[.!?。]$/.test(reason) ? reason : `${reason}.`;
}
