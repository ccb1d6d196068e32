import type { Decision } from '../../core/policy/decision.ts';
import type { PromptRequest } from '../../hosts/shared/hook-protocol.ts';
import { isStopped } from '../../store/signals.ts';
import { currentAbsence, deferRequest } from '../approvals/away.ts';
import { type Request, stopHolding } from '../approvals/requests.ts';
import { pushToPhone } from '../phone/reach.ts';
import type { AgentSession } from '../session.ts';
import { checkpointAfter } from '../undo/around-call.ts';
import type { AskOptions } from './ask.ts';
import { askPerson, asksPhoneBeforePrompt } from './ask.ts';
import type { InterceptedCall, OpenCall } from './call.ts';
import { hadFindings, keyOf } from './call.ts';
import type { CheckResult, PriorDecision } from './check.ts';
import { check } from './check.ts';
import { extendedBy, priorDecisionFor } from './continuation.ts';
import type { EventCopy } from './copies.ts';
import { type FirstDelivery, HandedOver, type RecordedDecision, recordedDecision } from './delivery.ts';
import { isOwnTool, leaveSessionId, takeHookedCall } from './handoff.ts';
import type { CallDenial } from './rulings.ts';
import { denialFor, denialForUnapproved, denialWhileAway, promptFor } from './rulings.ts';

export type Ruling = { readonly kind: 'pass'; readonly open: OpenCall } | CallDenial | PromptRequest;

export interface BeginOptions extends AskOptions {
  /** For a door behind a host's hook: the call's id and arguments as that hook would have seen them. */
  readonly asHookSaw?: Pick<InterceptedCall, 'id' | 'args'> | undefined;
  /** Called when an approval comes during the wait, before the call uses it up. */
  readonly onApproved?: (() => void) | undefined;
  /** Set in the resident. `begin` then throws `HandedOver` where it would wait for a person, or cannot record. */
  readonly delivery?: FirstDelivery | undefined;
  /** Set in a hook whose event the resident has had before. */
  readonly earlierTicket?: string | undefined;
  /** Set if a second hook may get the same event. */
  readonly copy?: EventCopy | undefined;
}

/**
 * Decides on a call that has not run yet. If the host cannot ask, this waits for the person. A call that a hook has
 * just allowed joins the hook's session, and only what the hook could not see is decided here.
 */
export async function begin(session: AgentSession, call: InterceptedCall, options: BeginOptions = {}): Promise<Ruling> {
  if (isOwnTool(session, call)) {
    leaveSessionId(session, call);
    return { kind: 'pass', open: { session, call } };
  }
  const hooked = options.asHookSaw && takeHookedCall(session, call, options.asHookSaw);
  // Where the hook was not told the tool's server, the rules that name a server can apply only now.
  if (hooked) return reconsider(hooked, hooked.isServerUnknown ? call : { ...call, tool: hooked.call.tool }, options);
  const ruling = await checkAndAsk(session, call, options);
  if ('kind' in ruling && ruling.kind === 'deny') checkpointAfter(session, keyOf(session, call), false);
  return 'kind' in ruling ? ruling : { kind: 'pass', open: { session, call, isApproved: ruling.isApproved } };
}

/**
 * Decides on more input for a running call, such as the answer to a server's question. It is judged as arguments are.
 */
export function continueCall(
  open: OpenCall,
  input: Readonly<Record<string, unknown>>,
  options: BeginOptions,
): Promise<Ruling> {
  return reconsider(open, extendedBy(open, input), options);
}

/** Decides on what `extended` adds to an open call. If it adds nothing, nothing is recorded or asked again. */
async function reconsider(open: OpenCall, extended: InterceptedCall, options: BeginOptions): Promise<Ruling> {
  const { session, continuations = [] } = open;
  const prior = priorDecisionFor(open, extended);
  if (!prior) return { kind: 'pass', open };
  const call = { ...extended, id: `${extended.id}+${continuations.length + 1}` };
  const ruling = await checkAndAsk(session, call, options, prior);
  if ('kind' in ruling) return ruling;
  const isApproved = open.isApproved || ruling.isApproved;
  return { kind: 'pass', open: { ...open, isApproved, continuations: [...continuations, call] } };
}

/**
 * Checks a call, and asks the person if needed. Returns the ruling that stops it, or else whether it needed approval.
 */
async function checkAndAsk(
  session: AgentSession,
  call: InterceptedCall,
  options: BeginOptions,
  prior?: PriorDecision,
): Promise<Exclude<Ruling, { kind: 'pass' }> | { readonly isApproved: boolean }> {
  const checkCall = (answeredAsk?: number): CheckResult =>
    check(session, call, {
      doorCanAsk: options.elicit !== undefined,
      prior,
      delivery: options.delivery,
      copy: options.copy,
      answeredAsk,
      takesCheckpoint: !prior,
    });
  const toRuling = ({ decision, event }: Pick<CheckResult, 'decision' | 'event'>) =>
    decision.verdict === 'pass' ? { isApproved: event !== undefined && hadFindings(event) } : denialFor(decision);
  const checked: Pick<CheckResult, 'decision' | 'event' | 'request' | 'isFromOtherHook'> =
    earlierDecision(session, call, options) ?? checkCall();
  const { decision, request } = checked;
  if (decision.verdict !== 'ask') return toRuling(checked);
  const { runtime, hostPrompt } = session;
  if (!request || currentAbsence(runtime) || (hostPrompt && !asksPhoneBeforePrompt(runtime)))
    return leftWaiting(session, decision, request);
  // What the user edits while the call waits is not the call's doing.
  const dropCheckpoint = (): void => {
    if (!prior) checkpointAfter(session, keyOf(session, call), false);
  };
  // A call that goes on to the host's own prompt is not checked again, so it keeps its checkpoint for now.
  if (!hostPrompt) dropCheckpoint();
  if (options.delivery) throw new HandedOver();
  const state = await askPerson(session, request, { ...options, isAnnounced: checked.isFromOtherHook });
  if (state === 'waiting' && !isStopped(runtime.home)) return leftWaiting(session, decision, request);
  if (state === 'rejected' || state === 'expired' || (state === 'closed' && options.signal?.aborted))
    return denialForUnapproved(decision, request, state);
  // A wait that ends without an answer is decided again in two cases. An identical call may have used the approval up,
  // and this one may still pass on a grant. Or the emergency stop came on, and the agent must be told of that.
  if (state === 'approved') options.onApproved?.();
  if (hostPrompt) dropCheckpoint();
  // Rules, limits and the emergency stop may have changed during the wait.
  const again = checkCall(checked.event?.id);
  return again.decision.verdict === 'ask' ? leftWaiting(session, again.decision, again.request) : toRuling(again);
}

/** The ruling on an ask that has no answer, and that Carapace does not wait for. It has no request if none could be made. */
function leftWaiting(
  { runtime, hostPrompt }: AgentSession,
  decision: Decision,
  request: Request | undefined,
): CallDenial | PromptRequest {
  const isAway = currentAbsence(runtime) !== undefined;
  const queued = isAway && request ? runtime.store.db.write(() => deferRequest(runtime, request.id)) : request;
  if (queued) {
    stopHolding(runtime, queued.id, hostPrompt !== undefined);
    pushToPhone(runtime);
  }
  if (isAway) return denialWhileAway(decision, queued);
  if (hostPrompt) return promptFor(decision, queued);
  return queued ? denialForUnapproved(decision, queued, 'waiting') : denialFor(decision);
}

function earlierDecision(
  session: AgentSession,
  call: InterceptedCall,
  { earlierTicket }: BeginOptions,
): RecordedDecision | undefined {
  try {
    return earlierTicket === undefined ? undefined : recordedDecision(session, call, earlierTicket);
  } catch {
    // The log cannot be written. Checking the call reports that, and fails closed.
    return undefined;
  }
}
