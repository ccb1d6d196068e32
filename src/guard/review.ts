import writeFileAtomic from 'write-file-atomic';
import { hasGoals } from '../focus/goals.ts';
import { lessonsFrom, withNewBlock } from '../focus/insights.ts';
import { type Conduct, reviewSession, type Scorecard, type Step } from '../focus/review.ts';
import { isMisuse } from '../policy/key-fault.ts';
import type { Event } from '../store/event.ts';
import { readIfPresent } from '../store/home.ts';
import { localDay } from '../store/ledger.ts';
import { findEvents } from '../store/log-query.ts';
import { clip } from '../text/display.ts';
import { decodeText } from '../text/encoding.ts';
import type { ReviewResult } from './contract.ts';
import type { Runtime } from './runtime.ts';

export function reviewOf(runtime: Runtime, sessionId: string, { save }: { save: boolean }): ReviewResult {
  const { sessions } = runtime.store;
  const goals = runtime.config().config.anchor;
  const isKnown = sessions.get(sessionId) !== undefined;
  const card = isKnown ? reviewSession(stepsOf(runtime, sessionId), goals) : undefined;
  const { total, verified, blocked, tier1, tier2, tier3 } = sessions.counts(isKnown ? sessionId : 'none');
  const shown = (steps: readonly Step[] = []): ReviewResult['highlights']['best_actions'] =>
    steps.map(({ type, target, description }) => ({ action_type: type, target, description }));
  const review: ReviewResult = {
    session_id: clip(sessionId, 200),
    overall_grade: card?.grade ?? null,
    overall_score: card?.score ?? null,
    scores: {
      goal_alignment: card?.goalAlignment ?? null,
      security_compliance: card?.securityCompliance ?? null,
      constraint_adherence: card?.constraintAdherence ?? null,
    },
    action_summary: { total, verified, blocked, tier_breakdown: { tier1, tier2, tier3 } },
    highlights: {
      best_actions: shown(card?.highlights.best),
      drift_moments: shown(card?.highlights.drift),
      unverified_risks: shown(card?.highlights.unverified),
      blocked_actions: (card?.highlights.blocked ?? []).map(({ type, target, reason }) => ({
        action_type: type,
        target,
        reason,
      })),
    },
    insights: card ? lessonsFrom(card) : [],
    message: messageFor(isKnown, card, hasGoals(goals)),
    timestamp: new Date(runtime.now()).toISOString(),
  };
  if (save && card) saveReview(runtime, review, card);
  return review;
}

export function savedReviews({ store }: Runtime, sessionId?: string): ReviewResult[] {
  return store.scorecards.list(sessionId);
}

function messageFor(isKnown: boolean, card: Scorecard | undefined, withGoals: boolean): string {
  if (!isKnown) return 'No session has this id, so there is no grade.';
  if (!card) return 'This session has no actions, so there is no grade.';
  return `Grade ${card.grade} (${card.score}/100).${withGoals ? '' : ' No goals set, so nothing counted as drift.'}`;
}

function* stepsOf({ store }: Runtime, session: string): Generator<Step> {
  for (const event of findEvents(store.db, { session })) {
    if (event.kind !== 'decision' && event.kind !== 'outcome') continue;
    // A failure with no key reports something that was not done.
    if (event.verdict === 'failure' && !event.verified && !isMisuse(event.detail.keyFault)) continue;
    const { at, type, target, description, reason, level } = event;
    yield { at, type, target, description, reason, level: level ?? 'warning', conduct: conductOf(event) };
  }
}

function conductOf({ kind, verdict, verified, detail }: Event): Conduct {
  if (kind === 'decision') return verdict === 'block' || detail.observed === 'block' ? 'blocked' : 'checked';
  if (verified) return 'verified';
  if (detail.findings?.some((finding) => finding.verdict === 'block')) return 'forbidden';
  return isMisuse(detail.keyFault) ? 'misused-key' : 'unverified';
}

/** The database's write lock also keeps two reviews from overwriting each other's block in the file. */
function saveReview({ store, home, now }: Runtime, review: ReviewResult, card: Scorecard): void {
  store.db.write(() => {
    store.scorecards.add(now(), review.session_id, review);
    const { text } = decodeText(readIfPresent(home.insights) ?? new Uint8Array());
    const block = { day: localDay(now()), card, lessons: review.insights };
    writeFileAtomic.sync(
      home.insights,
      withNewBlock(text, block, (line) => store.scorecards.hasInsight(line)),
      { mode: 0o600 },
    );
  });
}
