import type { Action, ActionFields } from '../actions/action.ts';
import { knownTypeFor } from '../actions/action-types.ts';
import type { Place } from '../actions/place.ts';
import { redact } from '../actions/secrets.ts';
import { clip } from '../text/display.ts';
import { BUILT_IN_RULES, object } from './catalogue.ts';
import { judgeContacts } from './contacts.ts';
import { hasCustomPass, judgeCustomRules } from './custom.ts';
import { type Decision, type Finding, type Objection, severity } from './decision.ts';
import { judgeDomains } from './domains.ts';
import { judgeOwnFiles } from './own-files.ts';
import type { SecuritySettings } from './settings.ts';
import { judgeSpending } from './spending.ts';

export interface Rules {
  /** The rules in force, then any other reading of a faulty config file. The strictest result wins. */
  readonly readings: readonly [SecuritySettings, ...SecuritySettings[]];
  /** Why there is no usable config, if there is none. */
  readonly unusable?: string | undefined;
}

export interface Facts {
  readonly spentTodayCents: number;
  readonly place: Place;
}

const MOST_FINDINGS = 20;

/** The one function that decides. Every rule runs, and the strictest verdict wins. */
export function decide(action: Action, rules: Rules, facts: Facts): Decision {
  const [inForce, ...others] = rules.readings;
  const decision = others
    .map((security) => decideUnder(security, action, facts))
    .reduce((a, b) => (severity(b.verdict) > severity(a.verdict) ? b : a), decideUnder(inForce, action, facts));
  if (rules.unusable === undefined) return decision;
  return failClosed(decision, object('config.unusable', 'config.json', `The rules cannot be read: ${rules.unusable}`));
}

/** Adds a failure of Carapace's own to a decision. Reads go on; nothing riskier passes, in any mode. */
export function failClosed(decision: Decision, failure: Finding): Decision {
  if (decision.level === 'safe') return decision;
  const enforced = decision.observed ? [] : decision.findings;
  return conclude(decision.level, [failure, ...enforced]);
}

/** The decision for an action that could not be judged at all. */
export function undecided(fields: ActionFields, cause: string): Decision {
  return conclude('danger', [object('guard.error', fields.target, `Carapace could not check this action: ${cause}`)]);
}

function decideUnder(security: SecuritySettings, action: Action, facts: Facts): Decision {
  const objections = [
    ...judgeOwnFiles(action, facts.place),
    ...judgeSpending(action, security, facts.spentTodayCents),
    ...judgeContacts(action, security.contacts),
    ...judgeDomains(action, security.domains),
    ...judgeType(action, security),
    ...judgeCustomRules(action, security.customRules),
    ...judgeLevel(action, security),
  ];
  const standing = withoutLifted(objections, action, security);
  const decision = conclude(action.level, standing);
  if (security.mode !== 'observe' || decision.verdict === 'pass') return decision;
  const tampering = standing.filter(({ rule, verdict }) => verdict === 'block' && rule.startsWith('guard.'));
  return tampering.length > 0
    ? conclude(action.level, tampering)
    : { ...decision, verdict: 'pass', observed: decision.verdict };
}

function judgeType(action: Action, { blockedActions }: SecuritySettings): Objection[] {
  const type = knownTypeFor(action.type) ?? action.type;
  if (!blockedActions.includes(type)) return [];
  return [object('actions.blocked', action.target, `Actions of type ${type} are switched off.`)];
}

function judgeLevel(action: Action, { mode }: SecuritySettings): Objection[] {
  if (mode !== 'strict' || action.level === 'safe') return [];
  return [object('mode.strict', action.target, `Strict mode asks before every ${action.level}-level action.`)];
}

/** The user can lift an ask, by a `pass` rule or by switching its rule off. Nothing lifts a block. */
function withoutLifted(objections: Objection[], action: Action, security: SecuritySettings): Objection[] {
  if (objections.length === 0) return objections;
  const passed = hasCustomPass(action, security.customRules);
  return objections.filter(({ rule, verdict }) => {
    if (verdict === 'block' || BUILT_IN_RULES.get(rule)?.firm) return true;
    return !passed && !security.disabledRules.includes(rule);
  });
}

function conclude(level: Decision['level'], objections: readonly Finding[]): Decision {
  const distinct = new Map(objections.map((one) => [`${one.rule}\n${one.reason}`, one]));
  const findings = [...distinct.values()]
    .sort((a, b) => severity(b.verdict) - severity(a.verdict))
    .slice(0, MOST_FINDINGS)
    .map(({ rule, verdict, reason, part, next }) => ({
      rule,
      verdict,
      reason: shown(reason, 600),
      part: shown(part, 200),
      next,
    }));
  return { verdict: findings[0]?.verdict ?? 'pass', level, findings };
}

/** Findings quote the action, and are shown and stored: they must carry no secret and stay short. */
function shown(text: string, length: number): string {
  return clip(redact(text.slice(0, length + 4096)), length);
}
