import { join } from 'node:path';
import { readTableOrEmpty } from '../../config/documents/document.ts';
import { at, listAt, type Table } from '../../config/documents/tree.ts';
import { list } from '../../core/text/fold.ts';
import { fieldsOf } from '../../core/text/json.ts';
import type { ModelNeeds } from '../shared/launch-profile.ts';
import type { Environment } from '../shared/paths.ts';
import { cacheFolder } from './folders.ts';

/** opencode replaces this with the variable's value anywhere in its settings. */
const VARIABLE = /\{env:(\w+)\}/g;

/** The providers whose addresses are built into opencode's code, with the domains of their models and their logins. */
const BUILT_IN: Readonly<Record<string, { readonly domains: string; readonly keys: string }>> = {
  anthropic: { domains: 'api.anthropic.com', keys: 'ANTHROPIC_API_KEY' },
  openai: { domains: 'api.openai.com auth.openai.com chatgpt.com', keys: 'OPENAI_API_KEY' },
  google: { domains: 'generativelanguage.googleapis.com', keys: 'GOOGLE_GENERATIVE_AI_API_KEY GEMINI_API_KEY' },
  openrouter: { domains: 'openrouter.ai', keys: 'OPENROUTER_API_KEY' },
  xai: { domains: 'api.x.ai', keys: 'XAI_API_KEY' },
  mistral: { domains: 'api.mistral.ai', keys: 'MISTRAL_API_KEY' },
  groq: { domains: 'api.groq.com', keys: 'GROQ_API_KEY' },
  'github-copilot': { domains: 'api.githubcopilot.com', keys: '' },
};

/**
 * What the providers need that the user has logged in to, named in `settings`, or set a well-known key for. A project's
 * settings are not read, since an agent could have named any server there.
 */
export function needsOfProviders(settings: readonly Table[], logins: Table, env: Environment): ModelNeeds {
  const catalogue = readTableOrEmpty(join(cacheFolder(env), 'models.json'), 'jsonc');
  const configured = settings.flatMap(({ provider }) => Object.entries(fieldsOf(provider)));
  const ofModels = settings.flatMap(({ model, small_model }) => [model, small_model]).filter(Boolean);
  const withKeys = Object.entries(BUILT_IN).filter(([, { keys }]) => list(keys).some((name) => env[name]));
  const ids = [
    ...[...configured, ...withKeys, ...Object.entries(logins)].map(([id]) => id),
    ...ofModels.map((model) => String(model).replace(/\/.*/s, '')),
  ];
  const addresses = configured.flatMap(([, provider]) => [at(provider, ['options', 'baseURL']), at(provider, ['api'])]);
  return {
    urls: [
      ...ids.flatMap((id) => list(BUILT_IN[id]?.domains ?? '').map((domain) => `https://${domain}`)),
      ...ids.map((id) => at(catalogue, [id, 'api'])),
      ...addresses.map((address) => String(address).replace(VARIABLE, (_, name: string) => env[name] ?? '')),
    ],
    variables: [
      ...ids.flatMap((id) => (BUILT_IN[id] ? list(BUILT_IN[id].keys) : listAt(catalogue, [id, 'env']))),
      ...configured.flatMap(([, provider]) => listAt(provider, ['env'])),
      ...Array.from(JSON.stringify(configured).matchAll(VARIABLE), ([, name]) => name),
    ],
  };
}
