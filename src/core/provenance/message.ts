/** What a host gives an agent as a prompt, split by who wrote it. */
export interface Message {
  /** The user's own words. Empty if the prompt holds none. */
  readonly own: string;
  /** Text from anyone else, which is as untrusted as a tool's result. */
  readonly relayed: readonly RelayedText[];
  /** Whether the host says that a timer started the turn. The host may then have put words around the job's prompt. */
  readonly isScheduled?: boolean | undefined;
  /** Whether it only adds context to a prompt that was reported before, and so starts no turn. */
  readonly isAddition?: boolean | undefined;
}

export interface RelayedText {
  /**
   * How it reached the prompt. `chat` is someone other than the owner, whom the agent is there to answer. `push` is mail,
   * a webhook, a channel or another session. `task` is the report of the agent's own background work. `file` is a file
   * that the user referred to. `job` is a prompt that untrusted text led the agent to schedule.
   */
  readonly via: 'chat' | 'push' | 'task' | 'file' | 'job';
  readonly text: string;
  /** For a file, its path as the host gave it. */
  readonly path?: string | undefined;
  /** The ids of the sender and of the conversation, as far as the host itself states them. */
  readonly senders?: readonly string[] | undefined;
}

export function fromUser(own: string): Message {
  return { own, relayed: [] };
}
