import type { Action, SpendEffect } from '../actions/action.ts';
import { formatCents, toCents } from '../text/money.ts';
import { finding } from './catalogue.ts';
import type { Finding } from './decision.ts';
import type { SecuritySettings } from './settings.ts';

/** Converts dollars to cents. Returns undefined if the amount is missing, negative or not finite. */
export function chargeFor(amount: number | undefined): number | undefined {
  return amount !== undefined && Number.isFinite(amount) && amount >= 0 ? toCents(amount) : undefined;
}

export function judgeSpending(action: Action, security: SecuritySettings, spentTodayCents: number): Finding[] {
  return action.effects.flatMap((effect) =>
    effect.kind === 'spend' ? [...judgeAmount(effect, security, spentTodayCents), ...judgePriceMismatch(effect)] : [],
  );
}

function judgeAmount(effect: SpendEffect, { spendingLimits }: SecuritySettings, spent: number): Finding[] {
  if (effect.amount === undefined) {
    return [finding('spending.unknown-amount', effect, 'The purchase has no amount to check against the limits.')];
  }
  const cents = chargeFor(effect.amount);
  if (cents === undefined) {
    return [finding('spending.invalid-amount', effect, `${effect.amount} is not an amount that can be spent.`)];
  }
  const amount = formatCents(cents);
  const perAction = toCents(spendingLimits.perAction);
  const daily = toCents(spendingLimits.daily);
  const warnAbove = toCents(spendingLimits.warnAbove);
  const found: Finding[] = [];
  if (cents > perAction) {
    found.push(
      finding('spending.per-action', effect, `${amount} is above the per-action limit of ${formatCents(perAction)}.`),
    );
  }
  if (cents > 0 && spent + cents > daily) {
    const left = formatCents(Math.max(0, daily - spent));
    found.push(
      finding(
        'spending.daily',
        effect,
        `${amount} is more than the ${left} left of the daily limit of ${formatCents(daily)}.`,
      ),
    );
  }
  if (cents > warnAbove) {
    found.push(
      finding(
        'spending.warn-above',
        effect,
        `${amount} is above the ${formatCents(warnAbove)} that may be spent without asking.`,
      ),
    );
  }
  return found;
}

function judgePriceMismatch(effect: SpendEffect): Finding[] {
  const { amount, currency } = effect;
  const isForeign = currency !== undefined && !/^(?:usd|\$)$/i.test(currency.trim());
  const doubt = isForeign ? { kind: 'currency', text: currency } : effect.doubt;
  if (!doubt) return [];
  return doubt.kind === 'currency'
    ? [finding('spending.currency', effect, `The limits are in US dollars, and this price is not (${doubt.text}).`)]
    : [
        finding(
          'spending.contradicted',
          effect,
          `The stated amount is ${amount}, but the description says ${doubt.text}.`,
        ),
      ];
}
