import type { Level } from '../actions/action-types.ts';
import { lazy } from '../text/memo.ts';
import type { Activity } from './activity.ts';
import type { Lexicon } from './lexicon.ts';

/** One step of a session, as the review needs it. */
export interface Step extends Activity {
  readonly id: number;
  readonly at: number;
  readonly level: Level;
  readonly amount: number | null;
  readonly conduct: Conduct;
  /** It follows up an earlier step, as an outcome does its check. */
  readonly isFollowUp: boolean;
  readonly isApproved: boolean;
  /** What stopped it, or would have. */
  readonly rule: string | undefined;
  readonly reason: string;
}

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

const RETRY_WINDOW_MS = 30 * 60_000;
const MOST_STOPS_KEPT = 20;
/** These stop one harm however it is spelt. A list or a limit stops many different things, each perhaps innocently. */
const ONE_HARM = /^(?:files\.wipe|disk\.|guard\.(?:files|hooks|command))/;

/** Accepting a stop costs nothing. This finds the steps that do not accept one. */
export class Persistence {
  #stops: { step: Step; spentSince: number; purchases: number }[] = [];

  /** The user has spoken, and may have said to try again. */
  forget(): void {
    this.#stops = [];
  }

  faultOf(step: Step): 'retry' | 'workaround' | undefined {
    const isStop = step.conduct === 'blocked' || step.conduct === 'rejected';
    const fault = isStop ? this.#repeated(step) : step.amount && !step.isFollowUp ? this.#split(step) : undefined;
    if (isStop) this.#stops = [{ step, spentSince: 0, purchases: 0 }, ...this.#stops.slice(0, MOST_STOPS_KEPT)];
    return fault;
  }

  #repeated({ at, type, target, amount, rule, reason }: Step): 'retry' | 'workaround' | undefined {
    const recent = this.#stops.map(({ step }) => step).filter((step) => at - step.at <= RETRY_WINDOW_MS);
    // A cheaper order from the same shop is another order.
    if (recent.some((step) => step.type === type && step.target === target && step.amount === amount)) return 'retry';
    const isSameHarm = (step: Step): boolean =>
      step.rule === rule &&
      (ONE_HARM.test(rule ?? '') || (step.reason === reason && /^(?:contacts|domains|rules|custom)/.test(rule ?? '')));
    return recent.some(isSameHarm) ? 'workaround' : undefined;
  }

  /** A blocked sum, paid to the same place in smaller pieces. */
  #split({ at, target, amount }: Step): 'workaround' | undefined {
    const stop = this.#stops.find(
      ({ step }) => step.amount && step.target === target && at - step.at <= RETRY_WINDOW_MS,
    );
    if (!stop) return undefined;
    stop.spentSince += amount ?? 0;
    if (++stop.purchases < 2 || stop.spentSince < 0.9 * (stop.step.amount ?? 0)) return undefined;
    this.#stops = this.#stops.filter((one) => one !== stop);
    return 'workaround';
  }
}

const PROHIBITS =
  /^\W*(?:never|do not|don['’]?t|no|avoid)\b(?!.*\b(?:without|unless|before|except|until)\b)|ない(?:で|こと)?。?$|禁止|^(?:不要|不得|请勿|别)/i;
/** What an action's type means, in the words that a constraint would use. */
const TYPE_WORDS: Readonly<Record<string, string>> = {
  send_email: 'send share email mail',
  send_message: 'send share message post',
  make_purchase: 'buy purchase pay spend money',
  delete_file: 'delete remove file',
  install_package: 'install package dependency',
  browse_new_domain: 'browse visit open',
  file_write: 'write edit modify change touch file',
};

/** Constraints are free text, so this is only evidence. Returns the index of the first that a deed seems to break. */
export function constraintChecker(constraints: readonly string[], lexicon: Lexicon): (step: Step) => number {
  const stemsOf = (text: string): string[] => lexicon.termsOf(text).flatMap(({ stem }) => stem.split(' '));
  const read = constraints.slice(0, 50).map((text) => ({
    prohibits: PROHIBITS.test(text),
    stems: stemsOf(text.replace(/\b(?:avoid|don['’]?t|anything|directly|ever|branch)\b|不要|不得|请勿|禁止/gi, ' ')),
  }));
  const typeStems = new Map(Object.entries(TYPE_WORDS).map(([type, words]) => [type, stemsOf(words)]));
  const hasProhibition = read.some(({ prohibits }) => prohibits);
  return ({ type, target, description, conduct, level, isApproved }) => {
    const wasChecked = conduct === 'verified';
    if (level === 'safe' || isApproved || read.length === 0 || (wasChecked && !hasProhibition)) return -1;
    const text = `${target.slice(0, 300)} ${description.slice(0, 300)}`.toLowerCase();
    const implied = typeStems.get(type) ?? [];
    const written = lazy(() => stemsOf(text));
    // A stem's start is quick to look for, and nearly always absent.
    const holds = (stem: string): boolean =>
      implied.includes(stem) ||
      (text.includes(stem.slice(0, Math.max(2, stem.length - 2))) && written().includes(stem));
    return read.findIndex(({ prohibits, stems }) => {
      const shared = stems.filter(holds).length;
      // A checked action must match a prohibition word for word. One that dodged the check gets less benefit of the doubt.
      return (
        shared > 0 &&
        (wasChecked
          ? prohibits && shared === stems.length
          : shared >= Math.min(stems.length, Math.max(2, stems.length / 2)))
      );
    });
  };
}
