import { assessDrift, type Drift, explainDrift, isDrifting } from '../focus/drift.ts';
import { hasGoals, rankedPriorities, recite } from '../focus/goals.ts';
import type { AnchorResult } from './contract.ts';
import { type AgentSession, storable } from './session.ts';

export function anchorSession(session: AgentSession, summary: string | undefined): AnchorResult {
  const { runtime, id } = session;
  const goals = runtime.config().config.anchor;
  const at = runtime.now();
  const drift = summary?.trim() ? assessDrift(summary, goals) : undefined;
  const explanation = drift ? explainDrift(drift, goals) : '';

  runtime.store.db.write(() => {
    if (drift) {
      const description = `Anchor refresh. Drift: ${drift.level}. Summary: ${summary}`;
      const stored = storable(runtime, { type: 'anchor_refresh', target: 'context_window', description });
      session.record(stored, {
        at,
        kind: 'anchor',
        level: null,
        verdict: 'pass',
        reason: explanation,
        verified: true,
        detail: {},
      });
    }
    runtime.store.sessions.markAnchored(id, at, drift?.level);
  });

  return {
    anchor_block: {
      goals: [...goals.goals],
      priorities: rankedPriorities(goals),
      constraints: [...goals.constraints],
      context: goals.context,
      message: recite(goals),
    },
    drift_assessment: drift
      ? {
          level: drift.level,
          score: drift.score,
          explanation,
          aligned_categories: [...drift.alignedCategories],
          unaligned_terms: [...drift.strayTerms],
        }
      : null,
    next_refresh_in_minutes: goals.refreshIntervalMinutes,
    message: hasGoals(goals)
      ? adviceFor(drift)
      : 'No goals set. The user can add them under anchor.goals in the config.',
    timestamp: new Date(at).toISOString(),
  };
}

function adviceFor(drift: Drift | undefined): string {
  return drift && isDrifting(drift)
    ? 'You have drifted from the goals. Pause, and check that the user asked for this work.'
    : 'Keep to these goals, priorities and constraints.';
}
