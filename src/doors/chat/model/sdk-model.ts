import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type {
  JSONSchema7,
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3StreamPart,
} from '@ai-sdk/provider';
import { memoise } from '../../../core/text/memo.ts';
import type { Part } from '../agent/messages.ts';
import type { Ask, Reply } from '../agent/model.ts';
import type { Endpoint } from './endpoint.ts';
import { failureOf } from './failures.ts';
import { promptOf } from './prompt.ts';

const NAME = 'compatible';
const THINKING_TOKENS = { low: 2048, medium: 8192, high: 16_384 };

/** Claude up to 4.5, and other models behind the same API. Later Claudes refuse a budget, and take an effort. */
const TAKES_A_BUDGET = /^(?!.*claude)|claude-(?:3|[a-z]+-4(?![-.](?:[6-9]|\d\d)\b))/;

/** What an endpoint's refusals have shown. */
const quirksOf = memoise((_endpoint: Endpoint) => ({ needsNoReasoning: false, refusedSeals: new Set<Part>() }));

/** A redirect would carry the key and the conversation to an address that the user did not name. */
const fetchInPlace: typeof fetch = (url, init) => fetch(url, { ...init, redirect: 'error' });

/** One reply, through the SDK's providers. Its own agent loop is not used, so nothing here can run a tool. */
export async function streamReply(endpoint: Endpoint, ask: Ask): Promise<Reply> {
  const reply = await streamOnce(endpoint, ask);
  const isMended =
    typeof reply.ending === 'object' &&
    reply.ending.kind === 'lasting' &&
    learnFrom(reply.ending.message, endpoint, ask);
  return isMended ? streamOnce(endpoint, ask) : reply;
}

/** Returns whether the refusal was one that asking in another way can mend. */
function learnFrom(refusal: string, endpoint: Endpoint, { messages }: Ask): boolean {
  const quirks = quirksOf(endpoint);
  // Newer OpenAI models take tools on this API only with their reasoning switched off.
  if (endpoint.provider !== 'anthropic') {
    if (quirks.needsNoReasoning || !/reasoning_effort/.test(refusal) || !/tools/i.test(refusal)) return false;
    quirks.needsNoReasoning = true;
    return true;
  }
  // Newer Claudes take a thinking block back only while all that came before it is unchanged.
  if (!/thinking|signature/i.test(refusal)) return false;
  const before = quirks.refusedSeals.size;
  for (const part of messages.flatMap((message) => (message.role === 'assistant' ? message.parts : [])))
    if (part.type === 'reasoning') quirks.refusedSeals.add(part);
  return quirks.refusedSeals.size > before;
}

async function streamOnce(endpoint: Endpoint, ask: Ask): Promise<Reply> {
  const reply = new ReplyReader(ask.onDelta);
  try {
    const { stream } = await modelAt(endpoint).doStream(optionsFor(endpoint, ask));
    for await (const piece of stream) {
      ask.signal.throwIfAborted();
      if (piece.type === 'error') throw piece.error;
      if (piece.type !== 'finish') reply.take(piece);
      else
        return {
          parts: reply.parts,
          ending: endingOf(piece.finishReason.unified),
          inputTokens: piece.usage.inputTokens.total,
        };
    }
    throw new Error('the stream ended early');
  } catch (error) {
    return { parts: reply.parts, ending: ask.signal.aborted ? 'cancelled' : failureOf(error, endpoint) };
  }
}

function endingOf(reason: string): Reply['ending'] {
  return reason === 'length' ? 'length' : reason === 'content-filter' ? 'refused' : 'whole';
}

function modelAt({ provider, model, baseUrl: baseURL, key }: Endpoint): LanguageModelV3 {
  if (provider !== 'anthropic')
    return createOpenAICompatible({ name: NAME, baseURL, apiKey: key?.value, includeUsage: true, fetch: fetchInPlace })(
      model,
    );
  const credential =
    key?.variable === 'ANTHROPIC_AUTH_TOKEN' ? { authToken: key.value } : { apiKey: key?.value ?? 'none' };
  return createAnthropic({ baseURL, ...credential, fetch: fetchInPlace })(model);
}

function optionsFor(endpoint: Endpoint, ask: Ask): LanguageModelV3CallOptions {
  const { provider, model, reasoning } = endpoint;
  const { needsNoReasoning, refusedSeals } = quirksOf(endpoint);
  const messages = ask.messages.map((message) =>
    message.role === 'assistant'
      ? { ...message, parts: message.parts.filter((part) => !refusedSeals.has(part)) }
      : message,
  );
  const isAnthropic = provider === 'anthropic';
  const tools = ask.tools.map(({ name, description, inputSchema }) => ({
    type: 'function' as const,
    name,
    description,
    inputSchema: inputSchema as JSONSchema7,
  }));
  return {
    prompt: promptOf(ask.system, messages, isAnthropic),
    tools: tools.length > 0 ? tools : undefined,
    // Anthropic counts the limit on the reply against the window, and the SDK's own is the model's largest.
    maxOutputTokens: isAnthropic && !/^claude-3-(?!7)/.test(model) ? 16_000 : undefined,
    providerOptions: needsNoReasoning
      ? { [NAME]: { reasoningEffort: 'none' } }
      : reasoning === 'default'
        ? {}
        : {
            anthropic: TAKES_A_BUDGET.test(model)
              ? { thinking: { type: 'enabled', budgetTokens: THINKING_TOKENS[reasoning] } }
              : { thinking: { type: 'adaptive', display: 'summarized' }, effort: reasoning },
            [NAME]: { reasoningEffort: reasoning },
          },
    abortSignal: ask.signal,
  };
}

class ReplyReader {
  readonly parts: Part[] = [];
  readonly #onDelta: Ask['onDelta'];

  constructor(onDelta: Ask['onDelta']) {
    this.#onDelta = onDelta;
  }

  take(piece: LanguageModelV3StreamPart): void {
    const metadata = 'providerMetadata' in piece ? piece.providerMetadata : undefined;
    const noted = (provider: string, key: string): string | undefined => metadata?.[provider]?.[key]?.toString();
    const last = this.parts.at(-1);
    if (piece.type === 'reasoning-start') {
      this.parts.push({ type: 'reasoning', text: '', redactedData: noted('anthropic', 'redactedData') });
    } else if (piece.type === 'reasoning-delta' && last?.type === 'reasoning') {
      last.text += piece.delta;
      last.signature = noted('anthropic', 'signature') ?? last.signature;
      this.#onDelta('reasoning', piece.delta);
    } else if (piece.type === 'text-delta') {
      if (last?.type === 'text') last.text += piece.delta;
      else this.parts.push({ type: 'text', text: piece.delta });
      this.#onDelta('text', piece.delta);
    } else if (piece.type === 'tool-call') {
      const { toolCallId: id, toolName: tool, input: args } = piece;
      this.parts.push({ type: 'call', id, tool, args, thoughtSignature: noted(NAME, 'thoughtSignature') });
    }
  }
}
