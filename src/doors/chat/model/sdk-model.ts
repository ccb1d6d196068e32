import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type {
  JSONSchema7,
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3StreamPart,
} from '@ai-sdk/provider';
import { memoise } from '../../../core/text/memo.ts';
import type { MessagePart } from '../agent/messages.ts';
import type { ModelReply, ModelRequest } from '../agent/model.ts';
import type { Endpoint } from './endpoint.ts';
import { failureOf } from './failures.ts';
import { toSdkPrompt } from './prompt.ts';

const COMPATIBLE_PROVIDER = 'compatible';
const THINKING_TOKENS = { low: 2048, medium: 8192, high: 16_384 };

/**
 * Matches the models that take a thinking budget: Claude up to 4.5, and other models behind the same API. Later Claude
 * models reject a budget and take an effort level.
 */
const TAKES_A_BUDGET = /^(?!.*claude)|claude-(?:3|[a-z]+-4(?![-.](?:[6-9]|\d\d)\b))/;

/** The workarounds that an endpoint needs, learned from the requests that it has rejected. */
const quirksOf = memoise((_endpoint: Endpoint) => ({
  needsNoReasoning: false,
  rejectedReasoning: new Set<MessagePart>(),
}));

/** A redirect would carry the key and the conversation to an address that the user did not name. */
const fetchWithoutRedirects: typeof fetch = (url, init) => fetch(url, { ...init, redirect: 'error' });

/** Streams one reply through the SDK's providers. The SDK's agent loop is not used, so nothing here can run a tool. */
export async function streamReply(endpoint: Endpoint, request: ModelRequest): Promise<ModelReply> {
  const reply = await streamOnce(endpoint, request);
  const canRetry =
    typeof reply.stopReason === 'object' &&
    reply.stopReason.kind === 'lasting' &&
    adaptToRejection(reply.stopReason.message, endpoint, request);
  return canRetry ? streamOnce(endpoint, request) : reply;
}

/** Records a workaround for a known kind of rejection. Returns whether the request is worth sending again. */
function adaptToRejection(rejection: string, endpoint: Endpoint, { messages }: ModelRequest): boolean {
  const quirks = quirksOf(endpoint);
  // Newer OpenAI models take tools on this API only with their reasoning switched off.
  if (endpoint.provider !== 'anthropic') {
    if (quirks.needsNoReasoning || !/reasoning_effort/.test(rejection) || !/tools/i.test(rejection)) return false;
    quirks.needsNoReasoning = true;
    return true;
  }
  // Newer Claude models accept a thinking block back only if everything before it is unchanged.
  if (!/thinking|signature/i.test(rejection)) return false;
  const before = quirks.rejectedReasoning.size;
  for (const part of messages.flatMap((message) => (message.role === 'assistant' ? message.parts : [])))
    if (part.type === 'reasoning') quirks.rejectedReasoning.add(part);
  return quirks.rejectedReasoning.size > before;
}

async function streamOnce(endpoint: Endpoint, request: ModelRequest): Promise<ModelReply> {
  const reply = new ReplyReader(request.onDelta);
  try {
    const { stream } = await createModel(endpoint).doStream(optionsFor(endpoint, request));
    for await (const chunk of stream) {
      request.signal.throwIfAborted();
      if (chunk.type === 'error') throw chunk.error;
      if (chunk.type !== 'finish') reply.add(chunk);
      else
        return {
          parts: reply.parts,
          stopReason: stopReasonOf(chunk.finishReason.unified),
          inputTokens: chunk.usage.inputTokens.total,
        };
    }
    throw new Error('the stream ended early');
  } catch (error) {
    return { parts: reply.parts, stopReason: request.signal.aborted ? 'cancelled' : failureOf(error, endpoint) };
  }
}

function stopReasonOf(reason: string): ModelReply['stopReason'] {
  return reason === 'length' ? 'length' : reason === 'content-filter' ? 'refused' : 'complete';
}

function createModel({ provider, model, baseUrl: baseURL, key }: Endpoint): LanguageModelV3 {
  if (provider !== 'anthropic')
    return createOpenAICompatible({
      name: COMPATIBLE_PROVIDER,
      baseURL,
      apiKey: key?.value,
      includeUsage: true,
      fetch: fetchWithoutRedirects,
    })(model);
  const credential =
    key?.variable === 'ANTHROPIC_AUTH_TOKEN' ? { authToken: key.value } : { apiKey: key?.value ?? 'none' };
  return createAnthropic({ baseURL, ...credential, fetch: fetchWithoutRedirects })(model);
}

function optionsFor(endpoint: Endpoint, request: ModelRequest): LanguageModelV3CallOptions {
  const { provider, model, reasoning } = endpoint;
  const { needsNoReasoning, rejectedReasoning } = quirksOf(endpoint);
  const messages = request.messages.map((message) =>
    message.role === 'assistant'
      ? { ...message, parts: message.parts.filter((part) => !rejectedReasoning.has(part)) }
      : message,
  );
  const isAnthropic = provider === 'anthropic';
  const tools = request.tools.map(({ name, description, inputSchema }) => ({
    type: 'function' as const,
    name,
    description,
    inputSchema: inputSchema as JSONSchema7,
  }));
  return {
    prompt: toSdkPrompt(request.system, messages, isAnthropic),
    tools: tools.length > 0 ? tools : undefined,
    // Anthropic counts this limit against the context window, and the SDK's default is the model's maximum.
    maxOutputTokens: isAnthropic && !/^claude-3-(?!7)/.test(model) ? 16_000 : undefined,
    providerOptions: needsNoReasoning
      ? { [COMPATIBLE_PROVIDER]: { reasoningEffort: 'none' } }
      : reasoning === 'default'
        ? {}
        : {
            anthropic: TAKES_A_BUDGET.test(model)
              ? { thinking: { type: 'enabled', budgetTokens: THINKING_TOKENS[reasoning] } }
              : { thinking: { type: 'adaptive', display: 'summarized' }, effort: reasoning },
            [COMPATIBLE_PROVIDER]: { reasoningEffort: reasoning },
          },
    abortSignal: request.signal,
  };
}

class ReplyReader {
  readonly parts: MessagePart[] = [];
  readonly #onDelta: ModelRequest['onDelta'];

  constructor(onDelta: ModelRequest['onDelta']) {
    this.#onDelta = onDelta;
  }

  add(chunk: LanguageModelV3StreamPart): void {
    const metadata = 'providerMetadata' in chunk ? chunk.providerMetadata : undefined;
    const metadataValue = (provider: string, key: string): string | undefined =>
      metadata?.[provider]?.[key]?.toString();
    const last = this.parts.at(-1);
    if (chunk.type === 'reasoning-start') {
      this.parts.push({ type: 'reasoning', text: '', redactedData: metadataValue('anthropic', 'redactedData') });
    } else if (chunk.type === 'reasoning-delta' && last?.type === 'reasoning') {
      last.text += chunk.delta;
      last.signature = metadataValue('anthropic', 'signature') ?? last.signature;
      this.#onDelta('reasoning', chunk.delta);
    } else if (chunk.type === 'text-delta') {
      if (last?.type === 'text') last.text += chunk.delta;
      else this.parts.push({ type: 'text', text: chunk.delta });
      this.#onDelta('text', chunk.delta);
    } else if (chunk.type === 'tool-call') {
      const { toolCallId: id, toolName: tool, input: args } = chunk;
      this.parts.push({
        type: 'call',
        id,
        tool,
        args,
        thoughtSignature: metadataValue(COMPATIBLE_PROVIDER, 'thoughtSignature'),
      });
    }
  }
}
