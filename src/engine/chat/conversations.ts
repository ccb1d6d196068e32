import { clip } from '../../core/text/display.ts';
import { Refusal } from '../../core/text/refusal.ts';
import {
  ConversationFile,
  checkFormat,
  type SavedConversation,
  savedConversations,
} from '../../store/conversations.ts';
import type { Runtime } from '../runtime.ts';
import type { AgentSession } from '../session.ts';

export type { SavedConversation };

/** The saved conversations of this folder, newest first. */
export function conversationsIn({ home }: Runtime, folder: string): SavedConversation[] {
  return savedConversations(home).filter((saved) => saved.folder === folder);
}

/**
 * Finds a conversation by id, or the folder's latest. One from another folder is refused, because its session is tied
 * to that workspace.
 */
export function findConversation(runtime: Runtime, folder: string, id: string | undefined): SavedConversation {
  const saved =
    id === undefined
      ? conversationsIn(runtime, folder)[0]
      : savedConversations(runtime.home).find((conversation) => conversation.id === id);
  if (!saved)
    throw new Refusal(
      id === undefined
        ? 'There is no conversation to resume in this folder.'
        : `There is no conversation ${id}. \`carapace chat --list\` shows those of this folder.`,
    );
  if (saved.folder !== folder) throw new Refusal(`Conversation ${id} was held in ${saved.folder}. Resume it there.`);
  checkFormat(saved);
  return saved;
}

export function entriesOf({ home }: Runtime, { id }: SavedConversation): { entries: unknown[]; damaged: number } {
  return new ConversationFile(home, id).read();
}

/** Appends a session's conversation to its file as it happens, with API keys removed. */
export class ConversationWriter {
  readonly #session: AgentSession;
  readonly #file: ConversationFile;

  /** Throws if `saved` is open in another process. */
  constructor(session: AgentSession, saved?: SavedConversation) {
    this.#session = session;
    this.#file = new ConversationFile(session.runtime.home, saved?.id);
    if (saved) this.#file.hold();
  }

  get id(): string {
    return this.#file.id;
  }

  append(entry: object, firstPrompt: string): void {
    const { signer } = this.#session.runtime.store;
    this.#file.append(signer.withoutKeys(JSON.stringify(entry)), () => ({
      session: this.#session.id,
      folder: this.#session.context().cwd,
      title: clip(signer.scrub(firstPrompt.slice(0, 2000)).replace(/\s+/g, ' '), 100),
    }));
  }

  close(): void {
    this.#file.release();
  }
}
