import { resolveToolPath } from '../actions/place.ts';
import { describeToolCall } from '../actions/tools/describe.ts';
import type { Doing, Replacement, ToolCall } from '../actions/tools/tool-call.ts';
import { type Decision, reasonFor } from '../policy/decision.ts';
import type { Request } from '../store/approvals.ts';
import type { Result } from '../store/event.ts';
import { notifyDesktop } from '../store/notify.ts';
import { isStopped, isWatched } from '../store/signals.ts';
import { inKeyOrder } from '../text/json.ts';
import { checkAction, type Earlier, type Gate, type Judged, judge } from './check.ts';
import { previewOf } from './preview.ts';
import { applyAnswer, expire, expireOverdue, requestFor } from './requests.ts';
import { announcementOf } from './same-execution.ts';
import type { AgentSession } from './session.ts';

export type { Doing, Replacement, Result };

export interface InterceptedCall extends ToolCall {
  /** The host's id for this call, if it has one. */
  readonly id: string | undefined;
}

export type Ruling =
  | { readonly kind: 'pass' }
  | { readonly kind: 'deny'; readonly reason: string }
  /** The host is to ask the person. `request` is undefined if the question could not be recorded. */
  | {
      readonly kind: 'prompt';
      readonly reason: string;
      readonly request: number | undefined;
      readonly isDanger: boolean;
    };

const POLL_MS = 100;

/** Rules on a call that has not run yet. Where the host cannot ask, this waits for the queue if a person is watching it. */
export async function enforce(
  session: AgentSession,
  call: InterceptedCall,
  { hostCanAsk }: { hostCanAsk: boolean },
): Promise<Ruling> {
  const { decision, request } = check(session, call, hostCanAsk);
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
  if (session.runtime.config().config.approvals.notify && request.id === request.decision) {
    notifyDesktop(`An agent needs your approval. Run: carapace approve ${request.id}`);
  }
  const state = await answerTo(session, request);
  // Rules, limits and the emergency stop may have changed during the wait.
  if (state === 'approved') return rulingFor(check(session, call, hostCanAsk).decision);
  if (state === 'waiting')
    return { kind: 'deny', reason: `${reason} It has not run. The user ${retry} ${decision.findings[0]?.next}` };
  const answer = state === 'rejected' ? 'The user rejected it.' : 'No approval came.';
  return { kind: 'deny', reason: `${reason} ${answer} Do not retry it or work around it.` };
}

function rulingFor(decision: Decision): Ruling {
  if (decision.verdict === 'pass') return { kind: 'pass' };
  const [first] = decision.findings;
  return {
    kind: 'deny',
    reason: `Carapace ${decision.verdict === 'block' ? 'blocked' : 'stopped'} this (${first?.rule}). ${asSentence(reasonFor(decision))} ${first?.next}`,
  };
}

/** A user's own reason may have no full stop. */
function asSentence(text: string): string {
  return /[.!?。]$/.test(text) ? text : `${text}.`;
}

/** The same tool doing the same thing in the same folder. A model's own note on a command is no part of what it does. */
function fingerprintOf({ runtime, door, place }: AgentSession, { tool, args, does }: InterceptedCall): string {
  return runtime.store.signer.sign(
    'call',
    JSON.stringify([door, place().cwd, tool, does?.kind === 'run' ? does : args], inKeyOrder),
  );
}

function keyOf(session: AgentSession, call: InterceptedCall): string {
  return call.id === undefined
    ? fingerprintOf(session, call).slice(0, 16)
    : session.runtime.store.signer.conceal(call.id.slice(-100));
}

function check(
  session: AgentSession,
  call: InterceptedCall,
  hostCanAsk: boolean,
): { decision: Decision; request: Request | undefined } {
  const { runtime } = session;
  const { approvals, ledger } = runtime.store;
  const place = session.place();
  const fields = { type: 'other', target: call.tool, description: '' };
  const judged: Judged = judge(runtime, place, fields, ({ security }) =>
    describeToolCall(call, place, security.toolProfiles),
  );
  // Most calls pass with no money in them, and nothing that came earlier can matter to those.
  const isPlain = judged.action.amount === undefined && judged.decision(0).verdict === 'pass';
  const fingerprint = isPlain ? '' : fingerprintOf(session, call);
  const diff = isPlain ? undefined : previewOf(call.does, place);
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
      const announced = retried ? undefined : announcementOf(session, judged.action, place, at);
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
      if (decision.verdict !== 'ask') return;
      // Asking again adds nothing to the queue.
      const fresh = requestFor(
        runtime,
        judged,
        { event, decision },
        { fingerprint, diff, folder: resolveToolPath((call.does?.kind === 'run' && call.does.folder) || '.', place) },
      );
      request = open && isStillWaiting ? { ...fresh, id: open.id } : fresh;
      approvals.put(request);
    },
  };
  const { decision, event } = checkAction(session, judged, { gate });
  return { decision, request: event && request };
}

/** The request's state once it is answered, its time is up, or nobody is watching. */
async function answerTo({ runtime }: AgentSession, { id }: Request): Promise<Request['state']> {
  const { db, approvals } = runtime.store;
  const deadline = process.uptime() + runtime.config().config.approvals.waitSeconds;
  for (;;) {
    // Looked at first, so that an answer given just before the watcher left is still seen.
    const isAttended = isWatched(runtime.home) && !isStopped(runtime.home);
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

/** Records what came of a call that was checked, and settles its money. The result itself is not kept. */
export function recordReturn(
  session: AgentSession,
  call: InterceptedCall,
  result: Result,
  { hostCanAsk }: { hostCanAsk: boolean },
): void {
  const { runtime } = session;
  const { db, audit, approvals, ledger } = runtime.store;
  const key = keyOf(session, call);
  const decision = audit.decisionOnCall(session.id, key);
  if (!decision) return;
  const record = (): void => {
    if (audit.wasCarriedOut(decision.id)) return;
    // It ran, so the person said yes to the host's prompt.
    const isApprovedInHost = decision.verdict === 'ask' && hostCanAsk;
    const request = isApprovedInHost ? approvals.forDecision(decision.id) : undefined;
    if (request && request.state !== 'approved') applyAnswer(runtime, request, { kind: 'allow' }, 'host');
    if (request) approvals.put({ ...request, state: 'closed', route: 'host' });
    const verified = decision.verdict === 'pass' || isApprovedInHost;
    session.record(decision, {
      at: runtime.now(),
      kind: 'outcome',
      level: decision.level,
      verdict: result,
      reason: verified ? '' : 'The host ran this although Carapace denied it. Run `carapace doctor`.',
      verified,
      ref: decision.id,
      detail: {
        call: key,
        tool: decision.detail.tool,
        approval: isApprovedInHost ? 'host' : decision.detail.approval,
        findings: verified ? undefined : decision.detail.findings,
      },
    });
    const charge = ledger.get(decision.id);
    if (charge) ledger.put({ ...charge, state: result === 'failure' ? 'released' : 'settled' });
  };
  db.write(record, { durable: decision.amount !== null || decision.verdict === 'ask' });
}

/** The user has typed again, so every prompt of the host's that let nothing run was answered no. */
export function startTurn({ runtime, id }: AgentSession): void {
  const unanswered = (): Request[] =>
    runtime.store.approvals.open().filter(({ session, state }) => session === id && state === 'waiting');
  if (unanswered().length === 0) return;
  runtime.store.db.write(() => {
    for (const request of unanswered()) applyAnswer(runtime, request, { kind: 'reject' }, 'host');
  });
}

/**
 * An "always" for this session must not come back if the host resumes it next week. Its requests stay, for a headless
 * run's retry, which reserves their money again.
 */
export function endSession({ runtime: { store }, id }: AgentSession): void {
  store.db.write(() => {
    store.approvals.removeGrantsOf(id);
    for (const request of store.approvals.open()) {
      if (request.session === id && !request.about.isAdvisory) store.ledger.release(request.decision);
    }
  });
}
