import { finding } from '../../core/policy/catalogue.ts';
import { failClosed, withoutApproved } from '../../core/policy/decide.ts';
import type { Decision, Finding } from '../../core/policy/decision.ts';
import { excusedRules, reasonFor } from '../../core/policy/decision.ts';
import { isGranted } from '../../core/policy/grants.ts';
import { chargeFor } from '../../core/policy/spending.ts';
import type { LoggedAction } from '../../core/policy/stored-action.ts';
import { causesOf } from '../../core/policy/stored-action.ts';
import { messageOf } from '../../core/text/display.ts';
import { isTooDeep, TOO_DEEP } from '../../core/text/json.ts';
import { Refusal } from '../../core/text/refusal.ts';
import type { Request } from '../../store/approvals.ts';
import type { Event, Route } from '../../store/event.ts';
import { keyExpiry, lookUpKey } from '../advisory/keys.ts';
import { requestFor } from '../approvals/new-request.ts';
import type { StoredEntry } from '../redaction.ts';
import { storedEntry, withoutOwnSecret } from '../redaction.ts';
import type { Runtime } from '../runtime.ts';
import type { AgentSession } from '../session.ts';
import { spendingDay } from '../spending/day.ts';
import type { Assessment } from './assess.ts';
import { assess, rememberDecision, scopeOf } from './assess.ts';
import type { Call } from './call.ts';
import { folderOf, isIntercepted, keyOf } from './call.ts';
import { assessWithCopies } from './checkpoint.ts';
import { type EventCopy, otherHooksDecision, recordClaim } from './copies.ts';
import { type FirstDelivery, HandedOver } from './delivery.ts';
import { findingsToKeep } from './kept-findings.ts';
import type { EarlierAttempt } from './retries.ts';
import { Retries } from './retries.ts';

export interface CheckOptions {
  /** For a declared call: the key of the agent's last verification. */
  readonly currentKey?: string | undefined;
  /** The door will put an ask to the person itself. */
  readonly doorCanAsk?: boolean;
  /** Set when the call was already allowed, and is being checked again with more information. */
  readonly prior?: PriorDecision | undefined;
  readonly delivery?: FirstDelivery | undefined;
  readonly copy?: EventCopy | undefined;
  /** The id of the ask that this check follows, once the person has had their say. */
  readonly answeredAsk?: number | undefined;
  /** Set if the call will run once it is allowed, so that what it may change must be saved first. */
  readonly takesCheckpoint?: boolean;
  /** For replay: what had been spent that day, in place of the ledger's total. */
  readonly spentCents?: number;
}

/** The money that an earlier decision on the same call reserved, and the findings that were approved with it. */
export interface PriorDecision {
  readonly reservedCents: number;
  isApproved(raised: Finding): boolean;
}

export interface CheckResult {
  /** Set if another hook had the same event, and this is the decision that it recorded. */
  readonly isFromOtherHook?: boolean;
  readonly assessment: Assessment;
  readonly decision: Decision;
  /** Undefined if the decision could not be recorded. */
  readonly event: Event | undefined;
  /** The question for the person, if the decision asks and someone can answer. */
  readonly request: Request | undefined;
  /** Today's spending before this action. */
  readonly spentTodayCents: number;
  readonly at: number;
}

/**
 * The part of `begin` that waits for nobody: it assesses a call, records the decision and reserves its amount. Money is
 * checked and reserved under one lock, so that racing agents cannot overspend.
 */
export function check(session: AgentSession, call: Call, options: CheckOptions = {}): CheckResult {
  const { runtime } = session;
  if (isIntercepted(call) && isTooDeep(call.args)) throw new Refusal(`Its arguments are ${TOO_DEEP}.`);
  return runtime.withConfigSnapshot(() => {
    // Reading the id stores a new session, which must not happen inside the transaction.
    const sessionFault = errorFrom(() => session.id);
    // A declared action with no session has no history. The rules are still applied, so that their blocks hold.
    const scope = sessionFault && !isIntercepted(call) ? { runtime, context: session.context } : scopeOf(session);
    const assessment =
      isIntercepted(call) && !sessionFault ? assessWithCopies(session, call, options) : assess(scope, call);
    const pending = { session, call, assessment, options, at: runtime.now() };
    if (sessionFault) return resultWhenUnrecorded(pending, sessionFault);
    try {
      // The call may change a repository's file in a way that no rule sees, so its rules are saved first.
      if (!runtime.isScratch) runtime.layers.noteUse(runtime.config().layered?.layers ?? []);
      const retries = isIntercepted(call) ? new Retries(session, call, assessment, options.doorCanAsk) : undefined;
      // A used approval must survive a power cut, just as a reservation must.
      const durable = centsToReserve(pending) > 0 || (retries !== undefined && assessment.decide(0).verdict === 'ask');
      return runtime.store.db.write(() => record(pending, retries), { durable });
    } catch (error) {
      return resultWhenUnrecorded(pending, error);
    }
  });
}

function errorFrom(work: () => unknown): unknown {
  try {
    work();
    return undefined;
  } catch (error) {
    return error;
  }
}

interface PendingCheck {
  readonly session: AgentSession;
  readonly call: Call;
  readonly assessment: Assessment;
  readonly options: CheckOptions;
  readonly at: number;
}

/** Decides, appends the decision to the log and reserves its amount. Call inside a write transaction. */
function record(pending: PendingCheck, retries: Retries | undefined): CheckResult {
  const { session, call, assessment, options, at } = pending;
  const { store } = session.runtime;
  if (options.delivery?.isWithdrawn()) throw new HandedOver();
  const others = options.copy && otherHooksDecision(session, options.copy);
  if (others && others.event.id !== options.answeredAsk)
    return { ...others, assessment, spentTodayCents: 0, at, isFromOtherHook: true };
  const earlier = retries?.findEarlier(at);
  if (earlier) store.ledger.release(earlier.decision);
  const { day, spentCents } = spendingBefore(pending);
  const inForce = assessment.decide(spentCents);
  const { decision, approval } = withApprovals(pending, inForce, earlier);
  const { verdict, level, findings, observed } = decision;
  // The pass is recorded, and an approval used up, when the call comes by itself. So it is asked about and charged once.
  if (verdict === 'pass' && isIntercepted(call) && call.willRecur)
    return { assessment, decision, event: undefined, request: undefined, spentTodayCents: spentCents, at };
  const getsKey = 'declared' in call && verdict !== 'block';
  const event = session.record(entryOf(pending, spentCents, inForce), {
    at,
    kind: 'decision',
    level,
    verdict,
    reason: approval ? 'The user approved this.' : reasonFor(decision),
    verified: lookUpKey(store, options.currentKey, session.id, at).fault === undefined,
    ref: earlier?.decision,
    detail: {
      findings: findings.length > 0 ? findings : undefined,
      observed,
      excused: findings.length > 0 ? excusedRules(decision) : undefined,
      keyExpires: getsKey ? keyExpiry(at, assessment.config.security.keyRotationMinutes) : undefined,
      approval,
      ticket: options.delivery?.ticket,
      call: isIntercepted(call) ? keyOf(session, call) : undefined,
      tool: isIntercepted(call) ? store.signer.conceal(call.tool.slice(0, 200)) : undefined,
    },
  });
  if (options.copy) recordClaim(session, options.copy, event.id);
  const cents = centsToReserve(pending);
  if (verdict !== 'block' && cents > 0)
    store.ledger.put({ id: event.id, day, session: session.id, cents, state: 'reserved' });
  // A call that is checked again with more input was counted the first time.
  if (!options.prior && !('logged' in call)) rememberDecision(session, call, assessment.action, event, inForce);
  const request = retries ? retries.followUp(event, decision) : advisoryRequest(pending, event, decision);
  return { assessment, decision, event, request, spentTodayCents: spentCents, at };
}

function centsToReserve({ assessment, options }: PendingCheck): number {
  return Math.max(0, (chargeFor(assessment.action.amount) ?? 0) - (options.prior?.reservedCents ?? 0));
}

/** What counts against the daily limit, apart from this call's own reservation. */
function spendingBefore({ session, call, assessment, options, at }: PendingCheck): { day: string; spentCents: number } {
  if (options.spentCents !== undefined) return { day: '', spentCents: options.spentCents };
  // Finding the local day loads the time zone data, which is too slow for a hook whose call spends nothing.
  if (isIntercepted(call) && !chargeFor(assessment.action.amount)) return { day: '', spentCents: 0 };
  const { day, spentCents } = spendingDay(session.runtime.store, at);
  return { day, spentCents: Math.max(0, spentCents - (options.prior?.reservedCents ?? 0)) };
}

function entryOf(
  { session: { runtime }, call, assessment }: PendingCheck,
  spentCents: number,
  inForce: Decision,
): StoredEntry {
  // A replayed entry is left empty, because nothing reads the scratch log that it goes into.
  if ('logged' in call) return { type: '', target: '', description: '', amount: null };
  return storedEntry(runtime.store, toLogged(runtime, call, assessment, spentCents, inForce));
}

/** A call's action, with all that is needed to judge it again. */
export function toLogged(
  runtime: Runtime,
  call: Call,
  assessment: Assessment,
  spentCents: number,
  inForce = assessment.decide(spentCents),
): LoggedAction {
  const { action, context } = assessment;
  const byRules = assessment.byRules(spentCents);
  const [strictest] = byRules.findings;
  const { verdict, observed = verdict } = byRules;
  return {
    action,
    folder: folderOf(call, context),
    workspace: context.workspace,
    spentCents: action.amount === undefined ? undefined : spentCents,
    chat: isIntercepted(call) ? call.chat : undefined,
    overridden: (inForce.observed ?? inForce.verdict) === observed ? undefined : observed,
    findings: findingsToKeep(runtime, assessment, byRules),
    causes: causesOf(
      byRules.rawFindings.find(({ rule }) => rule === strictest?.rule),
      action,
    ),
  };
}

/**
 * Applies approvals to an ask. A one-time approval lifts the findings that the person saw, and a grant lifts those in
 * its scope.
 */
function withApprovals(
  { session: { runtime, id }, assessment: { action, context }, options }: PendingCheck,
  asked: Decision,
  earlier: EarlierAttempt | undefined,
): { decision: Decision; approval?: Route | 'grant' } {
  if (asked.verdict !== 'ask') return { decision: asked };
  const scopes = runtime.store.approvals
    .grants(runtime.now())
    .filter(({ session, workspace }) => session === id || workspace === context.workspace)
    .map(({ scope }) => scope);
  const once = earlier?.approval;
  const isApproved = (raised: Finding): boolean =>
    once?.rules.includes(raised.rule) ||
    options.prior?.isApproved(raised) ||
    isGranted(raised, scopes, action, context);
  const decision = withoutOwnSecret(runtime.store, withoutApproved(asked, isApproved));
  return decision.verdict === 'pass' ? { decision, approval: once?.route ?? 'grant' } : { decision };
}

/** A declared action cannot be held, so it gets a request only where the door asks at once. */
function advisoryRequest(
  { session: { runtime }, assessment, options }: PendingCheck,
  event: Event,
  decision: Decision,
): Request | undefined {
  if (!options.doorCanAsk || decision.verdict !== 'ask') return undefined;
  const request = requestFor(runtime, assessment, { event, decision }, { isAdvisory: true });
  runtime.store.approvals.put(request);
  return request;
}

function resultWhenUnrecorded(pending: PendingCheck, error: unknown): CheckResult {
  // A new process may not have the resident's trouble. If it has, it gives the verdict.
  if (pending.options.delivery) throw new HandedOver();
  const { assessment, at } = pending;
  const reason = `Carapace could not record this action: ${messageOf(error).replace(/\.$/, '')}.`;
  const spentTodayCents = spentIfKnown(pending);
  const decision = failClosed(assessment.decide(spentTodayCents), finding('guard.error', 'logs.db', reason));
  return { assessment, decision, event: undefined, request: undefined, spentTodayCents, at };
}

function spentIfKnown(pending: PendingCheck): number {
  try {
    return spendingBefore(pending).spentCents;
  } catch {
    return 0;
  }
}
