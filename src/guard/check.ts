import type { Action, ActionFields } from '../actions/action.ts';
import type { Place } from '../actions/place.ts';
import type { Config } from '../config/spec.ts';
import { object } from '../policy/catalogue.ts';
import { decide, failClosed, type Rules, undecided } from '../policy/decide.ts';
import { type Decision, reasonFor } from '../policy/decision.ts';
import { chargeFor } from '../policy/spending.ts';
import { localDay } from '../store/ledger.ts';
import { messageOf } from '../text/display.ts';
import { keyExpiry, keyFor, lookUpKey } from './keys.ts';
import { type AgentSession, concealed, storable } from './session.ts';

export interface Checked {
  readonly decision: Decision;
  readonly key: string | null;
  /** Before this action. */
  readonly spentTodayCents: number;
  readonly at: number;
  readonly config: Config;
}

/** Understands an action and returns its decision, given the day's total. It never throws: what cannot be judged asks. */
export function judge(
  fields: ActionFields,
  describe: () => Action,
  rules: Rules,
  place: Place,
): (spentTodayCents: number) => Decision {
  try {
    return decide(describe(), rules, place);
  } catch (error) {
    return () => undecided(fields, messageOf(error));
  }
}

/** Decides, records and reserves. Money is checked and reserved under one lock, so racing agents cannot overspend. */
export function checkAction(
  session: AgentSession,
  fields: ActionFields,
  describe: (place: Place) => Action,
  currentKey?: string,
): Checked {
  const { runtime } = session;
  const place = session.place();
  const { store } = runtime;
  const { config, rules } = runtime.config();
  const at = runtime.now();
  const day = localDay(at);
  const cents = chargeFor(fields.amount) ?? 0;
  const finish = judge(fields, () => describe(place), rules, place);
  const judged = (spent: number): Decision => concealed(runtime, finish(spent));

  try {
    const id = session.id;
    const stored = storable(runtime, fields);
    const recordDecision = (): Checked => {
      const spentTodayCents = store.ledger.totalOn(day);
      const decision = judged(spentTodayCents);
      const { verdict, level, findings, observed } = decision;
      const keyExpires = verdict === 'block' ? undefined : keyExpiry(at, config.security.keyRotationMinutes);
      const event = session.record(stored, {
        at,
        kind: 'decision',
        level,
        verdict,
        reason: reasonFor(decision),
        verified: lookUpKey(store, currentKey, id, at).fault === undefined,
        detail: { findings: findings.length > 0 ? findings : undefined, observed, keyExpires },
      });
      if (verdict !== 'block' && cents > 0)
        store.ledger.put({ id: event.id, day, session: id, cents, state: 'reserved' });
      return { decision, key: verdict === 'block' ? null : keyFor(store, event), spentTodayCents, at, config };
    };
    return store.db.write(recordDecision, { durable: cents > 0 });
  } catch (error) {
    const failure = object('guard.error', 'logs.db', `Carapace could not record this action: ${messageOf(error)}.`);
    const spentTodayCents = spentIfKnown(session, day);
    return { decision: failClosed(judged(spentTodayCents), failure), key: null, spentTodayCents, at, config };
  }
}

function spentIfKnown({ runtime }: AgentSession, day: string): number {
  try {
    return runtime.store.ledger.totalOn(day);
  } catch {
    return 0;
  }
}
