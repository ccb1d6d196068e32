import { printable } from '../../core/text/display.ts';
import { fieldsOf } from '../../core/text/json.ts';
import { showsForms } from '../views/form.ts';
import { logError } from '../views/process.ts';
import { compose, ENVELOPE, isStateless, type Json, type Message, type Request } from './message.ts';

/** The client's side of the proxy. It knows the client's name and capabilities, and is the only writer of stdout. */
export class ClientLink {
  name: string | undefined;
  #capabilities: unknown;

  learnFrom({ method, params }: Request): void {
    if (method === 'initialize') this.#capabilities = params.capabilities;
    const { name } = fieldsOf(
      method === 'initialize' ? params.clientInfo : fieldsOf(params._meta)[`${ENVELOPE}clientInfo`],
    );
    if (typeof name === 'string') this.name ??= name;
  }

  canBeAsked(request: Request): boolean {
    const stated = fieldsOf(request.params._meta)[`${ENVELOPE}clientCapabilities`];
    return showsForms(isStateless(request) ? stated : this.#capabilities);
  }

  send({ text }: Pick<Message, 'text'>): void {
    process.stdout.write(`${text}\n`);
  }

  answer(request: Request, result: Json): void {
    this.send(compose({ result: isStateless(request) ? { resultType: 'complete', ...result } : result }, request.id));
  }

  /** Sends an error. Not every client shows errors, so the reason also goes to stderr, which clients log. */
  refuse(id: string | undefined, code: number, reason: string): void {
    logError(reason);
    this.send(
      compose(
        { error: { code, message: printable(reason.startsWith('Carapace') ? reason : `Carapace: ${reason}`) } },
        id,
      ),
    );
  }
}
