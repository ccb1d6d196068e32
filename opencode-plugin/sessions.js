import { callHook } from './launcher.js';

/** Knows which of opencode's sessions belong together, and sends each event under the session that the user started. */
export class Sessions {
  #client;
  #place;
  /** For each session, its parent's id, or null if it has none. */
  #parents = new Map();
  /** The sessions that were created in this process. Any other has been resumed. */
  #created = new Set();
  /** The user's sessions whose start has been reported. */
  #started = new Set();
  /** For each session that a `task` call has taken over: the caller's session, and the calls whose prompts are to come. */
  #borrowed = new Map();

  constructor({ client, directory, worktree }) {
    this.#client = client;
    this.#place = { cwd: directory, worktree };
  }

  async send(name, id, fields = {}) {
    return callHook({ hook_event_name: name, session_id: await this.#rootOf(id), ...this.#place, ...fields });
  }

  /** For an event whose failure must not cost the user their turn. The gate reports the failure at the next call. */
  async tell(name, id, fields) {
    return (await this.send(name, id, fields).catch(() => undefined))?.context;
  }

  noteCreated({ id, parentID }) {
    this.#parents.set(id, parentID ?? null);
    this.#created.add(id);
  }

  /** Reports the start of one of the user's sessions, once. Resolves to what the model is to be told. */
  async start(id) {
    if (this.#started.has(id)) return undefined;
    this.#started.add(id);
    return this.tell('session_start', id, { is_resumed: !this.#created.has(id) });
  }

  async end(id) {
    if (this.#started.delete(id)) await this.tell('session_end', id);
  }

  async endAll() {
    await Promise.all([...this.#started].map((id) => this.end(id)));
  }

  /** A `task` call can name any session to continue, also one of the user's. Its prompt then arrives there as a user's would. */
  async lend(id, caller, callId) {
    const calls = this.#borrowed.get(id)?.calls ?? new Set();
    this.#borrowed.set(id, { root: await this.#rootOf(caller), calls: calls.add(callId) });
  }

  /** Call when a `task` call has failed, so that its prompt is no longer expected. */
  cancelLoan(id, callId) {
    this.#borrowed.get(id)?.calls.delete(callId);
  }

  /** Call once for each prompt. Resolves to whether an agent wrote it, which is assumed if the session cannot be looked up. */
  async takePrompt(id) {
    const { calls } = this.#borrowed.get(id) ?? {};
    if (calls?.size) return calls.delete(calls.values().next().value);
    this.#borrowed.delete(id);
    return (await this.#parentOf(id).catch(() => undefined)) !== null;
  }

  async #rootOf(id) {
    if (this.#borrowed.has(id)) return this.#borrowed.get(id).root;
    const parent = await this.#parentOf(id);
    return parent === null ? id : this.#rootOf(parent);
  }

  async #parentOf(id) {
    if (!this.#parents.has(id)) {
      const { data } = await this.#client.session.get({ path: { id } });
      if (!data) throw new Error(`opencode does not know the session ${id}.`);
      this.#parents.set(id, data.parentID ?? null);
    }
    return this.#parents.get(id);
  }
}
