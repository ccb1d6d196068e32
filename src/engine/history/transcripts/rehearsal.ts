import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { devNull } from 'node:os';
import { type ConfigInForce, watchConfig } from '../../../config/live.ts';
import { resolveConfig } from '../../../config/resolve.ts';
import { defaultConfigText } from '../../../config/spec.ts';
import type { Rules } from '../../../core/policy/decide.ts';
import type { SecuritySettings } from '../../../core/policy/settings.ts';
import { memoise } from '../../../core/text/memo.ts';
import { type Home, locateHome, readIfPresent } from '../../../store/home.ts';
import { openScratchStore } from '../../../store/open.ts';
import { Signer } from '../../../store/signer.ts';
import { BUILD } from '../../build.ts';
import { concealSecrets } from '../../config-secrets.ts';
import { layersOf, type Runtime, refuseStandIn, withoutEmergencies } from '../../runtime.ts';

const MAX_REMEMBERED_WORKSPACES = 100;
const writeNothing = (): void => {};

/**
 * Opens the rules in force without opening the home, which need not exist yet. Nothing is written, and nothing that holds only
 * now bears on a verdict: not observe mode, an absence, the emergency stop or a checkpoint. The caller must close its database.
 */
export function openRehearsal(): Runtime {
  const home = locateHome();
  refuseStandIn(home);
  // The real secret is only there to be masked, in case a transcript holds it.
  const signer = new Signer(randomBytes(32).toString('hex'));
  signer.alsoConceal(readIfPresent(home.secret)?.toString().trim() ?? '');
  const store = openScratchStore(signer);
  const layers = layersOf(home, writeNothing);
  const own = concealSecrets(ownConfigOf(home), store);
  const known = new Map<string | undefined, ConfigInForce>();
  const configIn = (workspace?: string): ConfigInForce => {
    if (known.size > MAX_REMEMBERED_WORKSPACES) known.clear();
    const inForce = known.get(workspace) ?? concealSecrets(enforced(layers.over(own, workspace)), store);
    known.set(workspace, inForce);
    return inForce;
  };
  return withoutEmergencies({
    home: { ...home, away: '', checkpoints: devNull, watchers: { terminal: '', browser: '' } },
    store,
    layers,
    config: () => configIn(),
    configIn,
    withConfigSnapshot: (step) => step(),
    now: Date.now,
    isScratch: true,
  });
}

/** A home that has never had a config would start with the defaults. */
function ownConfigOf({ config, lastGoodConfig, configCache }: Home): ConfigInForce {
  const files = { config, lastGoodConfig, cache: configCache, build: BUILD, write: writeNothing };
  return existsSync(config) || existsSync(lastGoodConfig)
    ? watchConfig(files)()
    : resolveConfig(Buffer.from(defaultConfigText()), files, undefined);
}

/** Observe mode would leave asks unanswered, so a second read of one file would count as a second interruption. */
const enforced = memoise((inForce: ConfigInForce): ConfigInForce => {
  const { config, rules } = inForce;
  const [first, ...others] = rules.readings;
  const readings: Rules['readings'] = [enforcing(first), ...others.map(enforcing)];
  return {
    ...inForce,
    config: { ...config, security: enforcing(config.security) },
    rules: { ...rules, readings, layers: rules.layers?.map((layer) => ({ ...layer, isEnforced: true })) },
  };
});

function enforcing<Settings extends Pick<SecuritySettings, 'mode'>>(security: Settings): Settings {
  return security.mode === 'observe' ? { ...security, mode: 'balanced' } : security;
}
