import { randomUUID } from 'node:crypto';
import { type InputRequiredResult, inputRequired, inputResponse } from '@modelcontextprotocol/server';
import type { VerifyResult } from '../../guard/contract.ts';
import { type Answer, describeScope, type Request } from '../../guard/requests.ts';
import type { AgentSession } from '../../guard/session.ts';
import { concludeVerification, type Verification } from '../../guard/verify.ts';
import { printable } from '../../text/display.ts';
import { Refusal } from '../../text/refusal.ts';
import { plainRequest } from '../../views/request.ts';

interface Pending {
  readonly session: AgentSession;
  readonly verification: Verification & { readonly request: Request };
  /** The first answer to a `danger` action, while the second question is out. */
  readonly unconfirmed?: Answer;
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
    const { request } = pending.verification;
    const choices = [...choicesFor(pending).keys()];
    const heading = pending.unconfirmed
      ? 'This may not be reversible. Are you sure?'
      : 'Carapace asks before this goes ahead.';
    const question = inputRequired.elicit({
      message: `${heading}\n${plainRequest(request)}`,
      requestedSchema: {
        type: 'object',
        properties: { answer: { type: 'string', title: 'Your answer', enum: choices } },
        required: ['answer'],
      },
    });
    return inputRequired({ inputRequests: { [KEY]: question }, requestState });
  }

  resume(requestState: string, responses: Record<string, unknown> | undefined): VerifyResult | InputRequiredResult {
    const pending = this.#pending.get(requestState);
    if (!pending) throw new Refusal('This answer belongs to no open question. Call carapace_verify again.');
    this.#pending.delete(requestState);
    const response = inputResponse(responses, KEY);
    // A client with nobody at it cancels, which answers nothing.
    const answer: Answer | undefined =
      response.kind !== 'elicit' || response.action === 'cancel'
        ? undefined
        : response.action === 'decline'
          ? { kind: 'reject' }
          : choicesFor(pending).get(String(response.content?.answer));
    const needsConfirming =
      answer &&
      answer.kind !== 'reject' &&
      !pending.unconfirmed &&
      pending.verification.request.about.level === 'danger';
    return needsConfirming
      ? this.ask({ ...pending, unconfirmed: answer })
      : concludeVerification(pending.session, pending.verification, answer);
  }
}

function choicesFor({ verification, unconfirmed }: Pending): Map<string, Answer> {
  const always = verification.request.about.scopes.map((scope): [string, Answer] => [
    printable(`Always allow ${describeScope(scope)}, in this session`),
    { kind: 'always', scope, duration: 'session' },
  ]);
  return new Map([
    ['Allow', unconfirmed ?? { kind: 'allow' }],
    ['Reject', { kind: 'reject' }],
    ...(unconfirmed ? [] : always),
  ]);
}
