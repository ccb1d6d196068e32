import { randomUUID } from 'node:crypto';
import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type InputRequiredResult,
  inputRequired,
  type McpServer,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { Refusal } from '../../core/text/refusal.ts';
import type { Answer } from '../../engine/approvals/requests.ts';
import { formFor, type Question, readReply, showsForms } from '../views/form.ts';

interface Pending<Outcome> {
  readonly question: Question;
  /** Continues the call. `answer` is undefined if the client cancelled. */
  conclude(answer: Answer | undefined, context: ServerContext): Outcome;
}

const KEY = 'approval';
const MAX_PENDING = 100;

/**
 * Puts an ask to the person through the client. The call comes back with the answer; the state that ties the two
 * together is a random token that is used once, so it cannot be forged or replayed.
 */
export class Elicitations<Outcome> {
  readonly #pending = new Map<string, Pending<Outcome>>();

  ask(pending: Pending<Outcome>): InputRequiredResult {
    const requestState = randomUUID();
    for (const oldest of [...this.#pending.keys()].slice(0, -MAX_PENDING)) this.#pending.delete(oldest);
    this.#pending.set(requestState, pending);
    const question = inputRequired.elicit(formFor(pending.question));
    return inputRequired({ inputRequests: { [KEY]: question }, requestState });
  }

  /** Continues a call that carries an answer. Returns undefined if the call carries none. */
  resume(context: ServerContext): Outcome | InputRequiredResult | undefined {
    const requestState = context.mcpReq.requestState<string>();
    if (requestState === undefined) return undefined;
    const pending = this.#pending.get(requestState);
    if (!pending) throw new Refusal('This answer belongs to no open question. Make the call again.');
    this.#pending.delete(requestState);
    const { answer, next } = readReply(pending.question, context.mcpReq.inputResponses?.[KEY]);
    return next ? this.ask({ ...pending, question: next }) : pending.conclude(answer, context);
  }
}

/** The newer protocol states a client's capabilities with each request, and the older one once. */
export function canShowForms({ server }: McpServer, { mcpReq }: ServerContext): boolean {
  const stated = (mcpReq.envelope as Record<string, ClientCapabilities | undefined> | undefined)?.[
    CLIENT_CAPABILITIES_META_KEY
  ];
  return showsForms(stated ?? server.getClientCapabilities());
}
