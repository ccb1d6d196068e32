import type { LayerName } from '../../core/policy/decision.ts';
import { withoutSecrets } from '../hide-secrets.ts';
import type { Problem } from '../problem.ts';
import { CONFIG, type Config } from '../spec.ts';
import {
  currencyOfLayer,
  isAllowlist,
  isForeignAmount,
  loosenings,
  lostRestrictions,
  type Setting,
} from './compare.ts';
import { isUnusable, type Layer, plainReading } from './layer.ts';
import { canonicalJson, mergeOf, without } from './merges.ts';
import { restrictionBy, trustedLoosenings } from './steps.ts';
import { readVersion, type Settings, settingIn } from './version.ts';

/** What one layer does, for a person to read. All text in it may be a repository's, and so is untrusted. */
export interface LayerReport {
  readonly layer: LayerName;
  readonly file: string;
  /** `last-good` and `unusable` are faulty files, with and without a good copy. `gone` is one that was deleted. */
  readonly state: 'good' | 'last-good' | 'unusable' | 'gone';
  readonly digest: string;
  readonly is_trusted: boolean;
  /** False if the file has a fault, or can be read in two ways. */
  readonly can_be_trusted: boolean;
  /** What holds without trust. */
  readonly restrictions: readonly Setting[];
  /** What holds because the user was shown it, and trusted it. */
  readonly accepted: readonly Setting[];
  /** What waits for trust. A trusted file can have some too, if the user's own config has changed since. */
  readonly loosenings: readonly Setting[];
  /** What earlier versions restricted and the file no longer does. It holds until the file is trusted. */
  readonly kept: readonly Setting[];
  /** Whether the user has accepted this content and each version that `kept` comes from. */
  readonly is_each_accepted: boolean;
  /** What is never read from this layer. Its values are left out, since they may be secrets. */
  readonly ignored: readonly { readonly key: string; readonly line: number; readonly why: string }[];
  readonly problems: readonly Problem[];
}

export function reportOn(layer: Layer, own: Config): LayerReport {
  const { name, file, current, lastGood, earlier, digest, isTrusted } = layer;
  const readings = [current, lastGood].flatMap((version) => version?.readings ?? []);
  const written = current?.readings[0] ?? new Map();
  const accepted = trustedLoosenings(layer, own);
  const offered = name === 'repository' ? ruleByRule(loosenings(written, own), written) : [];
  return {
    layer: name,
    file,
    state: !current ? 'gone' : isUnusable(layer) ? 'unusable' : current.isFaulty ? 'last-good' : 'good',
    digest,
    is_trusted: isTrusted,
    can_be_trusted: name === 'repository' && (!current || plainReading(current) !== undefined),
    restrictions: distinct(readings.flatMap((settings) => ruleByRule(restrictionsOf(layer, settings, own), settings))),
    accepted,
    loosenings: offered.flatMap((setting) => beyond(accepted, setting)),
    kept: distinct(earlier.flatMap((version) => lostRestrictions(version, lastGood ?? current))),
    is_each_accepted: layer.isEachAccepted,
    ignored: ignoredBy(layer, written),
    problems: [...(current?.problems ?? []), ...currencyWarnings(name, written, own)],
  };
}

/** A layer's faults, with a warning for each setting that it cannot set. */
export function problemsOf({ problems, ignored }: Pick<LayerReport, 'problems' | 'ignored'>): Problem[] {
  const warnings = ignored.map(({ key, line, why }): Problem => ({ severity: 'warning', key, line, message: why }));
  return [...problems, ...warnings];
}

export function problemsOfRepositoryFile(content: Buffer | string): Problem[] {
  const { problems, readings } = readVersion('repository', content);
  return problemsOf({ problems, ignored: ignoredInRepository(readings[0] ?? new Map()) });
}

function distinct(settings: readonly Setting[]): Setting[] {
  const known = new Set<string>();
  return settings.filter(({ key, value }) => {
    const identity = canonicalJson([key, value]);
    return !known.has(identity) && known.add(identity);
  });
}

/** Parts each list of rules into lists of one, so that every rule has its own line. */
function ruleByRule(found: readonly Setting[], settings: Settings): Setting[] {
  return found.flatMap((setting) => {
    const { key, value, line } = setting;
    if (!Array.isArray(value) || typeof value[0] !== 'object') return setting;
    return value.map((rule) => ({ key, value: [rule], line: settings.get(key)?.itemLines.get(rule) ?? line }));
  });
}

/** The part of a loosening that the user has not accepted. */
function beyond(accepted: readonly Setting[], setting: Setting): Setting[] {
  const values = accepted.filter(({ key }) => key === setting.key).map(({ value }) => value);
  if (!Array.isArray(setting.value)) return values.length > 0 ? [] : [setting];
  const value = without(setting.value, values.flat());
  return value.length > 0 ? [{ ...setting, value }] : [];
}

function restrictionsOf(layer: Layer, settings: Settings, own: Config): Setting[] {
  const looser = new Set(layer.name === 'repository' ? loosenings(settings, own).map(({ key }) => key) : []);
  return [...settings].flatMap(([key, { value, line }]) => {
    const { lost } = mergeOf(key);
    const isAlwaysShown = isAllowlist(key, settings) || key.endsWith('.currency');
    const isImposed = !lost && restrictionBy(layer, key) !== undefined;
    if (isAlwaysShown || isImposed) return { key, line, value: shown(key, value) };
    const part = lost?.(value, undefined);
    return part === undefined || (looser.has(key) && typeof part !== 'object') ? [] : { key, line, value: part };
  });
}

function shown(key: string, value: unknown): unknown {
  return key === 'export' ? withoutSecrets(value, [key]) : value;
}

/** The settings that a repository writes and can never set. A copy of the default config has them all, and means nothing by it. */
export function unreadSettings(settings: Settings): Setting[] {
  return chosenIn(settings).filter(({ key }) => mergeOf(key).whyNever !== undefined);
}

function chosenIn(settings: Settings): Setting[] {
  return [...settings].flatMap(([key, { value, line }]) =>
    canonicalJson(value) === canonicalJson(settingIn(CONFIG.fallback, key)) ? [] : { key, value, line },
  );
}

function ignoredInRepository(settings: Settings): LayerReport['ignored'] {
  return unreadSettings(settings).map(({ key, line }) => ({
    key,
    line,
    why: `a repository can never set it, because ${mergeOf(key).whyNever}`,
  }));
}

function ignoredBy(layer: Layer, settings: Settings): LayerReport['ignored'] {
  if (layer.name === 'repository') return ignoredInRepository(settings);
  return chosenIn(settings)
    .filter(({ key }) => !mergeOf(key).isJudged && !restrictionBy(layer, key))
    .map(({ key, line }) => ({
      key,
      line,
      why: mergeOf(key).impose ? "only the system's own file can set it" : 'only the user can set it',
    }));
}

function currencyWarnings(layer: LayerName, settings: Settings, { security }: Config): Problem[] {
  const { currency } = security.spendingLimits;
  return [...settings].flatMap(([key, { line }]): Problem[] => {
    if (!isForeignAmount(key, settings, currency)) return [];
    const verdict = layer === 'organisation' ? 'is blocked' : 'asks';
    const effect = key.endsWith('.daily') ? `every payment ${verdict}` : 'both limits apply';
    const message = `it is in ${currencyOfLayer(settings)} and your limits are in ${currency}, so ${effect}`;
    return [{ severity: 'warning', key, line, message }];
  });
}
