import { randomUUID } from 'node:crypto';
import { type InputRequiredResult, inputRequired } from '@modelcontextprotocol/server';
import type { VerifyResult } from '../../guard/contract.ts';
import type { AgentSession } from '../../guard/session.ts';
import { concludeVerification } from '../../guard/verify.ts';
import { Refusal } from '../../text/refusal.ts';
import { formFor, type Question, readReply } from '../../views/form.ts';

interface Pending {
  readonly session: AgentSession;
  readonly result: VerifyResult;
  readonly question: Question;
}

const KEY = 'approval';
const MOST_PENDING = 100;

/**
 * Puts a verification's ask to the person through the client. The call comes back with the answer; the state that ties
 * the two together is a random token that is used once, so it cannot be forged or replayed.
 */
export class Elicitations {
  readonly #pending = new Map<string, Pending>();

  ask(pending: Pending): InputRequiredResult {
    const requestState = randomUUID();
    for (const oldest of [...this.#pending.keys()].slice(0, -MOST_PENDING)) this.#pending.delete(oldest);
    this.#pending.set(requestState, pending);
    const question = inputRequired.elicit(formFor(pending.question));
    return inputRequired({ inputRequests: { [KEY]: question }, requestState });
  }

  resume(requestState: string, responses: Record<string, unknown> | undefined): VerifyResult | InputRequiredResult {
    const pending = this.#pending.get(requestState);
    if (!pending) throw new Refusal('This answer belongs to no open question. Call carapace_verify again.');
    this.#pending.delete(requestState);
    const { answer, next } = readReply(pending.question, responses?.[KEY]);
    return next
      ? this.ask({ ...pending, question: next })
      : concludeVerification(pending.session, { result: pending.result, request: pending.question.request }, answer);
  }
}
