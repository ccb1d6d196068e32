import type { ChatRules } from '../../core/policy/chat.ts';
import type { LayerRules } from '../../core/policy/layers.ts';
import type { CustomRule, ListSettings, ScopedRule, SecuritySettings } from '../../core/policy/settings.ts';
import { withBothReadings } from '../contact-lists.ts';
import type { Config } from '../spec.ts';
import { currencyOfLayer } from './compare.ts';
import type { Layer } from './layer.ts';
import { mayBeSlow, type Settings } from './version.ts';

/** A built-in rule that an organisation turns on or tunes must not be switched off by another key of the user's. */
const FIRM_RULES: readonly (readonly [key: string, isSet: (value: unknown) => boolean, idStart: string])[] = [
  ['security.disabledRules', () => true, ''],
  ['security.messageRate.count', () => true, 'messages.repeated'],
  ['security.messageRate.minutes', () => true, 'messages.repeated'],
  ['security.injection.provenance', (value) => value === true, 'injection.'],
  ['anchor.onDrift', (value) => value === 'ask', 'focus.drift'],
];

/** The rules of each reading of a layer. `config` is the one in force, with every layer merged. */
export function rulesOfLayer(layer: Layer, config: Config): LayerRules[] {
  const isOrganisation = layer.name === 'organisation';
  const versions = [layer.current, layer.lastGood, ...layer.earlier];
  return versions.flatMap((version, index) =>
    (version?.readings ?? []).map((settings): LayerRules => {
      const security = securityOf(settings, isOrganisation || (layer.isTrusted && version === layer.current));
      const limitsDay = Number.isFinite(security.spendingLimits.daily) || security.rules.some(limitsTotal);
      return {
        layer: layer.name,
        file: layer.file,
        isEarlier: index > 1,
        security,
        chat: {
          isStrict: isOrganisation && settings.get('chat.mode')?.value === 'strict',
          tools: (settings.get('chat.tools')?.value as ChatRules['tools'] | undefined) ?? {},
        },
        firmRules: FIRM_RULES.flatMap(([key, isSet, idStart]) =>
          isOrganisation && settings.has(key) && isSet(settings.get(key)?.value) ? idStart : [],
        ),
        hasForeignTotal: limitsDay && currencyOfLayer(settings) !== config.security.spendingLimits.currency,
        mayBeSlow: !isOrganisation && mayBeSlow(settings),
        isEnforced: isOrganisation || config.security.mode !== 'observe',
      };
    }),
  );
}

function limitsTotal({ dailyOver, then }: ScopedRule): boolean {
  return dailyOver !== undefined && then !== 'pass';
}

/** Without trust, a file's exceptions are left out, and so are its words, since a reason is shown to the agent. */
function securityOf(settings: Settings, isTrusted: boolean): SecuritySettings {
  const read = <Value>(key: string, otherwise: Value): Value =>
    (settings.get(`security.${key}`)?.value as Value | undefined) ?? otherwise;
  const listOf = (name: string): ListSettings => ({
    mode: read<ListSettings['mode']>(`${name}.mode`, 'blocklist'),
    allowed: read(`${name}.allowed`, []),
    blocked: read(`${name}.blocked`, []),
  });
  const rulesIn = <Rule extends ScopedRule | CustomRule>(key: string, inert: Rule): Rule[] =>
    read<Rule[]>(key, []).map((rule, index) => {
      // A rule that is left out keeps its place, because a finding names a rule by its number.
      if (rule.then === 'pass') return isTrusted ? rule : inert;
      const does = rule.then === 'block' ? 'forbids this' : 'asks about this';
      return { ...rule, reason: (isTrusted && rule.reason) || `Entry ${index + 1} of security.${key} ${does}.` };
    });
  const unlimited = Number.POSITIVE_INFINITY;
  return withBothReadings({
    mode: read<string>('mode', '') === 'strict' ? 'strict' : 'balanced',
    spendingLimits: {
      currency: currencyOfLayer(settings),
      perAction: read('spendingLimits.perAction', unlimited),
      daily: read('spendingLimits.daily', unlimited),
      warnAbove: read('spendingLimits.warnAbove', unlimited),
    },
    contacts: listOf('contacts'),
    domains: listOf('domains'),
    commands: listOf('commands'),
    tools: listOf('tools'),
    blockedActions: read('blockedActions', []),
    rules: rulesIn<ScopedRule>('rules', { argumentBytesOver: unlimited, then: 'pass' }),
    customRules: rulesIn<CustomRule>('customRules', {
      if: { field: 'amount', operator: 'greater_than', value: unlimited },
      then: 'pass',
      reason: '',
    }),
    disabledRules: isTrusted ? read('disabledRules', []) : [],
  });
}
