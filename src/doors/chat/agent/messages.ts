import * as v from 'valibot';

// Messages are saved to disk, so these schemas are a stored format. Fields may be added, but not changed or removed.

const TEXT = v.object({ type: v.literal('text'), text: v.string() });
const REASONING = v.object({
  type: v.literal('reasoning'),
  text: v.string(),
  /** Anthropic accepts reasoning back only with its signature, or in its redacted form. */
  signature: v.optional(v.string()),
  redactedData: v.optional(v.string()),
});
const CALL = v.object({
  type: v.literal('call'),
  id: v.string(),
  tool: v.string(),
  /** The arguments exactly as the model wrote them, which may not be valid JSON. */
  args: v.string(),
  thoughtSignature: v.optional(v.string()),
});
const PART = v.variant('type', [TEXT, REASONING, CALL]);

export const MESSAGE = v.variant('role', [
  /** `notes` is text that Carapace added to the prompt, such as the user's goals. */
  v.object({ role: v.literal('user'), text: v.string(), notes: v.optional(v.string()) }),
  v.object({ role: v.literal('assistant'), parts: v.array(PART) }),
  v.object({ role: v.literal('tool'), id: v.string(), tool: v.string(), text: v.string(), isError: v.boolean() }),
  /** Replaces older messages. `prompts` are the user's own words, and `text` is the model's summary. */
  v.object({
    role: v.literal('summary'),
    prompts: v.array(v.string()),
    text: v.string(),
    notes: v.optional(v.string()),
  }),
]);

export type Message = v.InferOutput<typeof MESSAGE>;
export type MessagePart = v.InferOutput<typeof PART>;
export type Call = v.InferOutput<typeof CALL>;

export function callsIn(message: Message): Call[] {
  return message.role === 'assistant' ? message.parts.filter((part) => part.type === 'call') : [];
}

export function promptsIn(messages: readonly Message[]): string[] {
  return messages.flatMap((message) =>
    message.role === 'user' ? message.text : message.role === 'summary' ? message.prompts : [],
  );
}

const MISSING_RESULT =
  'The chat ended before this call returned. It may or may not have run, so check before you repeat it.';

/** Providers refuse a call with no result, and a result with no call. A crash or a damaged file can leave either. */
export function pairCallsWithResults(messages: readonly Message[]): Message[] {
  const repaired: Message[] = [];
  let unanswered: Call[] = [];
  const addMissingResults = (): void => {
    for (const { id, tool } of unanswered.splice(0))
      repaired.push({ role: 'tool', id, tool, text: MISSING_RESULT, isError: true });
  };
  for (const message of messages) {
    if (message.role !== 'tool') {
      addMissingResults();
      repaired.push(message);
      unanswered = callsIn(message);
    } else if (unanswered.some(({ id }) => id === message.id)) {
      repaired.push(message);
      unanswered = unanswered.filter(({ id }) => id !== message.id);
    }
  }
  addMissingResults();
  return repaired;
}

/** The estimate is on the high side for English, and about right for code, Chinese and Japanese. */
export function estimateTokens(value: unknown): number {
  return Math.ceil(Buffer.byteLength(typeof value === 'string' ? value : JSON.stringify(value)) / 3);
}
