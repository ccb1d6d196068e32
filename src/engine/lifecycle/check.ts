import { finding } from '../../core/policy/catalogue.ts';
import { failClosed, withoutApproved } from '../../core/policy/decide.ts';
import type { Decision, Finding } from '../../core/policy/decision.ts';
import { reasonFor } from '../../core/policy/decision.ts';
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
import { requestFor } from '../approvals/requests.ts';
import type { StoredEntry } from '../redaction.ts';
import { storedEntry, withoutOwnSecret } from '../redaction.ts';
import type { Runtime } from '../runtime.ts';
import type { AgentSession } from '../session.ts';
import { spendingDay } from '../spending/day.ts';
import type { Assessment } from './assess.ts';
import { assess, surroundingsOf } from './assess.ts';
import type { Call } from './call.ts';
import { folderOf, isIntercepted, keyOf } from './call.ts';
import { findingsToKeep } from './kept-findings.ts';
import type { Earlier } from './retries.ts';
import { Retries } from './retries.ts';

export interface CheckOptions {
  /** For a declared call: the key of the agent's last verification. */
  readonly currentKey?: string | undefined;
  /** The door will put an ask to the person itself. */
  readonly doorCanAsk?: boolean;
  /** For a call that has already been let through, and is now known better. */
  readonly admitted?: Admitted | undefined;
  /** For replay: what had been spent that day, in place of the ledger's total. */
  readonly spentCents?: number;
}

/** What an earlier decision on the same call has already dealt with. */
export interface Admitted {
  readonly reservedCents: number;
  isApproved(raised: Finding): boolean;
}

export interface Checked {
  readonly assessment: Assessment;
  readonly decision: Decision;
  /** Undefined if the decision could not be recorded. */
  readonly event: Event | undefined;
  /** The question for the person, if the decision asks and someone can answer. */
  readonly request: Request | undefined;
  /** Before this action. */
  readonly spentTodayCents: number;
  readonly at: number;
}

/**
 * The part of `begin` that waits for nobody: it assesses a call, records the decision and reserves its amount. Money is
 * checked and reserved under one lock, so that racing agents cannot overspend.
 */
export function check(session: AgentSession, call: Call, options: CheckOptions = {}): Checked {
  const { runtime } = session;
  if (isIntercepted(call) && isTooDeep(call.args)) throw new Refusal(`Its arguments are ${TOO_DEEP}.`);
  return runtime.withConfigSnapshot(() => {
    const assessment = assess(surroundingsOf(session), call);
    const pending = { session, call, assessment, options, at: runtime.now() };
    try {
      // Reading the id stores a new session, which must not happen inside the transaction.
      void session.id;
      const retries = isIntercepted(call) ? new Retries(session, call, assessment, options.doorCanAsk) : undefined;
      // Using up an approval must outlast a power cut, as spending must.
      const durable = centsToReserve(pending) > 0 || (retries !== undefined && assessment.decide(0).verdict === 'ask');
      return runtime.store.db.write(() => record(pending, retries), { durable });
    } catch (error) {
      return unrecorded(pending, error);
    }
  });
}

interface Pending {
  readonly session: AgentSession;
  readonly call: Call;
  readonly assessment: Assessment;
  readonly options: CheckOptions;
  readonly at: number;
}

/** Runs under the write lock. */
function record(pending: Pending, retries: Retries | undefined): Checked {
  const { session, call, assessment, options, at } = pending;
  const { store } = session.runtime;
  const earlier = retries?.findEarlier(at);
  if (earlier) store.ledger.release(earlier.decision);
  const { day, spentCents } = spendingBefore(pending);
  const { decision, approval } = withApprovals(pending, assessment.decide(spentCents), earlier);
  const { verdict, level, findings, observed } = decision;
  const getsKey = 'declared' in call && verdict !== 'block';
  const event = session.record(entryOf(pending, spentCents), {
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
      keyExpires: getsKey ? keyExpiry(at, assessment.config.security.keyRotationMinutes) : undefined,
      approval,
      call: isIntercepted(call) ? keyOf(session, call) : undefined,
      tool: isIntercepted(call) ? store.signer.conceal(call.tool.slice(0, 200)) : undefined,
    },
  });
  const cents = centsToReserve(pending);
  if (verdict !== 'block' && cents > 0)
    store.ledger.put({ id: event.id, day, session: session.id, cents, state: 'reserved' });
  const request = retries ? retries.note(event, decision) : advisoryRequest(pending, event, decision);
  return { assessment, decision, event, request, spentTodayCents: spentCents, at };
}

function centsToReserve({ assessment, options }: Pending): number {
  return Math.max(0, (chargeFor(assessment.action.amount) ?? 0) - (options.admitted?.reservedCents ?? 0));
}

/** What counts against the daily limit, apart from this call's own reservation. */
function spendingBefore({ session, call, assessment, options, at }: Pending): { day: string; spentCents: number } {
  if (options.spentCents !== undefined) return { day: '', spentCents: options.spentCents };
  // Finding the local day loads the time zone, which a hook with no money in it need not wait for.
  if (isIntercepted(call) && !chargeFor(assessment.action.amount)) return { day: '', spentCents: 0 };
  const { day, spentCents } = spendingDay(session.runtime.store, at);
  return { day, spentCents: Math.max(0, spentCents - (options.admitted?.reservedCents ?? 0)) };
}

function entryOf({ session: { runtime }, call, assessment }: Pending, spentCents: number): StoredEntry {
  // A logged action is redacted already, and nothing reads the scratch log that it goes into.
  if ('logged' in call) return { type: '', target: '', description: '', amount: null };
  return storedEntry(runtime.store, toLogged(runtime, call, assessment, spentCents));
}

/** A call's action, with all that is needed to judge it again. */
export function toLogged(runtime: Runtime, call: Call, assessment: Assessment, spentCents: number): LoggedAction {
  const { action, context } = assessment;
  const byRules = assessment.byRules(spentCents);
  const [strictest] = byRules.findings;
  const { verdict, observed = verdict } = byRules;
  const inForce = assessment.decide(spentCents);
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

/** A person's answer lifts the asks that they were shown. A standing approval lifts those in its scope. */
function withApprovals(
  { session: { runtime, id }, assessment: { action, context }, options }: Pending,
  asked: Decision,
  earlier: Earlier | undefined,
): { decision: Decision; approval?: Route | 'grant' } {
  if (asked.verdict !== 'ask') return { decision: asked };
  const scopes = runtime.store.approvals
    .grants(runtime.now())
    .filter(({ session, workspace }) => session === id || workspace === context.workspace)
    .map(({ scope }) => scope);
  const once = earlier?.approval;
  const isApproved = (raised: Finding): boolean =>
    once?.rules.includes(raised.rule) ||
    options.admitted?.isApproved(raised) ||
    isGranted(raised, scopes, action, context);
  const decision = withoutOwnSecret(runtime.store, withoutApproved(asked, isApproved));
  return decision.verdict === 'pass' ? { decision, approval: once?.route ?? 'grant' } : { decision };
}

/** A declared action cannot be held, so it gets a request only where the door asks at once. */
function advisoryRequest(
  { session: { runtime }, assessment, options }: Pending,
  event: Event,
  decision: Decision,
): Request | undefined {
  if (!options.doorCanAsk || decision.verdict !== 'ask') return undefined;
  const request = requestFor(runtime, assessment, { event, decision }, { isAdvisory: true });
  runtime.store.approvals.put(request);
  return request;
}

function unrecorded(pending: Pending, error: unknown): Checked {
  const { assessment, at } = pending;
  const reason = `Carapace could not record this action: ${messageOf(error).replace(/\.$/, '')}.`;
  const spentTodayCents = spentIfKnown(pending);
  const decision = failClosed(assessment.decide(spentTodayCents), finding('guard.error', 'logs.db', reason));
  return { assessment, decision, event: undefined, request: undefined, spentTodayCents, at };
}

function spentIfKnown(pending: Pending): number {
  try {
    return spendingBefore(pending).spentCents;
  } catch {
    return 0;
  }
}
