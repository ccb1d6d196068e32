import type { Config } from '../../config/spec.ts';
import type { Action, ActionFields } from '../../core/actions/action.ts';
import type { CallContext } from '../../core/actions/context.ts';
import { finding } from '../../core/policy/catalogue.ts';
import { decide, failClosed, undecided, whileStopped, withoutApproved } from '../../core/policy/decide.ts';
import { type Decision, type Finding, reasonFor } from '../../core/policy/decision.ts';
import { isGranted } from '../../core/policy/grants.ts';
import { chargeFor } from '../../core/policy/spending.ts';
import { messageOf } from '../../core/text/display.ts';
import type { Event, Route } from '../../store/event.ts';
import { isStopped } from '../../store/signals.ts';
import { keyExpiry, keyFor, lookUpKey } from '../advisory/keys.ts';
import { damageTo } from '../damage.ts';
import type { Runtime } from '../runtime.ts';
import { type AgentSession, concealed, storable } from '../session.ts';
import { spendingDay } from '../spending/day.ts';

export interface Judged {
  readonly action: Action;
  readonly context: CallContext;
  readonly config: Config;
  /** Quick enough to call while the ledger is locked. */
  decision(spentTodayCents: number): Decision;
}

/** Understands an action and applies the rules. It never throws: what cannot be judged asks, under its plain `fields`. */
export function judge(
  runtime: Runtime,
  context: CallContext,
  fields: ActionFields,
  describe: (config: Config) => Action,
  suspect?: (action: Action, config: Config) => readonly Finding[],
): Judged {
  const { config, rules } = runtime.config();
  const stopped = isStopped(runtime.home);
  const finished = (decision: Decision): Decision => concealed(runtime, stopped ? whileStopped(decision) : decision);
  try {
    const action = describe(config);
    const decision = decide(action, rules, context, suspect?.(action, config));
    // Looked at late, since the damage may come to light in the very transaction that records this.
    const withLedger = (spent: number): Decision =>
      chargeFor(action.amount) && damageTo(runtime)?.isToday
        ? failClosed(
            decision(spent),
            finding(
              'spending.history-lost',
              action.target,
              "The record of today's spending was damaged, so the daily limit cannot be checked.",
            ),
          )
        : decision(spent);
    return { action, context, config, decision: (spent) => finished(withLedger(spent)) };
  } catch (error) {
    const action: Action = { ...fields, tool: fields.type, argumentBytes: 0, level: 'danger', effects: [] };
    return { action, context, config, decision: () => finished(undecided(fields, messageOf(error))) };
  }
}

/** The same execution, seen before: announced by a verification, or asked about on an earlier try. */
export interface Earlier {
  /** The decision whose reservation this one takes over. */
  readonly decision: number;
  readonly approval?: { readonly route: Route; readonly rules: readonly string[] } | undefined;
}

/** What a door that enforces adds to a check. Both functions run under the write lock. */
export interface Gate {
  /** Lets the call's outcome find this decision. */
  readonly call: string;
  earlier(at: number): Earlier | undefined;
  recorded(event: Event, decision: Decision): void;
}

export interface Checked {
  readonly decision: Decision;
  /** Undefined if it could not be recorded. */
  readonly event: Event | undefined;
  readonly key: string | null;
  /** Before this action. */
  readonly spentTodayCents: number;
  readonly at: number;
}

/** Records a decision and reserves its amount. Money is checked and reserved under one lock, so racing agents cannot overspend. */
export function checkAction(
  session: AgentSession,
  judged: Judged,
  { currentKey, gate }: { currentKey?: string | undefined; gate?: Gate },
): Checked {
  const { runtime } = session;
  const { store } = runtime;
  const { action, config } = judged;
  const at = runtime.now();
  const cents = chargeFor(action.amount) ?? 0;
  // Finding the local day loads the time zone, which a hook with no money in it need not wait for.
  const today = (): { day: string; spentCents: number } =>
    gate && cents === 0 ? { day: '', spentCents: 0 } : spendingDay(store, at);

  try {
    const id = session.id;
    const stored = storable(runtime, action);
    const recordDecision = (): Checked => {
      const earlier = gate?.earlier(at);
      if (earlier) store.ledger.release(earlier.decision);
      const { day, spentCents: spentTodayCents } = today();
      const { decision, approval } = withApprovals(session, judged, judged.decision(spentTodayCents), earlier);
      const { verdict, level, findings, observed } = decision;
      const keyExpires = verdict === 'block' || gate ? undefined : keyExpiry(at, config.security.keyRotationMinutes);
      const event = session.record(stored, {
        at,
        kind: 'decision',
        level,
        verdict,
        reason: approval ? 'The user approved this.' : reasonFor(decision),
        verified: lookUpKey(store, currentKey, id, at).fault === undefined,
        ref: earlier?.decision,
        detail: {
          findings: findings.length > 0 ? findings : undefined,
          observed,
          keyExpires,
          approval,
          call: gate?.call,
          tool: gate && store.signer.conceal(action.tool.slice(0, 200)),
        },
      });
      if (verdict !== 'block' && cents > 0)
        store.ledger.put({ id: event.id, day, session: id, cents, state: 'reserved' });
      gate?.recorded(event, decision);
      return { decision, event, key: keyExpires === undefined ? null : keyFor(store, event), spentTodayCents, at };
    };
    // Using up an approval must outlast a power cut, as spending must.
    return store.db.write(recordDecision, {
      durable: cents > 0 || (gate !== undefined && judged.decision(0).verdict === 'ask'),
    });
  } catch (error) {
    const failure = finding(
      'guard.error',
      'logs.db',
      `Carapace could not record this action: ${messageOf(error).replace(/\.$/, '')}.`,
    );
    const spentTodayCents = spentIfKnown(today);
    return {
      decision: failClosed(judged.decision(spentTodayCents), failure),
      event: undefined,
      key: null,
      spentTodayCents,
      at,
    };
  }
}

/** A person's answer lifts the asks that they were shown. A standing approval lifts those in its scope. */
function withApprovals(
  { runtime, id }: AgentSession,
  { action, context }: Judged,
  asked: Decision,
  earlier: Earlier | undefined,
): { decision: Decision; approval?: Route | 'grant' } {
  if (asked.verdict !== 'ask') return { decision: asked };
  const scopes = runtime.store.approvals
    .grants(runtime.now())
    .filter(({ session, workspace }) => session === id || workspace === context.workspace)
    .map(({ scope }) => scope);
  const once = earlier?.approval;
  const decision = concealed(
    runtime,
    withoutApproved(asked, (raised) => once?.rules.includes(raised.rule) || isGranted(raised, scopes, action, context)),
  );
  return decision.verdict === 'pass' ? { decision, approval: once?.route ?? 'grant' } : { decision };
}

function spentIfKnown(today: () => { spentCents: number }): number {
  try {
    return today().spentCents;
  } catch {
    return 0;
  }
}
