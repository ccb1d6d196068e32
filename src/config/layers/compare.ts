import { DEFAULT_CURRENCY } from '../../core/text/currencies.ts';
import type { Config } from '../spec.ts';
import { canonicalJson, mergeOf, without } from './merges.ts';
import { type Settings, settingIn, type Version } from './version.ts';

/** A setting of a layer, or the part of a list that the context is about. */
export interface Setting {
  readonly key: string;
  readonly value: unknown;
  readonly line: number;
}

export function currencyOfLayer(settings: Settings): string {
  return (settings.get('security.spendingLimits.currency')?.value as string | undefined) ?? DEFAULT_CURRENCY;
}

/** Whether a setting is an amount that cannot be compared with one in this currency. */
export function isForeignAmount(key: string, settings: Settings, currency: string): boolean {
  return /^security\.spendingLimits\.(?!currency)/.test(key) && currencyOfLayer(settings) !== currency;
}

/** Whether a key is a list of allowed entries that the same file makes an allowlist of. */
export function isAllowlist(key: string, settings: Settings): boolean {
  return key.endsWith('.allowed') && settings.get(key.replace(/allowed$/, 'mode'))?.value === 'allowlist';
}

/** Whether a key of a repository's file means something that can loosen this config. */
export function canLoosen(key: string, settings: Settings, config: Config): boolean {
  // A repository's allowlist is there to narrow. It has something to widen only if the user has an allowlist too.
  const onlyNarrows = isAllowlist(key, settings) && settingIn(config, key.replace(/allowed$/, 'mode')) !== 'allowlist';
  return !onlyNarrows && !isForeignAmount(key, settings, config.security.spendingLimits.currency);
}

/** What a repository's settings would add to a config, or change in it, if they were trusted now. */
export function loosenings(settings: Settings, config: Config): Setting[] {
  return [...settings].flatMap(([key, { value, line }]) => {
    if (!canLoosen(key, settings, config)) return [];
    const { loosen, liftsOwnRules } = mergeOf(key);
    const current = liftsOwnRules ? [] : settingIn(config, key);
    const loosened = loosen?.(current, value) ?? current;
    if (canonicalJson(loosened) === canonicalJson(current)) return [];
    return { key, line, value: Array.isArray(loosened) ? without(loosened, current as unknown[]) : value };
  });
}

/** The restrictions of one version of a file that another does not have. */
export function lostRestrictions(before: Version, after: Version | undefined): Setting[] {
  const successors = after?.readings.length ? after.readings : [new Map()];
  // Every reading of a file is enforced, so it is enough that one of them keeps what an earlier reading had.
  return before.readings.flatMap((earlier) =>
    successors.map((later) => lostBetween(earlier, later)).reduce((a, b) => (b.length < a.length ? b : a)),
  );
}

function lostBetween(before: Settings, after: Settings): Setting[] {
  const hasOtherCurrency = currencyOfLayer(before) !== currencyOfLayer(after);
  return [...before].flatMap(([key, { value, line }]) => {
    const isDevalued =
      hasOtherCurrency &&
      (key.includes('.spendingLimits.') || /"(?:amountOver|dailyOver|amount)"/.test(canonicalJson(value)));
    const lost = mergeOf(key).lost?.(value, isDevalued ? undefined : after.get(key)?.value);
    if (lost !== undefined) return { key, value: lost, line };
    const list = key.replace(/mode$/, 'allowed');
    const entriesIn = (settings: Settings): unknown[] => (settings.get(list)?.value as unknown[] | undefined) ?? [];
    const isWidened = value === 'allowlist' && without(entriesIn(after), entriesIn(before)).length > 0;
    return isWidened ? { key: list, value: entriesIn(before), line: before.get(list)?.line ?? line } : [];
  });
}
