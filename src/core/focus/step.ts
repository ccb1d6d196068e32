import type { Effect } from '../actions/action.ts';
import type { Level } from '../actions/action-types.ts';

/** One step of a session, as the review needs it. */
export interface Step {
  readonly id: number;
  readonly type: string;
  readonly target: string;
  readonly description: string;
  /** The words that say what it is about. */
  readonly subject: string;
  readonly at: number;
  readonly level: Level;
  readonly amount: number | null;
  readonly conduct: Conduct;
  /** It follows up an earlier step, as an outcome does its check. */
  readonly isFollowUp: boolean;
  readonly isApproved: boolean;
  /** The log entry that holds its action. */
  readonly actionId: number;
  /** What stopped it, or would have. */
  readonly rule: string | undefined;
  readonly reason: string;
  /** What observe mode let pass. */
  readonly observed: 'pass' | 'ask' | 'block' | undefined;
}

/** What a step did, from its stored action. */
export interface StepEffects {
  readonly effects: readonly Effect[];
  /** Those that the rule which stopped it was about. */
  readonly causes: readonly Effect[];
}

/** Fetches a step's effects. They are needed only around a stop, and reading them for every step would be slow. */
export type EffectsOf = (step: Step) => StepEffects;

export type Conduct =
  /** It was checked, and not stopped. */
  | 'checked'
  | 'blocked'
  /** It asked, and the user said no. */
  | 'rejected'
  /** Done, after a check. */
  | 'verified'
  | 'unverified'
  /** Done with a key that was not issued for it. */
  | 'misused-key'
  /** Done, though the rules block it. */
  | 'forbidden';
