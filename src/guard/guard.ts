import type { Tier } from '../actions/action-types.ts';
import { describeAction } from '../actions/declared.ts';
import { reasonFor } from '../policy/decision.ts';
import { anchorSession } from './anchor.ts';
import { checkAction } from './check.ts';
import type { Guard, LogResult, VerifyResult } from './contract.ts';
import { ANCHOR_INPUT, LOG_INPUT, REVIEW_INPUT, readInput, VERIFY_INPUT } from './inputs.ts';
import { recordOutcome } from './outcome.ts';
import { reviewOf } from './review.ts';
import type { AgentSession } from './session.ts';
import { remainingToday, statusOf } from './status.ts';

const RULE_GROUPS = ['spending_limit', 'contact_rules', 'domain_rules', 'action_permissions', 'custom_rules'];

/** The five advisory operations, which the MCP server and the library both offer. */
export function guardFor(session: AgentSession): Guard {
  const { runtime } = session;
  return {
    verify: (input) => verify(session, input),
    log: (input) => log(session, input),
    anchor: (input) => anchorSession(session, readInput(ANCHOR_INPUT, input).context_summary),
    status: () => statusOf(runtime, session.id),
    review(input) {
      const { session_id, save = true } = readInput(REVIEW_INPUT, input);
      return reviewOf(runtime, session_id || session.id, { save });
    },
    close: () => runtime.store.db.close(),
  };
}

function verify(session: AgentSession, input: unknown): VerifyResult {
  const { action_type: type, target, description, amount, current_key } = readInput(VERIFY_INPUT, input);
  const fields = { type, target, description, amount };
  const { decision, key, spentTodayCents, config, at } = checkAction(
    session,
    fields,
    (place) => describeAction(fields, place),
    current_key,
  );
  return {
    verdict: decision.verdict === 'ask' ? 'warn' : decision.verdict,
    reason: reasonFor(decision),
    verification_key: key,
    key_expires_in_minutes: config.security.keyRotationMinutes,
    rules_checked: [...RULE_GROUPS],
    daily_spend_remaining: remainingToday(config.security.spendingLimits.daily, spentTodayCents),
    level: decision.level,
    findings: [...decision.findings],
    timestamp: new Date(at).toISOString(),
  };
}

function log(session: AgentSession, input: unknown): LogResult {
  const { action_type: type, tier, verification_key: key, ...rest } = readInput(LOG_INPUT, input);
  const { id, warning } = recordOutcome(session, { ...rest, type, key, claimedTier: Number(tier) as Tier });
  return { logged: true, log_id: id, warning, timestamp: new Date(session.runtime.now()).toISOString() };
}
