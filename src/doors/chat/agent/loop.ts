import { randomBytes } from 'node:crypto';
import { compact } from './compaction.ts';
import type { History } from './history.ts';
import { type Call, callsIn, type Part, tokensIn } from './messages.ts';
import type { Ask, Failure, Model, Reply, ToolSpec } from './model.ts';
import { type Retry, replyWithRetries } from './retry.ts';

export interface ToolResult {
  /** For the model. */
  readonly text: string;
  readonly isError: boolean;
  /** The turn is over, whatever else the model asked for. */
  readonly endsTurn?: 'rejected' | 'halted' | undefined;
}

export type LoopEvent =
  | { readonly type: 'asking' | 'compacting' | 'compacted' }
  | { readonly type: 'text' | 'reasoning'; readonly text: string }
  | { readonly type: 'replied' }
  | ({ readonly type: 'retry' } & Retry);

export type TurnEnding =
  'done' | 'cancelled' | 'rejected' | 'halted' | 'length' | 'refused' | 'empty' | 'steps' | Failure;

export interface AgentParts {
  readonly model: Model;
  readonly history: History;
  readonly system: string;
  readonly maxSteps: number;
  tools(signal: AbortSignal): Promise<readonly ToolSpec[]>;
  /** The only way that the loop has to run a tool. It never throws. */
  gate(call: Call, signal: AbortSignal): Promise<ToolResult>;
  /** What must be said again once the history has been summed up. */
  standingNotes(): string | undefined;
  emit(event: LoopEvent): void;
}

/** The rest is left for the reply. */
const FULL_SHARE = 0.8;
const NOT_RUN = 'Not run: the user stopped the turn before this call.';

/** Asks the model and runs its calls, until it has no more. However a turn ends, every call has a result. */
export class Agent {
  readonly #parts: AgentParts;
  /** How far the provider's count of the last question was above our estimate. */
  #undercount = 1;
  #tools: readonly ToolSpec[] = [];

  constructor(parts: AgentParts) {
    this.#parts = parts;
  }

  /** How much of the context window is in use, from 0 to 1. */
  get fullness(): number {
    return (this.#estimate() * this.#undercount) / this.#parts.model.contextWindow;
  }

  async runTurn(signal: AbortSignal): Promise<TurnEnding> {
    const { history, maxSteps } = this.#parts;
    for (let step = 0; step < maxSteps; step++) {
      this.#tools = await this.#parts.tools(signal);
      const { parts, ending } = await this.#reply(signal);
      const kept = this.#worthKeeping(parts, ending === 'whole' || ending === 'length');
      if (kept.length > 0) history.add({ role: 'assistant', parts: kept });
      const calls = kept.filter((part) => part.type === 'call');
      if (calls.length === 0) return ending === 'whole' ? (kept.length > 0 ? 'done' : 'empty') : ending;
      const stop = await this.#runCalls(calls, signal);
      if (stop) return stop;
    }
    return 'steps';
  }

  /** Sums up the older messages. Returns whether that was done. */
  async compact(signal: AbortSignal, shrink = 1): Promise<boolean> {
    const { model, history, system, emit } = this.#parts;
    const window = Math.min(model.contextWindow / this.#undercount, this.#estimate() * shrink);
    const room = Math.max(window / 4, window - tokensIn([system, this.#tools]));
    const compacted = await compact(history.messages, room, (question) => {
      emit({ type: 'compacting' });
      return this.#ask({ ...question, signal, onDelta: () => {} });
    });
    if (!compacted) return false;
    const { kept, ...summary } = compacted;
    history.add({ role: 'summary', ...summary, notes: this.#parts.standingNotes() }, kept);
    emit({ type: 'compacted' });
    return true;
  }

  async #reply(signal: AbortSignal): Promise<Reply> {
    const { history, system, emit } = this.#parts;
    const ask = async (): Promise<Reply> => {
      if (signal.aborted) return { parts: [], ending: 'cancelled' };
      emit({ type: 'asking' });
      const onDelta: Ask['onDelta'] = (type, text) => emit({ type, text });
      const reply = await this.#ask({ system, messages: history.messages, tools: this.#tools, signal, onDelta });
      emit({ type: 'replied' });
      if (reply.inputTokens) this.#undercount = Math.max(1, reply.inputTokens / this.#estimate());
      return reply;
    };
    if (this.fullness > FULL_SHARE) await this.compact(signal);
    const reply = await ask();
    const isTooLong = typeof reply.ending === 'object' && reply.ending.kind === 'too-long';
    // The window is smaller than we were told, by an unknown amount.
    return isTooLong && (await this.compact(signal, 0.6)) ? ask() : reply;
  }

  #ask(ask: Ask): Promise<Reply> {
    return replyWithRetries(this.#parts.model, ask, (retry) => this.#parts.emit({ type: 'retry', ...retry }));
  }

  async #runCalls(calls: readonly Call[], signal: AbortSignal): Promise<TurnEnding | undefined> {
    let stop: TurnEnding | undefined;
    for (const call of calls) {
      const { text, isError, endsTurn }: ToolResult =
        stop || signal.aborted ? { text: NOT_RUN, isError: true } : await this.#parts.gate(call, signal);
      this.#parts.history.add({ role: 'tool', id: call.id, tool: call.tool, text, isError });
      stop ??= endsTurn ?? (signal.aborted ? 'cancelled' : undefined);
    }
    return stop;
  }

  /** Of a reply that broke off, only its words: a call may be half written, and reasoning has no seal yet. */
  #worthKeeping(parts: readonly Part[], isWhole: boolean): Part[] {
    const used = new Set(this.#parts.history.messages.flatMap(callsIn).map(({ id }) => id));
    const kept = parts.flatMap((part): Part | [] => {
      if (part.type === 'text') return part.text.trim() === '' ? [] : part;
      if (part.type === 'reasoning' || !isWhole) return isWhole ? part : [];
      // Some local servers give every call the same id, and Anthropic takes only these characters.
      const id =
        used.has(part.id) || !/^[\w-]{1,64}$/.test(part.id) ? `call_${randomBytes(8).toString('hex')}` : part.id;
      used.add(id);
      return { ...part, id };
    });
    return kept.some(({ type }) => type !== 'reasoning') ? kept : [];
  }

  #estimate(): number {
    return tokensIn([this.#parts.system, this.#tools, this.#parts.history.messages]);
  }
}
