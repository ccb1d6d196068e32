import * as v from 'valibot';
import type { Endpoint, ModelSettings } from './endpoint.ts';

// A conversation resumes with the endpoint that it was held on, so that a changed default cannot send a local
// conversation to a cloud.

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
