import { hiddenPart, withheld } from './texts.js';

/** Reports each prompt, and adds to it what Carapace has to tell the model. */
export class Prompts {
  #sessions;
  #config = {};
  /** For each session, the slash command whose expanded text is about to arrive as a prompt. */
  #commands = new Map();

  constructor(sessions) {
    this.#sessions = sessions;
  }

  noteConfig(config) {
    this.#config = config;
  }

  noteCommand({ sessionID, command: name, arguments: args }) {
    this.#commands.set(sessionID, { name, args, template: this.#config.command?.[name]?.template });
  }

  async hear(sessionID, { message, parts }) {
    const command = this.#commands.get(sessionID);
    this.#commands.delete(sessionID);
    const isFromAgent = await this.#sessions.takePrompt(sessionID);
    if (isFromAgent) await this.#maskAttachments(sessionID, parts);
    const prompt = { parts: parts.map(withoutMedia), command, is_from_agent: isFromAgent };
    const notes = [
      isFromAgent ? undefined : await this.#sessions.start(sessionID),
      await this.#sessions.tell('prompt', sessionID, prompt),
    ].filter(Boolean);
    if (notes.length > 0) parts.push(hiddenPart(message, parts, notes.join('\n\n')));
  }

  /** opencode attaches each file that a subagent's prompt names, and runs no tool hook for that. */
  async #maskAttachments(sessionID, parts) {
    for (const part of parts.filter(({ type, synthetic }) => type === 'text' && synthetic)) {
      const shown = { tool: 'task', args: {}, result: part.text, is_repeat: true };
      const reply = await this.#sessions
        .send('text_shown', sessionID, shown)
        .catch((error) => ({ result: withheld(error) }));
      part.text = reply?.result ?? part.text;
    }
  }
}

function withoutMedia({ type, text, prompt, synthetic, url }) {
  return { type, text: text ?? prompt, synthetic, url: url?.startsWith('file:') ? url : undefined };
}
