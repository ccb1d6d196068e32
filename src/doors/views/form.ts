import { printable } from '../../core/text/display.ts';
import { type Answer, describeScope, type Request } from '../../engine/approvals/requests.ts';
import { plainRequest } from './request.ts';

// Presents an approval request as an MCP elicitation form, and reads the client's reply.

export interface Question {
  readonly request: Request;
  /** The first answer about a `danger` action, held while the user is asked to confirm it. */
  readonly unconfirmed?: Answer;
}

export function showsForms(clientCapabilities: unknown): boolean {
  const { elicitation } = (clientCapabilities ?? {}) as { elicitation?: { form?: unknown; url?: unknown } | null };
  return elicitation != null && (elicitation.form !== undefined || elicitation.url === undefined);
}

/** The parameters of `elicitation/create`. */
export function formFor(question: Question) {
  const heading = question.unconfirmed
    ? 'This may not be reversible. Are you sure?'
    : 'Carapace asks before this goes ahead.';
  const answer = { type: 'string' as const, title: 'Your answer', enum: [...choicesFor(question).keys()] };
  return {
    message: `${heading}\n${plainRequest(question.request)}`,
    requestedSchema: { type: 'object' as const, properties: { answer }, required: ['answer'] },
  };
}

/**
 * Returns the user's answer, or the next question to ask. Returns neither if the client cancels, as an unattended one
 * does.
 */
export function readReply(question: Question, reply: unknown): { answer?: Answer | undefined; next?: Question } {
  const { action, content } = (reply ?? {}) as { action?: unknown; content?: { answer?: unknown } | null };
  if (action === 'decline') return { answer: { kind: 'reject' } };
  const choice = action === 'accept' ? content?.answer : undefined;
  const answer = typeof choice === 'string' ? choicesFor(question).get(choice) : undefined;
  const { request, unconfirmed } = question;
  const needsConfirming = answer && answer.kind !== 'reject' && !unconfirmed && request.about.level === 'danger';
  return needsConfirming ? { next: { request, unconfirmed: answer } } : { answer };
}

function choicesFor({ request, unconfirmed }: Question): Map<string, Answer> {
  const always = request.about.scopes.map((scope): [string, Answer] => [
    printable(`Always allow ${describeScope(scope)}, in this session`),
    { kind: 'always', scope, duration: 'session' },
  ]);
  return new Map([
    ['Allow', unconfirmed ?? { kind: 'allow' }],
    ['Reject', { kind: 'reject' }],
    ...(unconfirmed ? [] : always),
  ]);
}
