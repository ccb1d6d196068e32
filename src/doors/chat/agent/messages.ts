import * as v from 'valibot';

// These are saved, so their shape is a stored format: add to it, and change nothing.

const TEXT = v.object({ type: v.literal('text'), text: v.string() });
const REASONING = v.object({
  type: v.literal('reasoning'),
  text: v.string(),
  /** Anthropic takes reasoning back only with its seal, or as it redacted it. */
  signature: v.optional(v.string()),
  redactedData: v.optional(v.string()),
});
const CALL = v.object({
  type: v.literal('call'),
  id: v.string(),
  tool: v.string(),
  /** As the model wrote them, which may not be JSON. */
  args: v.string(),
  thoughtSignature: v.optional(v.string()),
});
const PART = v.variant('type', [TEXT, REASONING, CALL]);

export const MESSAGE = v.variant('role', [
  /** `notes` is what Carapace sent along, such as the user's goals. */
  v.object({ role: v.literal('user'), text: v.string(), notes: v.optional(v.string()) }),
  v.object({ role: v.literal('assistant'), parts: v.array(PART) }),
  v.object({ role: v.literal('tool'), id: v.string(), tool: v.string(), text: v.string(), isError: v.boolean() }),
  /** Stands for older messages. `prompts` are the user's own words; `text` is the model's. */
  v.object({
    role: v.literal('summary'),
    prompts: v.array(v.string()),
    text: v.string(),
    notes: v.optional(v.string()),
  }),
]);

export type Message = v.InferOutput<typeof MESSAGE>;
export type Part = v.InferOutput<typeof PART>;
export type Call = v.InferOutput<typeof CALL>;

export function callsIn(message: Message): Call[] {
  return message.role === 'assistant' ? message.parts.filter((part) => part.type === 'call') : [];
}

export function promptsIn(messages: readonly Message[]): string[] {
  return messages.flatMap((one) => (one.role === 'user' ? one.text : one.role === 'summary' ? one.prompts : []));
}

const LOST = 'The chat ended before this call returned. It may or may not have run, so check before you repeat it.';

/** Providers refuse a call with no result, and a result with no call. A crash or a damaged file can leave either. */
export function withEveryResult(messages: readonly Message[]): Message[] {
  const mended: Message[] = [];
  let open: Call[] = [];
  const closeOpen = (): void => {
    for (const { id, tool } of open.splice(0)) mended.push({ role: 'tool', id, tool, text: LOST, isError: true });
  };
  for (const message of messages) {
    if (message.role !== 'tool') {
      closeOpen();
      mended.push(message);
      open = callsIn(message);
    } else if (open.some(({ id }) => id === message.id)) {
      mended.push(message);
      open = open.filter(({ id }) => id !== message.id);
    }
  }
  closeOpen();
  return mended;
}

/** On the high side for English, and about right for code and for Chinese and Japanese. */
export function tokensIn(value: unknown): number {
  return Math.ceil(Buffer.byteLength(typeof value === 'string' ? value : JSON.stringify(value)) / 3);
}
