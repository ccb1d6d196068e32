import { resolveToolPath } from '../../core/actions/context.ts';
import type { Replacement, ToolOperation } from '../../core/actions/tools/tool-call.ts';
import { type Decision, reasonFor } from '../../core/policy/decision.ts';
import type { Request } from '../../store/approvals.ts';
import { notifyDesktop } from '../../store/notify.ts';
import { isStopped, isWatched } from '../../store/signals.ts';
import { previewOf } from '../approvals/diff.ts';
import {
  type Answer,
  answerIfWaiting,
  expire,
  expireOverdue,
  isWaiting,
  type Route,
  requestFor,
  withdraw,
} from '../approvals/requests.ts';
import type { Runtime } from '../runtime.ts';
import type { AgentSession } from '../session.ts';
import { fingerprintOf, type InterceptedCall, keyOf } from './call-identity.ts';
import { checkAction, type Earlier, type Gate } from './check.ts';
import { leaveRuling } from './handoff.ts';
import { judgeCall } from './judge-call.ts';
import { announcementOf } from './same-execution.ts';

export type { InterceptedCall, Replacement, ToolOperation };

/** Why a call that no rule blocks was denied. `halted`: the emergency stop is on. */
export type Cause = 'rejected' | 'unapproved' | 'halted';

export type Ruling =
  | { readonly kind: 'pass' }
  | { readonly kind: 'deny'; readonly reason: string; readonly cause?: Cause }
  /** The host is to ask the person. `request` is undefined if the question could not be recorded. */
  | {
      readonly kind: 'prompt';
      readonly reason: string;
      readonly request: number | undefined;
      readonly isDanger: boolean;
    };

const POLL_MS = 100;

export interface Routes {
  readonly hostCanAsk: boolean;
  /** Puts a request to the person. With no answer from there, it is left to the queue. */
  readonly elicit?: ((request: Request) => Promise<Answer | undefined>) | undefined;
  /** How `elicit` reaches the person. Default: `elicitation`. */
  readonly route?: Route | undefined;
  /** The caller has given the call up, so its request is withdrawn. */
  readonly signal?: Pick<AbortSignal, 'aborted'> | undefined;
  /** Called when an approval comes during the wait, before the call uses it up. */
  readonly onApproved?: (() => void) | undefined;
}

/** Rules on a call that has not run yet. Where the host cannot ask, this waits for the queue if a person is watching it. */
export async function enforce(session: AgentSession, call: InterceptedCall, routes: Routes): Promise<Ruling> {
  const { hostCanAsk } = routes;
  const { decision, request } = session.runtime.withConfigSnapshot(() => check(session, call, routes));
  if (decision.verdict !== 'ask' || (!hostCanAsk && !request)) return rulingFor(decision);
  const reason = `Carapace asks: ${asSentence(reasonFor(decision))}`;
  const retry = request && `can run \`carapace approve ${request.id}\` in a terminal; the same call then passes once.`;
  if (hostCanAsk || !request) {
    return {
      kind: 'prompt',
      reason: retry ? `${reason} If this is not shown as a prompt, the user ${retry}` : reason,
      request: request?.id,
      isDanger: decision.level === 'danger',
    };
  }
  const state = await putToPerson(session.runtime, request, routes);
  if (state === 'approved') {
    routes.onApproved?.();
    // Rules, limits and the emergency stop may have changed during the wait.
    return rulingFor(check(session, call, routes).decision);
  }
  const cause = state === 'rejected' ? 'rejected' : isStopped(session.runtime.home) ? 'halted' : 'unapproved';
  const ending =
    state === 'waiting'
      ? `It has not run. The user ${retry} ${decision.findings[0]?.next}`
      : `${state === 'rejected' ? 'The user rejected it.' : 'No approval came.'} Do not retry it or work around it.`;
  return { kind: 'deny', reason: `${reason} ${ending}`, cause };
}

async function putToPerson(
  runtime: Runtime,
  request: Request,
  { elicit, route, signal }: Routes,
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
  const state = await answerTo(runtime, request, signal);
  if (!signal?.aborted) return state;
  withdraw(runtime, request);
  return 'closed';
}

function rulingFor(decision: Decision): Ruling {
  if (decision.verdict === 'pass') return { kind: 'pass' };
  const [first] = decision.findings;
  return {
    kind: 'deny',
    reason: `Carapace ${decision.verdict === 'block' ? 'blocked' : 'stopped'} this (${first?.rule}). ${asSentence(reasonFor(decision))} ${first?.next}`,
    ...(first?.rule === 'guard.stopped' && { cause: 'halted' }),
  };
}

/** A user's own reason may have no full stop. */
function asSentence(text: string): string {
  return /[.!?。]$/.test(text) ? text : `${text}.`;
}

function check(
  session: AgentSession,
  call: InterceptedCall,
  { hostCanAsk, elicit }: Routes,
): { decision: Decision; request: Request | undefined } {
  const { runtime } = session;
  const { approvals, ledger } = runtime.store;
  const judged = judgeCall(session, call);
  const { context } = judged;
  // Most calls pass with no money in them, and nothing that came earlier can matter to those.
  const isPlain = judged.action.amount === undefined && judged.decision(0).verdict === 'pass';
  const fingerprint = isPlain ? '' : fingerprintOf(session, call);
  const diff = isPlain ? undefined : (call.definition?.preview ?? previewOf(call.operation, context));
  let open: Request | undefined;
  let request: Request | undefined;

  const gate: Gate = {
    call: keyOf(session, call),
    earlier(at): Earlier | undefined {
      if (isPlain) return undefined;
      expireOverdue(runtime);
      const same = approvals.openFor(fingerprint, at);
      // A call that still waits at the host's prompt may yet run, so it keeps its money, and this one is another.
      const mayStillRun = hostCanAsk && same?.state === 'waiting' && ledger.get(same.decision)?.state === 'reserved';
      const retried = mayStillRun ? undefined : same;
      const announced = retried ? undefined : announcementOf(session, judged.action, context, at);
      open = retried ?? (announced && approvals.get(announced.id));
      const decision = retried?.decision ?? announced?.id;
      const approval =
        open?.state === 'approved' && open.route
          ? { route: open.route, rules: open.about.findings.map(({ rule }) => rule) }
          : undefined;
      return decision === undefined ? undefined : { decision, approval };
    },
    recorded(event, decision) {
      const isStillWaiting =
        open?.state === 'waiting' && decision.verdict === 'ask' && open.fingerprint === fingerprint;
      if (open && !isStillWaiting && (open.state === 'waiting' || open.state === 'approved'))
        approvals.put({ ...open, state: 'closed' });
      if (decision.verdict === 'pass' || (decision.verdict === 'ask' && hostCanAsk)) leaveRuling(runtime, call, event);
      if (decision.verdict !== 'ask') return;
      // Asking again adds nothing to the queue.
      const fresh = requestFor(
        runtime,
        judged,
        { event, decision },
        {
          fingerprint,
          diff,
          folder: resolveToolPath((call.operation?.kind === 'run' && call.operation.folder) || '.', context),
        },
      );
      const isHeld = !hostCanAsk && !elicit && isWatched(runtime.home);
      const heldUntil = isHeld ? event.at + judged.config.approvals.waitSeconds * 1000 : undefined;
      request = { ...fresh, id: open && isStillWaiting ? open.id : fresh.id, about: { ...fresh.about, heldUntil } };
      approvals.put(request);
    },
  };
  const { decision, event } = checkAction(session, judged, { gate });
  return { decision, request: event && request };
}

/** The request's state once it is answered, its time is up, or nobody is watching. */
async function answerTo(
  runtime: Runtime,
  { id, expires_at }: Request,
  signal: Routes['signal'],
): Promise<Request['state']> {
  const { db, approvals } = runtime.store;
  const deadline = process.uptime() + runtime.config().config.approvals.waitSeconds;
  if (expires_at <= runtime.now()) db.write(() => expireOverdue(runtime));
  for (;;) {
    // Looked at first, so that an answer given just before the watcher left is still seen.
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
