import { fromUser, type Message } from '../../core/provenance/message.ts';
import { Refusal } from '../../core/text/refusal.ts';
import type { Request } from '../../store/approvals.ts';
import type { Answer } from '../approvals/requests.ts';
import { answerRequest, applyAnswer } from '../approvals/requests.ts';
import { withStandingOfJob } from '../facts/kept-texts.ts';
import { addOthersPromptToMandate, addPromptToMandate, mandateOf } from '../facts/mandate.ts';
import { rememberRequests } from '../facts/requests.ts';
import { notePromptSubject } from '../goals/anchor.ts';
import { forgetAnchor } from '../goals/reminders.ts';
import { reviewEnded } from '../goals/review.ts';
import { memoryOf, rememberGap } from '../provenance/memory.ts';
import { rememberRelayed, rememberUsersText } from '../provenance/remember.ts';
import type { AgentSession } from '../session.ts';
import { abandonRunningCalls, startFirstCheckpoint } from '../undo/around-call.ts';
import { dueReminder } from './remind.ts';

// The events of a session between its calls. A function here that returns text returns the goal reminder, if it is due.

/**
 * Call when the agent starts or loses its context. This also stores a new session, which fixes its workspace and start.
 */
export function startSession(session: AgentSession, { canRemind = true, isResumed = false } = {}): string | undefined {
  forgetAnchor(session);
  if (!session.containment) startFirstCheckpoint(session);
  // Each launch is a new session, which does not know what a resumed conversation has read.
  else if (isResumed) rememberGap(session);
  return canRemind ? dueReminder(session) : undefined;
}

/**
 * Records a prompt. What the user wrote in it joins the mandate, provenance trusts what it names, and drift counts its
 * subject as on goal. What anyone else wrote in it is remembered as untrusted.
 */
export function hear(session: AgentSession, given: Message | string, { canRemind = true } = {}): string | undefined {
  const message = typeof given === 'string' ? fromUser(given) : given;
  try {
    closeHostPrompts(session);
    if (message.own !== '') abandonRunningCalls(session);
    rememberMessage(session, withStandingOfJob(session, message));
  } catch (error) {
    if (message.relayed.length > 0) rememberGap(session);
    throw error;
  }
  return canRemind ? dueReminder(session) : undefined;
}

function rememberMessage(session: AgentSession, { own, relayed, isAddition }: Message): void {
  if (own.trim() !== '') {
    addPromptToMandate(session, own);
    rememberUsersText(session, own);
    rememberRequests(session, own);
    notePromptSubject(session, own);
  } else if (!isAddition && relayed.some(({ via }) => via !== 'task')) {
    addOthersPromptToMandate(session);
  }
  for (const text of relayed) rememberRelayed(session, text);
}

/**
 * When the user sends a prompt or leaves the session, none of the host's approval prompts is still open. If the host does not
 * report answers, a prompt whose call never ran was answered no. Requests that only waited in the queue are not affected.
 */
function closeHostPrompts({ runtime, id, door, hostPrompt, containment }: AgentSession): void {
  const { db, approvals, ledger } = runtime.store;
  const unanswered = (): Request[] =>
    approvals
      .open()
      .filter(({ session, state }) => session === id && state === 'waiting')
      .filter(({ about }) => about.door === door && about.isAtHostPrompt !== false);
  if (!hostPrompt || containment || unanswered().length === 0) return;
  db.write(() => {
    for (const request of unanswered()) {
      if (hostPrompt === 'hides-answers') applyAnswer(runtime, request, { kind: 'reject' }, 'host');
      // The host's prompt timed out, so the request stays in the queue. A retry reserves its money again.
      else ledger.release(request.decision);
    }
  });
}

/** Records an answer given at the host's own prompt. "Always" there grants the narrowest scope, for this session. */
export function answerAtHost(session: AgentSession, id: number, kind: Answer['kind']): void {
  if (session.containment) throw new Refusal('A request cannot be answered from inside a sandbox.');
  const request = session.runtime.store.approvals.get(id);
  // Ids start again when a damaged log is replaced, so this id may now belong to another session's request.
  if (request && request.session !== session.id) throw new Refusal(`Request ${request.id} is another session's.`);
  const [scope] = request?.about.scopes ?? [];
  const answer: Answer =
    kind !== 'always' ? { kind } : scope ? { kind, scope, duration: 'session' } : { kind: 'allow' };
  answerRequest(session.runtime, id, answer, 'host');
}

/** Resumes a saved conversation. Its last process may have been killed before it could end the session. */
export function resumeSession(session: AgentSession, past: { prompts: readonly string[]; hasResults: boolean }): void {
  dropSessionApprovals(session);
  forgetAnchor(session);
  // If the session's memory has expired, the conversation still holds the prompts, but not how to read the results again.
  const memory = memoryOf(session);
  const hasMandate = mandateOf(session).turn > 0;
  for (const prompt of past.prompts) {
    if (!hasMandate) addPromptToMandate(session, prompt);
    if (!memory.hasPrompts) rememberUsersText(session, prompt);
  }
  if (past.hasResults && memory.isEmpty && !memory.hasPrompts) rememberGap(session);
}

/** Ends a conversation, which drops its session-wide approvals and saves its review. A contained one ends with its launch. */
export function endSession(session: AgentSession, { isByUser = false } = {}): void {
  if (isByUser) closeHostPrompts(session);
  abandonRunningCalls(session);
  if (session.containment) return;
  dropSessionApprovals(session);
  leaveSession(session);
}

/** Saves a review of the session so far. Call when this process is done with a session that others may continue. */
export function leaveSession(session: AgentSession): void {
  if (session.isStored && session.runtime.store.db.isOpen) reviewEnded(session.runtime, session.id);
}

/**
 * Removes the session's grants, so that they do not return if the host resumes it later. Open requests stay, so that a
 * headless run can retry, but their money is released until then.
 */
function dropSessionApprovals({ runtime: { store }, id }: AgentSession): void {
  store.db.write(() => {
    store.approvals.removeGrantsOf(id);
    for (const request of store.approvals.open()) {
      if (request.session !== id || request.about.isAdvisory) continue;
      store.ledger.release(request.decision);
      // A prompt does not outlive its session.
      if (request.about.isAtHostPrompt)
        store.approvals.put({ ...request, about: { ...request.about, isAtHostPrompt: undefined } });
    }
  });
}
