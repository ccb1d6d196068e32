import type { Config } from '../spec.ts';
import { loosenings, lostRestrictions, type Setting } from './compare.ts';
import { plainReading } from './layer.ts';
import { canonicalJson, mergeOf, without } from './merges.ts';
import { unreadSettings } from './report.ts';
import { readVersion, type Settings, type Version } from './version.ts';

interface Edit {
  /** Undefined for a new file. */
  readonly before: string | undefined;
  readonly after: string;
  readonly isTrusted: boolean;
  /** Set if the file is faulty, and has been good before. */
  readonly lastGood: Version | undefined;
}

/**
 * How an edit weakens a repository's file, or undefined if it only tightens. The agent is told this, so it names keys and
 * quotes no value.
 */
export function weakeningOf({ before, after, isTrusted, lastGood }: Edit, own: Config): string | undefined {
  if (before === after) return undefined;
  const earlier = readVersion('repository', Buffer.from(before ?? '{}'));
  const later = readVersion('repository', Buffer.from(after));
  const settings = plainReading(later);
  if (!settings) {
    const advice = earlier.isFaulty ? ', so mend all of it in one write' : '';
    return `the file would have a fault, or a key that is misspelt or written twice${advice}`;
  }
  // A file with a merge conflict cannot be read, so its last good copy says what must be kept.
  const readings = [...earlier.readings, ...((earlier.isFaulty && lastGood?.readings) || [])];
  const [old] = readings;
  if (!old) return 'the file cannot be read now, so nothing shows that its rules are kept';
  const [lost] = lostRestrictions({ ...earlier, readings }, later);
  if (lost) return `it drops or loosens ${lost.key}`;
  const added = [...loosenings(settings, own), ...unreadSettings(settings)].find((one) => isNewOpening(one, old));
  if (added) return `it loosens or sets ${added.key}`;
  const lapsed = isTrusted && loosenings(old, own).find(({ key }) => mergeOf(key).cutsBothWays);
  return lapsed ? `any change ends the user's trust in the file, on which ${lapsed.key} depends` : undefined;
}

/** Goals are left to the user's reading in `carapace trust`, since they lift no rule before that. */
function isNewOpening({ key, value }: Setting, before: Settings): boolean {
  const earlier = before.get(key)?.value;
  if (/^anchor\.(?!onDrift|projects)/.test(key) || canonicalJson(value) === canonicalJson(earlier)) return false;
  if (Array.isArray(value)) return without(value, earlier as unknown[] | undefined).length > 0;
  const { tighten } = mergeOf(key);
  return earlier === undefined || tighten?.(earlier, value) !== value;
}
