import type { ScopedRule } from '../../core/policy/settings.ts';
import { clip } from '../../core/text/display.ts';
import type { Problem } from '../problem.ts';
import { CONFIG, type Config } from '../spec.ts';
import { isAllowlist } from './compare.ts';
import { type Layer, readingsOf } from './layer.ts';
import { canonicalJson, MERGES, without } from './merges.ts';
import { restrictedBy } from './steps.ts';
import { type Settings, settingIn } from './version.ts';

const MAX_WARNINGS = 20;

/** Warnings about the user's settings that an organisation's file leaves without effect. */
export function overriddenSettings(own: Config, organisations: readonly Layer[]): Problem[] {
  const warnings = organisations.flatMap((layer) => {
    const restricted = restrictedBy(own, layer);
    return readingsOf(layer).flatMap((settings) =>
      Object.keys(MERGES).flatMap((key): Problem[] => {
        const [what, cause = key] = overriddenPart(key, own, restricted, settings) ?? [];
        const line = settings.get(cause)?.line;
        if (what === undefined || line === undefined) return [];
        const message = `${what} can never take effect, because of the organisation's ${cause} (${layer.file} line ${line})`;
        return [{ severity: 'warning', key, line: undefined, message }];
      }),
    );
  });
  return [...new Map(warnings.map((warning) => [warning.key, warning])).values()].slice(0, MAX_WARNINGS);
}

const shown = (value: unknown): string => clip(JSON.stringify(value), 100);

/** What is overridden of one key, and by which of the organisation's keys if that is another. */
function overriddenPart(
  key: string,
  own: Config,
  restricted: Config,
  settings: Settings,
): [what: string, cause?: string] | undefined {
  const value = settingIn(own, key);
  // A new config spells out every default, and the user has chosen none of them.
  if (canonicalJson(value) === canonicalJson(settingIn(CONFIG.fallback, key))) return undefined;
  const inForce = settingIn(restricted, key);
  if (!Array.isArray(value))
    return canonicalJson(value) === canonicalJson(inForce) ? undefined : [key === 'export' ? 'it' : shown(value)];
  const listAt = (name: string): unknown[] => (settings.get(name)?.value as unknown[] | undefined) ?? [];
  const blocked = key.replace(/allowed$/, 'blocked');
  const refused = key.endsWith('.allowed') ? without(value, without(value, listAt(blocked))) : [];
  if (refused.length > 0) return [shown(refused), blocked];
  const unlisted = isAllowlist(key, settings) && listAt(key).length === 0 ? value : [];
  const outruled =
    key === 'security.rules' ? value.filter((rule) => isOutruled(rule, listAt(key) as ScopedRule[])) : [];
  const dropped = [...without(value, inForce as unknown[]), ...unlisted, ...outruled];
  // A variable's value may be a secret.
  const named = key === 'sandbox.env' ? dropped.map((entry) => String(entry).split('=', 1)[0]) : dropped;
  return dropped.length > 0 ? [shown(named)] : undefined;
}

/** Whether a pass rule lets through only calls that one of these rules stops. */
function isOutruled(rule: ScopedRule, others: readonly ScopedRule[]): boolean {
  const covers = ({ then, reason: _reason, command, ...conditions }: ScopedRule): boolean =>
    then !== 'pass' &&
    (command === undefined || `${rule.command} `.startsWith(`${command} `)) &&
    Object.entries(conditions).every(
      ([name, value]) => value === undefined || value === rule[name as keyof ScopedRule],
    );
  return rule.then === 'pass' && others.every(({ then }) => then !== 'pass') && others.some(covers);
}
