import { significantEffects } from '../../core/actions/action.ts';
import { type Finding, severity } from '../../core/policy/decision.ts';
import { chargeFor } from '../../core/policy/spending.ts';
import { assess, scopeOf } from './assess.ts';
import type { InterceptedCall, OpenCall } from './call.ts';
import type { PriorDecision } from './check.ts';

// A call may need another decision after it was allowed, because a second door sees more of it or it takes more input.

/**
 * Merges more input into a call's arguments. If a name is already taken, both values are kept so that both are judged.
 */
export function withInput(args: InterceptedCall['args'], input: InterceptedCall['args']): InterceptedCall['args'] {
  const added = Object.entries(input).filter(([name, value]) => JSON.stringify(args[name]) !== JSON.stringify(value));
  const joined = added.map(([name, value]) => [
    name,
    Object.hasOwn(args, name) ? mergeValues(args[name], value) : value,
  ]);
  return { ...args, ...Object.fromEntries(joined) };
}

/** A second amount replaces the first and does not add to it, so the larger one counts. */
function mergeValues(earlier: unknown, later: unknown): unknown {
  return typeof earlier === 'number' && typeof later === 'number' ? Math.max(earlier, later) : [earlier, later];
}

/** An open call as it stands now, with all the input that it has taken. */
export function latestOf({ call, continuations }: OpenCall): InterceptedCall {
  return continuations?.at(-1) ?? call;
}

export function extendedBy(open: OpenCall, input: InterceptedCall['args']): InterceptedCall {
  const latest = latestOf(open);
  return { ...latest, args: withInput(latest.args, input) };
}

/**
 * Input may arrive with no word on which of several open calls it is for. It is taken to be for the call in which it
 * would matter most: by verdict, then by added cost, then by added effects. Among equals the latest call is chosen.
 */
export function indexOfCallTaking(opens: readonly OpenCall[], input: InterceptedCall['args']): number {
  if (opens.length === 1) return 0;
  const ranked = opens.map((open, index) => {
    const extended = extendedBy(open, input);
    const scope = scopeOf(open.session);
    const [before, after] = [assess(scope, latestOf(open)), assess(scope, extended)];
    return {
      index,
      // A finding that the person has already approved says nothing about the input.
      severity: priorDecisionFor(open, extended) ? severity(after.decide(0).verdict) : 0,
      cost: (after.action.amount ?? 0) - (before.action.amount ?? 0),
      effects: after.action.effects.length - before.action.effects.length,
    };
  });
  ranked.sort((a, b) => b.severity - a.severity || b.cost - a.cost || b.effects - a.effects || b.index - a.index);
  return ranked[0]?.index ?? 0;
}

/**
 * Returns what the earlier decision on a call covers, or undefined if `extended` adds nothing that needs a decision.
 */
export function priorDecisionFor(open: OpenCall, extended: InterceptedCall): PriorDecision | undefined {
  const scope = scopeOf(open.session);
  const before = assess(scope, latestOf(open));
  const after = assess(scope, extended);
  // A finding quotes the tool's name, so the same call under another name has the same findings in other words.
  const isRenamed = extended.tool !== latestOf(open).tool;
  const identify = ({ rule, reason, part }: Finding): string => (isRenamed ? rule : `${rule}\n${reason}\n${part}`);
  // The call's own messages are in the count by now, and must not be held against it.
  const isSettled = ({ rule }: Finding): boolean => open.isApproved === true || rule === 'messages.repeated';
  const approved = new Set(before.byRules(0).rawFindings.filter(isSettled).map(identify));
  const isApproved = (raised: Finding): boolean => approved.has(identify(raised));
  const reservedCents = chargeFor(before.action.amount) ?? 0;
  const decision = after.decide(0);
  const addsNothing =
    decision.verdict !== 'block' &&
    decision.rawFindings.every(isApproved) &&
    (chargeFor(after.action.amount) ?? 0) <= reservedCents &&
    significantEffects(after.action).length <= significantEffects(before.action).length;
  return addsNothing ? undefined : { reservedCents, isApproved };
}
