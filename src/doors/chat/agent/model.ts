import type { Message, Part } from './messages.ts';

export interface ToolSpec {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: object;
}

export interface Ask {
  readonly system: string;
  readonly messages: readonly Message[];
  readonly tools: readonly ToolSpec[];
  readonly signal: AbortSignal;
  readonly onDelta: (kind: 'text' | 'reasoning', text: string) => void;
}

export interface Failure {
  /** `passing`: trying again may help. `too-long`: the history does not fit. */
  readonly kind: 'passing' | 'too-long' | 'lasting';
  readonly message: string;
  readonly retryAfterMs?: number | undefined;
}

export interface Reply {
  /** As far as it got. */
  readonly parts: readonly Part[];
  readonly ending: 'whole' | 'length' | 'refused' | 'cancelled' | Failure;
  /** The size of the question, as the provider counted it. */
  readonly inputTokens?: number | undefined;
}

export interface Model {
  readonly contextWindow: number;
  /** Never throws: a failure and a cancellation are endings. */
  reply(ask: Ask): Promise<Reply>;
}
