import * as v from 'valibot';
import { MESSAGE, type Message, pairCallsWithResults } from './messages.ts';

/** A message, or a summary that replaces all earlier messages except the last `kept`. */
const ENTRY = v.object({ message: MESSAGE, kept: v.optional(v.number()) });
export type Entry = v.InferOutput<typeof ENTRY>;

/** The messages that the model is shown. Each change goes to `save` as it is made. */
export class History {
  #messages: Message[] = [];
  readonly #save: (entry: Entry) => void;

  constructor(save: (entry: Entry) => void) {
    this.#save = save;
  }

  get messages(): readonly Message[] {
    return this.#messages;
  }

  /** Loads saved entries. Returns how many of them were invalid. */
  restore(saved: readonly unknown[]): number {
    const entries = saved.filter((entry) => v.is(ENTRY, entry));
    for (const entry of entries) this.#apply(entry);
    this.#messages = pairCallsWithResults(this.#messages);
    return saved.length - entries.length;
  }

  add(message: Message, kept?: number): void {
    this.#apply({ message, kept });
    this.#save({ message, kept });
  }

  #apply({ message, kept }: Entry): void {
    if (kept === undefined) this.#messages.push(message);
    else this.#messages = [message, ...(kept > 0 ? pairCallsWithResults(this.#messages).slice(-kept) : [])];
  }
}
