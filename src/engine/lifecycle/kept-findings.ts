import type { Config } from '../../config/spec.ts';
import type { Decision, Finding } from '../../core/policy/decision.ts';
import { severity } from '../../core/policy/decision.ts';
import type { KeptFinding } from '../../core/policy/stored-action.ts';
import { inKeyOrder } from '../../core/text/json.ts';
import type { Runtime } from '../runtime.ts';

// Replay cannot look at the disk as it was, at a secret that has been redacted, or at the session's results. So the findings
// that may rest on those are stored with the action, and taken as found when it is judged again.

const OWN_RULE_LISTS = { custom: 'customRules', rule: 'rules' } as const;

/** The findings to store with a decision, those that stood coming first. */
export function findingsToKeep(
  runtime: Runtime,
  { facts, config }: { readonly facts: readonly Finding[]; readonly config: Config },
  { rawFindings }: Decision,
): KeptFinding[] {
  if (facts.length === 0 && rawFindings.length === 0) return [];
  const standing = new Set(rawFindings);
  const ofOwnRules = rawFindings.slice(0, 100).flatMap((raised) => {
    const [list, number] = raised.rule.split('.');
    const rule =
      list === 'custom' || list === 'rule' ? config.security[OWN_RULE_LISTS[list]][Number(number) - 1] : undefined;
    return rule ? { ...raised, ruleDigest: digestOf(runtime, rule) } : [];
  });
  const weight = (one: KeptFinding): number =>
    2 * severity(one.verdict) + Number(standing.has(one) || 'ruleDigest' in one);
  return [...facts, ...ofOwnRules].sort((a, b) => weight(b) - weight(a));
}

/** Those of the stored findings that this config would still raise. One of the user's rules gets its present number. */
export function findingsStillInForce(
  runtime: Runtime,
  kept: readonly KeptFinding[],
  { security, anchor }: Config,
): Finding[] {
  return kept.flatMap(({ ruleDigest, ...raised }) => {
    const [list] = raised.rule.split('.');
    if (list === 'injection') return security.injection.provenance ? raised : [];
    if (list === 'focus') return anchor.onDrift === 'ask' ? raised : [];
    if (list !== 'custom' && list !== 'rule') return raised;
    const index = security[OWN_RULE_LISTS[list]].findIndex((rule) => digestOf(runtime, rule) === ruleDigest);
    return index < 0 ? [] : { ...raised, rule: `${list}.${index + 1}` };
  });
}

function digestOf({ store }: Runtime, rule: object): string {
  return store.signer.sign('call', JSON.stringify(rule, inKeyOrder)).slice(0, 16);
}
