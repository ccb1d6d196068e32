import { withheld, withNote } from './texts.js';

const TOAST_MS = 30_000;

const keyOf = ({ sessionID, callID }) => `${sessionID} ${callID}`;

/** Takes each tool call through Carapace: the gate before it, and its result or error after it. */
export class Calls {
  #client;
  #sessions;
  /** The calls that passed and have not ended. */
  #open = new Map();
  /** The calls that were refused. opencode reports each as an error. */
  #refused = new Set();

  constructor({ client }, sessions) {
    this.#client = client;
    this.#sessions = sessions;
  }

  /** Throws unless Carapace has no objection. opencode gives the error to the model, and does not run the tool. */
  async gate(input, args = {}) {
    const { tool, sessionID, callID } = input;
    try {
      const call = { tool, call_id: callID, args, servers: await this.#serverNames() };
      const reply = await this.#sessions.send('tool_before', sessionID, call);
      if (reply?.toast) this.#showToast(reply.toast);
      if (reply) throw new Error(reply.reason ?? "Carapace's reply could not be read.");
      // A plugin that runs after this one could otherwise change what has been checked.
      freeze(args);
      if (tool === 'task' && args.task_id) await this.#sessions.lend(args.task_id, sessionID, callID);
      this.#open.set(keyOf(input), { sessionID, call, script: this.#scriptAround(input), notes: [] });
    } catch (error) {
      if (!this.#scriptAround(input)) this.#refused.add(keyOf(input));
      throw error;
    }
  }

  /** Reports a result, and changes it in place as Carapace says. A result that could not be checked is withheld. */
  async finish(input, output) {
    // A subagent that a command started has no result if it failed. Its error is reported instead.
    if (!output) return;
    const open = this.#take(input) ?? {
      call: { tool: input.tool, call_id: input.callID, args: input.args },
      notes: [],
    };
    await this.#abandonCallsOf(open);
    const isMcp = Array.isArray(output.content);
    const result = isMcp ? { content: output.content, structuredContent: output.structuredContent } : output.output;
    const fields = { ...open.call, result, exit: output.metadata?.exit, is_in_script: open.script !== undefined };
    const reply = await this.#sessions.send('tool_after', input.sessionID, fields).catch((error) => {
      output.attachments &&= [];
      const text = withheld(error);
      return { result: isMcp ? { content: [{ type: 'text', text }], structuredContent: undefined } : text };
    });
    if (reply?.result !== undefined) Object.assign(output, isMcp ? reply.result : { output: reply.result });
    const note = [...new Set([...open.notes, reply?.context])].filter(Boolean).join('\n\n');
    if (note === '') return;
    // A script may parse the result, so the note waits for the result of the script itself.
    if (open.script) open.script.notes.push(note);
    else if (isMcp) output.content = [...output.content, { type: 'text', text: note }];
    else output.output = withNote(output.output, note);
  }

  /**
   * Reports a call that ended in an error, for which opencode runs no hook. `text` is what the model is to read of it.
   * Resolves to the hook's reply.
   */
  async fail(part, text) {
    const { tool, sessionID, state } = part;
    // The calls of a command's subagent go by the id of their part.
    const ids = [part, { sessionID, callID: part.id }];
    const open = ids.map((id) => this.#take(id)).find(Boolean);
    if (!open && ids.some((id) => this.#refused.delete(keyOf(id)))) return undefined;
    // The error is from before the session was resumed, or its call never reached the gate.
    if (!open) return this.#sessions.send('text_shown', sessionID, { tool, args: {}, result: text, is_repeat: true });
    this.#sessions.cancelLoan(open.call.args.task_id, open.call.call_id);
    await this.#abandonCallsOf(open);
    const is_interrupted = state.metadata?.interrupted === true;
    return this.#sessions.send('tool_error', sessionID, { ...open.call, result: text, is_interrupted });
  }

  #take(input) {
    const open = this.#open.get(keyOf(input));
    this.#open.delete(keyOf(input));
    return open;
  }

  /** In code mode, a call that a script makes has the id of the script's call, a slash and a number. */
  #scriptAround({ sessionID, callID }) {
    const [, scriptId] = /^(.+)\/\d+$/.exec(callID) ?? [];
    return scriptId && this.#open.get(keyOf({ sessionID, callID: scriptId }));
  }

  /** Nothing tells of a call that failed inside a script, or that the script left running. */
  async #abandonCallsOf(ended) {
    for (const [key, { sessionID, call, script }] of this.#open) {
      if (script !== ended) continue;
      this.#open.delete(key);
      await this.#sessions.tell('tool_error', sessionID, { ...call, is_interrupted: true });
    }
  }

  /** An editor can add servers while opencode runs, so its settings do not list them all. */
  async #serverNames() {
    const { data } = await this.#client.mcp.status();
    if (!data) throw new Error('Carapace could not check this, since opencode did not list its MCP servers.');
    return Object.keys(data);
  }

  #showToast(message) {
    const body = { title: 'Carapace', message, variant: 'warning', duration: TOAST_MS };
    this.#client.tui.showToast({ body }).catch(() => {});
  }
}

function freeze(value) {
  if (typeof value !== 'object' || value === null) return;
  Object.freeze(value);
  for (const inner of Object.values(value)) freeze(inner);
}
