import type { MandateFacts } from '../../core/mandate/facts.ts';
import { afterOthersPrompt, afterPrompt, afterYes, NO_MANDATE } from '../../core/mandate/hear.ts';
import { Mandate } from '../../core/mandate/mandate.ts';
import { Facts } from '../../store/facts.ts';
import type { AgentSession } from '../session.ts';
import { hasherOf } from '../session-hasher.ts';

const factsOf = ({ runtime, id }: AgentSession): Facts<MandateFacts> => new Facts(runtime.store.db, id, 'mandate');

/** What the user has asked for and forbidden in this session. */
export function mandateOf(session: AgentSession): Mandate {
  return new Mandate(factsOf(session).get('')?.value ?? NO_MANDATE);
}

export function addPromptToMandate(session: AgentSession, prompt: string): void {
  const hasher = hasherOf(session);
  update(session, (before) => afterPrompt(before, prompt, hasher));
}

export function addOthersPromptToMandate(session: AgentSession): void {
  update(session, afterOthersPrompt);
}

export function addYesToMandate(session: AgentSession, targets: readonly number[]): void {
  update(session, (before) => afterYes(before, targets));
}

function update(session: AgentSession, change: (before: MandateFacts) => MandateFacts): void {
  const { store, now } = session.runtime;
  const facts = factsOf(session);
  store.db.write(() => facts.put('', change(facts.get('')?.value ?? NO_MANDATE), now()));
}
