import type { Action, Effect } from '../actions/action.ts';
import { knownTypeFor } from '../actions/action-types.ts';
import { isSameRecipient } from '../actions/recipients.ts';
import { wordsOf } from '../text/fold.ts';
import { chargeFor } from './spending.ts';

export type Difference = 'other-type' | 'other-recipient' | 'other-host' | 'other-target' | 'higher-amount';

/** How what was done goes beyond what was verified. Doing less, or wording it differently, is no difference. */
export function differenceBetween(verified: Action, done: Action): Difference | undefined {
  if (knownTypeFor(done.type) !== knownTypeFor(verified.type)) return 'other-type';
  const extra =
    done.target === verified.target && done.description === verified.description
      ? undefined
      : done.effects.find((effect) => !isCovered(effect, verified.effects));
  if (extra)
    return extra.kind === 'send' ? 'other-recipient' : extra.kind === 'contact' ? 'other-host' : 'other-target';
  if (done.level === 'danger' && !namesSomething(done) && !shareAWord(verified.target, done.target))
    return 'other-target';
  return (chargeFor(done.amount) ?? 0) > (chargeFor(verified.amount) ?? 0) ? 'higher-amount' : undefined;
}

function isCovered(effect: Effect, verified: readonly Effect[]): boolean {
  switch (effect.kind) {
    case 'send':
      return verified.some((one) => one.kind === 'send' && isSameRecipient(one.recipient, effect.recipient));
    case 'contact':
      return (
        effect.host === undefined ||
        effect.guessed === true ||
        verified.some((one) => one.kind === 'contact' && withoutWww(one.host) === withoutWww(effect.host))
      );
    case 'write':
    case 'delete':
      return verified.some((one) => one.kind === effect.kind && one.path === effect.path);
    default:
      return true;
  }
}

function withoutWww(host: string | undefined): string | undefined {
  return host?.replace(/^www\./, '');
}

/** Whether the effects identify the action's object. A shop that is only named ("the bakery") is not identified. */
function namesSomething({ effects }: Action): boolean {
  return effects.some((effect) =>
    effect.kind === 'contact' ? effect.host !== undefined && !effect.guessed : effect.kind !== 'spend',
  );
}

function shareAWord(a: string, b: string): boolean {
  const words = new Set(wordsOf(a));
  return a === b || wordsOf(b).some((word) => words.has(word));
}
