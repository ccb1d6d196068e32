import { Refusal } from '../../core/text/refusal.ts';
import type { Request } from '../../store/approvals.ts';
import type { Answer } from '../approvals/requests.ts';
import { answerRequest, applyAnswer } from '../approvals/requests.ts';
import { notePromptSubject } from '../goals/anchor.ts';
import { forgetAnchor, reminderFor } from '../goals/reminders.ts';
import { reviewEnded } from '../goals/review.ts';
import { rememberIfForgotten, rememberPrompt } from '../provenance.ts';
import type { AgentSession } from '../session.ts';

// What happens in a session between its calls. A function that returns text gives the anchor, if it is due.

/** The agent has started, or has lost its context. This also stores a new session, which fixes its workspace and start. */
export function startSession(session: AgentSession, { canRemind = true } = {}): string | undefined {
  forgetAnchor(session);
  return canRemind ? reminderFor(session) : undefined;
}

/** The user has spoken. What they name is theirs for provenance, and on goal for drift. */
export function hear(session: AgentSession, prompt: string): string | undefined {
  closeHostPrompts(session);
  rememberPrompt(session, prompt);
  if (prompt !== '') notePromptSubject(session, prompt);
  return reminderFor(session);
}

/**
 * The user has typed again, so no prompt of the host's is still open. Where the host does not report answers, one that let
 * nothing run was answered no. A request that only ever waited in the queue is not affected.
 */
function closeHostPrompts({ runtime, id, door, hostPrompt }: AgentSession): void {
  const { db, approvals, ledger } = runtime.store;
  const unanswered = (): Request[] =>
    approvals
      .open()
      .filter(({ session, state, about }) => session === id && state === 'waiting' && about.door === door);
  if (!hostPrompt || unanswered().length === 0) return;
  db.write(() => {
    for (const request of unanswered()) {
      if (hostPrompt === 'silent') applyAnswer(runtime, request, { kind: 'reject' }, 'host');
      // Its prompt timed out, so it waits in the queue. A retry reserves its money again.
      else ledger.release(request.decision);
    }
  });
}

/** The person has answered at the host's own prompt. "Always" there takes the narrowest scope, for this session. */
export function answerAtHost(session: AgentSession, id: number, kind: Answer['kind']): void {
  const request = session.runtime.store.approvals.get(id);
  // A new log gives out the old one's ids again.
  if (request && request.session !== session.id) throw new Refusal(`Request ${request.id} is another session's.`);
  const [scope] = request?.about.scopes ?? [];
  const answer: Answer =
    kind !== 'always' ? { kind } : scope ? { kind, scope, duration: 'session' } : { kind: 'allow' };
  answerRequest(session.runtime, id, answer, 'host');
}

/** A saved conversation is taken up again. Its last process may have been killed before it could end the session. */
export function resumeSession(session: AgentSession, past: { prompts: readonly string[]; hasResults: boolean }): void {
  dropSessionApprovals(session);
  forgetAnchor(session);
  rememberIfForgotten(session, past.prompts, past.hasResults);
}

/** The conversation is over. */
export function endSession(session: AgentSession): void {
  dropSessionApprovals(session);
  leaveSession(session);
}

/** This process is done with a session that others may go on with. It saves the review of what has happened so far. */
export function leaveSession(session: AgentSession): void {
  if (session.isStored && session.runtime.store.db.isOpen) reviewEnded(session.runtime, session.id);
}

/**
 * An "always" for this session must not come back if the host resumes it next week. Its requests stay, for a headless
 * run's retry, which reserves their money again.
 */
function dropSessionApprovals({ runtime: { store }, id }: AgentSession): void {
  store.db.write(() => {
    store.approvals.removeGrantsOf(id);
    for (const request of store.approvals.open()) {
      if (request.session === id && !request.about.isAdvisory) store.ledger.release(request.decision);
    }
  });
}
