import type { Request } from '../../store/approvals.ts';
import type { Result } from '../../store/event.ts';
import { applyAnswer } from '../approvals/requests.ts';
import type { AgentSession } from '../session.ts';
import { type InterceptedCall, keyOf } from './call-identity.ts';

export type { Result };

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
