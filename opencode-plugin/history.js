import { hiddenPart, withheld, withNote } from './texts.js';

/** opencode puts this before the output of a command that the user ran with `!`. */
const RUN_BY_USER = 'The following tool was executed by the user';

/**
 * Changes the conversation on its way to the model, for the texts that have no hook of their own. opencode reads the
 * conversation afresh for each request, so each change is kept and made again.
 */
export class History {
  #sessions;
  #calls;
  /** For each tool part that was checked, a promise of the text to show in place of its own, if that differs. */
  #replacements = new Map();
  /** For each session that has just been compacted, a promise of the reminder. */
  #dueReminders = new Map();
  /** For each message that carries such a reminder, its text. */
  #reminders = new Map();

  constructor(sessions, calls) {
    this.#sessions = sessions;
    this.#calls = calls;
  }

  /** An error may end the turn, so it is reported at once, and not only when the model is about to read it. */
  notePart(part) {
    if (part.type === 'tool' && part.state.status === 'error') this.#replacementOfError(part);
  }

  noteCompaction(sessionID) {
    this.#dueReminders.set(sessionID, this.#sessions.tell('session_start', sessionID));
  }

  async settled() {
    await Promise.all([...this.#replacements.values(), ...this.#dueReminders.values()]);
  }

  async revise(messages) {
    await this.#placeReminder(messages.findLast(({ info }) => info.role === 'user')?.info);
    for (const [index, { info, parts }] of messages.entries()) {
      const isRunByUser = messages[index - 1]?.parts.some(({ synthetic, text }) => synthetic && text === RUN_BY_USER);
      for (const part of parts.filter(({ type }) => type === 'tool')) await this.#reviseTool(part, isRunByUser);
      if (this.#reminders.has(info.id)) parts.push(hiddenPart(info, parts, this.#reminders.get(info.id)));
    }
  }

  async #placeReminder(message) {
    const due = this.#dueReminders.get(message?.sessionID);
    this.#dueReminders.delete(message?.sessionID);
    const text = await due;
    if (text) this.#reminders.set(message.id, text);
  }

  async #reviseTool(part, isRunByUser) {
    const { tool, sessionID, state } = part;
    if (state.status === 'error') {
      const text = await this.#replacementOfError(part);
      if (text === undefined) return;
      part.state = hasPartialOutput(state)
        ? { ...state, metadata: { ...state.metadata, output: text } }
        : { ...state, error: text };
    } else if (state.status === 'completed' && isRunByUser) {
      const check = (result) => this.#sessions.send('text_shown', sessionID, { tool, args: state.input, result });
      part.state = { ...state, output: (await this.#replacementOf(part, state.output, check)) ?? state.output };
    }
  }

  #replacementOfError(part) {
    const { state } = part;
    const shown = hasPartialOutput(state) ? state.metadata.output : state.error;
    return this.#replacementOf(part, shown, (text) => this.#calls.fail(part, text));
  }

  #replacementOf({ id }, text, check) {
    if (!this.#replacements.has(id))
      this.#replacements.set(
        id,
        check(text).then((reply) => reply && withNote(reply.result ?? text, reply.context), withheld),
      );
    return this.#replacements.get(id);
  }
}

/** Of a command that was interrupted, the model reads what it had printed, and not the error. */
function hasPartialOutput({ metadata }) {
  return metadata?.interrupted === true && typeof metadata.output === 'string';
}
