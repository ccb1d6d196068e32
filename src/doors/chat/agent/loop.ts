import { randomBytes } from 'node:crypto';
import { compact, cutToFit } from './compaction.ts';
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
  | { readonly type: 'text' | 'reasoning' | 'warning'; readonly text: string }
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
/** The history gets at least this share, however much the tools' definitions take. */
const LEAST_SHARE = 0.25;
/** When the model says that a question is too long, its window is taken to be this share of it. */
const SHRINK = 0.6;
const MAX_TRIES = 3;
const NOT_RUN = 'Not run: the user stopped the turn before this call.';
const CUT_OFF =
  'Not run: your reply reached its length limit in the middle of this call. Do the work in smaller pieces.';

/** Asks the model and runs its calls, until it has no more. However a turn ends, every call has a result. */
export class Agent {
  readonly #parts: AgentParts;
  /** By our own estimate of tokens, which the provider's counts correct. */
  #window: number;
  /** Below this, the model has refused nothing. */
  #refusedAbove = Number.POSITIVE_INFINITY;
  #tools: readonly ToolSpec[] = [];
  readonly #warned = new Set<string>();

  constructor(parts: AgentParts) {
    this.#parts = parts;
    this.#window = parts.model.contextWindow;
  }

  /** How much of the context window is in use, from 0 to 1. */
  get fullness(): number {
    return Math.min(1, (this.#overhead() + tokensIn(this.#parts.history.messages)) / this.#window);
  }

  async runTurn(signal: AbortSignal): Promise<TurnEnding> {
    const { history, maxSteps } = this.#parts;
    for (let step = 0, cutOff = 0; step < maxSteps; step++) {
      this.#tools = await this.#parts.tools(signal);
      const { parts, ending } = await this.#reply(signal);
      const kept = this.#worthKeeping(parts, ending === 'whole' || ending === 'length');
      if (kept.length > 0) history.add({ role: 'assistant', parts: kept });
      const calls = kept.filter((part) => part.type === 'call');
      if (calls.length === 0) return ending === 'whole' ? (kept.length > 0 ? 'done' : 'empty') : ending;
      const unfinished = ending === 'length' ? calls.pop() : undefined;
      const stop = await this.#runCalls(calls, signal);
      if (unfinished)
        history.add({ role: 'tool', id: unfinished.id, tool: unfinished.tool, text: CUT_OFF, isError: true });
      cutOff = unfinished ? cutOff + 1 : 0;
      if (stop || cutOff === MAX_TRIES) return stop ?? 'length';
    }
    return 'steps';
  }

  /** Sums up the older messages. Returns whether there were any, or what went wrong. */
  async compact(signal: AbortSignal): Promise<boolean | Failure> {
    const { history, emit } = this.#parts;
    const compacted = await compact(
      history.messages,
      Math.min(this.#room(), tokensIn(history.messages) * 2),
      (question) => {
        emit({ type: 'compacting' });
        return this.#ask({ ...question, signal, onDelta: () => {} });
      },
    );
    if (!compacted || 'kind' in compacted) return compacted ?? false;
    const { kept, ...summary } = compacted;
    history.add({ role: 'summary', ...summary, notes: this.#parts.standingNotes() }, kept);
    emit({ type: 'compacted' });
    return true;
  }

  async #reply(signal: AbortSignal): Promise<Reply> {
    const { model, history, system, emit } = this.#parts;
    for (let tries = 1; ; tries++) {
      if (this.#overhead() > this.#window / 2)
        this.#warnOnce(
          "The tools' definitions fill over half of the context window. Use fewer MCP servers, or a larger --context-window.",
        );
      const compacted = tokensIn(history.messages) > this.#room() && (await this.compact(signal));
      if (signal.aborted || typeof compacted === 'object')
        return { parts: [], ending: typeof compacted === 'object' ? compacted : 'cancelled' };
      const messages = cutToFit(history.messages, this.#room());
      if (messages !== history.messages)
        this.#warnOnce(
          'A prompt or a result is too long for the context window, so the model gets only its start and its end.',
        );
      emit({ type: 'asking' });
      const onDelta: Ask['onDelta'] = (type, text) => emit({ type, text });
      const reply = await this.#ask({ system, messages, tools: this.#tools, signal, onDelta });
      emit({ type: 'replied' });
      const sent = this.#overhead() + tokensIn(messages);
      const isTooLong = typeof reply.ending === 'object' && reply.ending.kind === 'too-long';
      if (isTooLong) this.#refusedAbove = sent * SHRINK;
      this.#window = Math.min(this.#refusedAbove, model.contextWindow / Math.max(1, (reply.inputTokens ?? 0) / sent));
      if (!isTooLong || tries === MAX_TRIES) return reply;
    }
  }

  #warnOnce(text: string): void {
    if (!this.#warned.has(text)) this.#parts.emit({ type: 'warning', text });
    this.#warned.add(text);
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

  #overhead(): number {
    return tokensIn([this.#parts.system, this.#tools]);
  }

  /** What the history may take. */
  #room(): number {
    return Math.max(this.#window * LEAST_SHARE, this.#window * FULL_SHARE - this.#overhead());
  }
}
