import { findKey, valueAt } from '../../config/edit.ts';
import type { Problem } from '../../config/problem.ts';
import type { Finding, Verdict } from '../../core/policy/decision.ts';
import { type Proposal, waysToAllow, waysToBlock } from '../../core/policy/proposals.ts';
import { Refusal } from '../../core/text/refusal.ts';
import type { Event } from '../../store/event.ts';
import { eventsBetween } from '../../store/log-query.ts';
import type { Runtime } from '../runtime.ts';
import { type Changes, FaultyChanges, withChanges } from '../settings/config-form.ts';
import { type ReplayedEntry, replayEntries } from './replay-log.ts';

export interface Flip {
  readonly id: number;
  readonly timestamp: string;
  readonly tool: string;
  readonly target: string;
  readonly from: Verdict;
  readonly to: Verdict;
  readonly findings: readonly Finding[];
}

export interface Preview {
  /** How many of the latest decisions were judged again. */
  readonly considered: number;
  /** The newest first. */
  readonly flips: readonly Flip[];
  /** What the config's reader would say of the changed keys. */
  readonly warnings: readonly Problem[];
}

const RECENT_EVENTS = 600;

/** Which recent decisions would come out differently. Both sides are judged now, so that the change is all that differs. */
export function previewChanges(runtime: Runtime, changes: Changes): Preview {
  const draft = withChanges(runtime, changes);
  const events = eventsBetween(runtime.store.db, {}, [0, Number.MAX_SAFE_INTEGER], RECENT_EVENTS).reverse();
  // Observe mode is where rules are tuned, so what it would have done counts.
  const isObservingBoth = [runtime, draft].every((one) => one.config().config.security.mode === 'observe');
  const before = [...replayEntries(runtime, events)];
  const flips = [...replayEntries(draft, events)].flatMap(({ event, decision }, index): Flip | [] => {
    const earlier = (before[index] as ReplayedEntry).decision;
    const [from, to] = isObservingBoth
      ? [verdictOf({ decision: earlier }), verdictOf({ decision })]
      : [earlier.verdict, decision.verdict];
    // A retry is the same action again.
    if (from === to || event.ref !== null) return [];
    const { id, at, type, target, detail } = event;
    const { findings } = to === 'pass' ? earlier : decision;
    return {
      id,
      timestamp: new Date(at).toISOString(),
      tool: detail.tool ?? type,
      target,
      from,
      to,
      findings,
    };
  });
  const warnings = draft
    .config()
    .problems.filter(({ key }) =>
      Object.keys(changes).some((changed) => key.startsWith(changed.replace(/\.mode$/, ''))),
    );
  return { considered: before.filter(({ event }) => event.ref === null).length, flips: flips.reverse(), warnings };
}

export interface Proposals {
  /** What the rules in force say of it, leaving `observe` mode aside. */
  readonly verdict: Verdict;
  readonly findings: readonly Finding[];
  /** Each is known to give the wanted verdict. */
  readonly proposals: readonly (Proposal & { readonly changes: Changes })[];
}

/** The rules that would always allow, or block, a logged action. */
export function proposeRules(runtime: Runtime, id: number, wanted: 'pass' | 'block'): Proposals {
  const logged = runtime.store.audit.get(id);
  if (!logged || (logged.kind !== 'decision' && logged.kind !== 'outcome'))
    throw new Refusal(`Entry ${id} is not an action.`);
  // The outcome of a real call has its action with its decision.
  const decided = logged.action === null && logged.ref !== null ? runtime.store.audit.get(logged.ref) : undefined;
  const event: Event = { ...logged, action: decided?.action ?? logged.action, kind: 'decision' };
  const judged = (under: Runtime): ReplayedEntry => [...replayEntries(under, [event])][0] as ReplayedEntry;
  const now = judged(runtime);
  const { decision, context } = now;
  const { action } = now.logged;
  const candidates =
    verdictOf(now) === wanted
      ? []
      : wanted === 'pass'
        ? waysToAllow(action, decision, context)
        : waysToBlock(action, context);
  const proposals = candidates.flatMap((proposal) => {
    const { key, entries } = proposal;
    const changes = { [key]: [...(valueAt(runtime.config().config, findKey(key).path) as unknown[]), ...entries] };
    try {
      return verdictOf(judged(withChanges(runtime, changes))) === wanted ? { ...proposal, changes } : [];
    } catch (error) {
      if (error instanceof FaultyChanges) return [];
      throw error;
    }
  });
  return { verdict: verdictOf(now), findings: now.decision.findings, proposals };
}

function verdictOf({ decision }: Pick<ReplayedEntry, 'decision'>): Verdict {
  return decision.observed ?? decision.verdict;
}
