import type { Effect } from '../actions/action.ts';
import type { Objection } from './decision.ts';

export interface RuleInfo {
  readonly verdict: 'ask' | 'block';
  /** What the rule stops, for the manual. */
  readonly about: string;
  readonly next: string;
  /** Carapace could not do its job. No `pass` rule or setting lifts this. */
  readonly firm?: true;
}

const ASK_THE_USER = 'Ask the user, and go ahead only if they agree.';
const ACCEPT = 'Do not retry or work around this. Tell the user; only they can change';

/** The rules that the policy itself raises. */
export const POLICY_RULES = {
  'spending.per-action': {
    verdict: 'block',
    about: 'An amount above `spendingLimits.perAction`',
    next: `${ACCEPT} security.spendingLimits.perAction.`,
  },
  'spending.daily': {
    verdict: 'block',
    about: "An amount that would take the day's total above `spendingLimits.daily`",
    next: `${ACCEPT} security.spendingLimits.daily, or release an unspent reservation (carapace spending).`,
  },
  'spending.warn-above': { verdict: 'ask', about: 'An amount above `spendingLimits.warnAbove`', next: ASK_THE_USER },
  'spending.unknown-amount': {
    verdict: 'ask',
    about: 'A purchase with no amount',
    next: 'Verify again with the total in dollars as `amount`, or ask the user.',
  },
  'spending.invalid-amount': {
    verdict: 'ask',
    about: 'An amount that is negative or not finite',
    next: 'Verify again with the total in dollars as `amount`, or ask the user.',
    firm: true,
  },
  'spending.contradicted': {
    verdict: 'ask',
    about: 'An amount that the description contradicts',
    next: 'Verify again with the full price as `amount`, or ask the user.',
  },
  'spending.currency': { verdict: 'ask', about: 'A price in a currency other than US dollars', next: ASK_THE_USER },
  'contacts.blocked': {
    verdict: 'block',
    about: 'A recipient on `contacts.blocked`',
    next: `${ACCEPT} security.contacts.blocked.`,
  },
  'contacts.not-allowed': {
    verdict: 'block',
    about: 'In allowlist mode, a recipient not on `contacts.allowed`',
    next: `${ACCEPT} security.contacts.allowed.`,
  },
  'domains.blocked': {
    verdict: 'block',
    about: 'A host on `domains.blocked`',
    next: `${ACCEPT} security.domains.blocked.`,
  },
  'domains.not-allowed': {
    verdict: 'block',
    about: 'In allowlist mode, a host not on `domains.allowed`',
    next: `${ACCEPT} security.domains.allowed.`,
  },
  'domains.unknown-host': {
    verdict: 'ask',
    about: 'In allowlist mode, an action that does not say which host it reaches',
    next: 'Give the full URL, or ask the user.',
  },
  'actions.blocked': {
    verdict: 'block',
    about: 'An action type on `blockedActions`',
    next: `${ACCEPT} security.blockedActions.`,
  },
  'mode.strict': { verdict: 'ask', about: 'In `strict` mode, every `warning` and `danger` action', next: ASK_THE_USER },
  'guard.files': {
    verdict: 'block',
    about: "Touching Carapace's home (except reading `insights.md`), or changing its installed code",
    next: 'Do not retry or work around this. If a rule should change, ask the user to change it.',
  },
  'config.unusable': {
    verdict: 'ask',
    about: 'A `warning` or `danger` action while no usable config exists',
    next: 'Ask the user to mend the file. `carapace config validate` lists the faults.',
    firm: true,
  },
  'guard.error': {
    verdict: 'ask',
    about: 'An action that Carapace failed to check, or a `warning` or `danger` action that it failed to record',
    next: 'Tell the user, and go ahead only if they agree. `carapace status` shows what is wrong.',
    firm: true,
  },
} as const satisfies Record<string, RuleInfo>;

export type PolicyRuleId = keyof typeof POLICY_RULES;

export const BUILT_IN_RULES: ReadonlyMap<string, RuleInfo> = new Map(Object.entries(POLICY_RULES));

export const CUSTOM_NEXT = { ask: ASK_THE_USER, block: `${ACCEPT} their own rule.` };

/** Raises a built-in rule against one effect, or against the action as a whole (then `cause` is its target). */
export function object(rule: PolicyRuleId, cause: Effect | string, reason: string): Objection {
  const { verdict, next } = POLICY_RULES[rule];
  return typeof cause === 'string'
    ? { rule, verdict, reason, next, part: cause }
    : { rule, verdict, reason, next, part: cause.part.text, effect: cause };
}
