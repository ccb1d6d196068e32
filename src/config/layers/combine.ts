import type { Rules } from '../../core/policy/decide.ts';
import type { SecuritySettings } from '../../core/policy/settings.ts';
import { isError } from '../problem.ts';
import type { ConfigInForce } from '../resolve.ts';
import type { Config } from '../spec.ts';
import { isUnusable, type Layer } from './layer.ts';
import { rulesOfLayer } from './layer-rules.ts';
import { overriddenSettings } from './overridden.ts';
import { loosenedBy, restrictedBy } from './steps.ts';

/**
 * Joins the layers to the user's config, in three steps: what trusted repositories loosen, what any repository tightens, and
 * what the organisation imposes. So the last word is always the organisation's.
 */
export function withLayers(own: ConfigInForce, layers: readonly Layer[]): ConfigInForce {
  if (layers.length === 0) return own;
  const repositories = layers.filter(({ name }) => name === 'repository');
  const organisations = layers.filter(({ name }) => name === 'organisation');
  const loosen = (config: Config): Config => repositories.reduce(loosenedBy, config);
  const config = [...repositories, ...organisations].reduce(restrictedBy, loosen(own.config));
  const readings = own.rules.readings.map((reading): SecuritySettings => {
    const { security } = loosen({
      ...own.config,
      security: { ...own.config.security, ...reading } as Config['security'],
    });
    // The layers' restrictions are judged apart. Only the end of observe mode has to reach the user's own rules.
    const isLifted = security.mode === 'observe' && config.security.mode !== 'observe';
    return isLifted ? { ...security, mode: 'balanced' } : security;
  });
  const unusable = layers.find(isUnusable);
  const rules: Rules = {
    readings: readings as unknown as Rules['readings'],
    layers: layers.flatMap((layer) => rulesOfLayer(layer, config)),
    unusable: own.rules.unusable ?? (unusable && describeLayerFault(unusable)),
  };
  const problems = [...own.problems, ...overriddenSettings(own.config, organisations)];
  return { ...own, config, rules, problems, layered: { own: own.config, layers } };
}

/** The user's own config, which is the one that `config set` and the dashboard edit. */
export function ownConfig({ config, layered }: ConfigInForce): Config {
  return layered?.own ?? config;
}

/** Says where a layer is faulty. Agents read this, so it quotes nothing of a repository's file. */
export function describeLayerFault({ name, file, current }: Layer): string {
  const error = current?.problems.find(isError);
  const place = `${file}${error?.line === undefined ? '' : ` line ${error.line}`}`;
  const { key = '', message = '' } = error ?? {};
  if (name === 'organisation') return `${place}: ${key && `${key}: `}${message}`;
  // A fault of the whole file is in Carapace's own words, but for what was found in place of an object.
  return `${place}: ${key === '' ? message.replace(/, found .*/s, '') : 'a setting cannot be read'}`;
}
