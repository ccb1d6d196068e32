import * as v from 'valibot';
import type { Endpoint, ModelSettings } from './endpoint.ts';

// A conversation goes on where it was held, so that one with a local model is not sent to a cloud by a later default.

const ENTRY = v.object({
  endpoint: v.object({
    provider: v.picklist(['openai', 'anthropic', 'ollama']),
    model: v.string(),
    baseUrl: v.string(),
    apiKeyEnv: v.string(),
    contextWindow: v.number(),
  }),
});

export function entryFor({
  provider,
  model,
  baseUrl,
  apiKeyEnv,
  contextWindow,
}: Endpoint): v.InferOutput<typeof ENTRY> {
  return { endpoint: { provider, model, baseUrl, apiKeyEnv, contextWindow } };
}

export function isEndpointEntry(entry: unknown): entry is v.InferOutput<typeof ENTRY> {
  return v.is(ENTRY, entry);
}

export function lastEndpointIn(entries: readonly unknown[]): Partial<ModelSettings> {
  return entries.findLast(isEndpointEntry)?.endpoint ?? {};
}
