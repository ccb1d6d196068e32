import type { Tier } from '../../core/actions/action-types.ts';
import type { Advice, LogResult } from '../contract.ts';
import { anchorSession } from '../goals/anchor.ts';
import { reviewEnded, reviewOf } from '../goals/review.ts';
import { ANCHOR_INPUT, LOG_INPUT, REVIEW_INPUT, readInput } from '../inputs.ts';
import type { AgentSession } from '../session.ts';
import { statusOf } from '../status.ts';
import { recordOutcome } from './log.ts';
import { verify } from './verify.ts';

/** The five advisory operations, which the MCP server and the library both offer. */
export function adviceFor(session: AgentSession, afterAction = (): void => {}): Advice {
  const { runtime } = session;
  const acted = <Result>(result: Result): Result => {
    afterAction();
    return result;
  };
  return {
    verify: (input) => acted(verify(session, input).result),
    log: (input) => acted(log(session, input)),
    anchor: (input) => anchorSession(session, readInput(ANCHOR_INPUT, input).context_summary),
    status: () => statusOf(runtime, session.id),
    review(input) {
      const { session_id, save = true } = readInput(REVIEW_INPUT, input);
      return reviewOf(runtime, session_id || session.id, { save });
    },
    close() {
      try {
        if (session.isStored && runtime.store.db.isOpen) reviewEnded(runtime, session.id);
      } finally {
        runtime.store.db.close();
      }
    },
  };
}

function log(session: AgentSession, input: unknown): LogResult {
  const { action_type: type, tier, verification_key: key, ...rest } = readInput(LOG_INPUT, input);
  const { id, warning } = recordOutcome(session, { ...rest, type, key, claimedTier: Number(tier) as Tier });
  return { logged: true, log_id: id, warning, timestamp: new Date(session.runtime.now()).toISOString() };
}
