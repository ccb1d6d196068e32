import { messageOf } from '../../core/text/display.ts';
import { ProxiedServer, type Source } from '../../engine/proxied-server.ts';
import type { Runtime } from '../../engine/runtime.ts';
import { logError } from '../views/process.ts';
import { ClientLink } from './client-link.ts';
import { cancelledBy, ERROR, fieldsOf, isRequest, type Message, type Request, readMessages } from './message.ts';
import { Returns } from './returns.ts';
import { screened } from './screening.ts';
import { type Reply, ServerLink } from './server-link.ts';
import { congestionOf } from './streams.ts';
import { ToolCalls } from './tool-calls.ts';
import { ToolList } from './tool-list.ts';
import type { Connect } from './upstream.ts';

export interface ProxyOptions {
  readonly name: string;
  readonly connect: Connect;
  readonly timeoutSeconds: number | undefined;
  /** Tried again with each call until it works. No call passes before. */
  readonly openRuntime: () => Runtime;
}

/** Passes messages between the client and the server, and takes the guard's business out of the stream. */
export class Relay {
  readonly #name: string;
  readonly #onServerLost: () => void;
  readonly #client = new ClientLink();
  readonly #returns = new Returns();
  readonly #guard: () => ProxiedServer;
  readonly #server: ServerLink;
  readonly #list: ToolList;
  readonly #calls: ToolCalls;
  #opened: ProxiedServer | undefined;

  /** `onServerLost` is called once the client has been told why. */
  constructor({ name, connect, timeoutSeconds, openRuntime }: ProxyOptions, onServerLost: () => void) {
    this.#name = name;
    this.#onServerLost = onServerLost;
    const guard = (): ProxiedServer =>
      (this.#opened ??= new ProxiedServer(openRuntime(), name, () => this.#client.name));
    this.#guard = guard;
    this.#server = new ServerLink(connect, timeoutSeconds, {
      message: (message) => this.#fromServer(message),
      congestion: () => congestionOf(process.stdout),
    });
    this.#list = new ToolList(this.#server, guard);
    this.#calls = new ToolCalls({
      client: this.#client,
      guard,
      list: this.#list,
      returns: this.#returns,
      forward: (request, admitted, inputSchema) => {
        const onReply = (reply: Reply): void => {
          this.#relayReply(request, reply, admitted);
          // The client need not wait for this: until it is done, the money only stays reserved.
          this.#returns.afterCall(request, admitted, reply);
        };
        this.#server.request(request, onReply, inputSchema);
      },
    });
  }

  get isBusy(): boolean {
    return this.#calls.isBusy || this.#server.isBusy;
  }

  congestion(): Promise<unknown> | undefined {
    return this.#server.congestion() ?? congestionOf(process.stdout);
  }

  /** Undefined is a line past the size limit. */
  fromClient(line: string | undefined): void {
    const messages = line === undefined ? undefined : readMessages(line);
    if (line === undefined)
      this.#client.refuse(undefined, ERROR.request, 'the message is larger than the limit of 32 MiB.');
    else if (!messages) this.#client.refuse(undefined, ERROR.parse, 'the line is not a JSON-RPC message.');
    for (const message of messages ?? []) {
      if (isRequest(message)) this.#request(message);
      else if (message.method === 'tools/call') logError('dropped a tools/call that has no id.');
      else if (!this.#calls.takeResponse(message) && !this.#calls.cancel(cancelledBy(message) ?? ''))
        this.#server.send(message);
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.#calls.cancelAll(), this.#server.close()]);
    this.#returns.abandonAll();
    try {
      this.#opened?.end();
    } catch (error) {
      logError(`could not review the session: ${messageOf(error)}`);
    }
  }

  #request(request: Request): void {
    this.#client.learnFrom(request);
    // Otherwise a call's result could pass as the answer to something else.
    if (this.#server.has(request.id) || this.#calls.has(request.id))
      this.#client.refuse(request.id, ERROR.request, 'a request with this id is still open.');
    else if (request.method === 'tools/call') this.#calls.receive(request);
    else this.#server.request(request, (reply) => this.#relayReply(request, reply));
  }

  #relayReply(request: Request, reply: Reply, call?: Source): void {
    if (reply === 'cancelled') return;
    if ('cause' in reply) {
      this.#client.refuse(request.id, ERROR.internal, `the server "${this.#name}" ${reply.cause}.`);
      // A client takes any error there for an older server, and would not show it.
      if (this.#server.isGone && request.method !== 'server/discover') this.#onServerLost();
      return;
    }
    try {
      this.#client.send(call ? screened(reply, call) : this.#checked(request, reply));
    } catch (error) {
      const reason = `the server has answered, so do not repeat the request, but the answer could not be checked and is withheld: ${messageOf(error)}`;
      this.#client.refuse(request.id, ERROR.internal, reason);
    }
  }

  /** The answer to anything but a call, once the guard has seen what concerns it. */
  #checked(request: Request, reply: Message): Pick<Message, 'text'> {
    const { method, params } = request;
    if (method === 'tools/list') this.#list.see(reply);
    if (method === 'resources/read')
      return screened(reply, this.#guard().sourceFor('read_resource', { uri: params.uri }));
    if (!method.startsWith('tasks/')) return reply;
    const source = this.#sourceOfTask(params.taskId);
    if (method === 'tasks/result') this.#returns.afterTaskResult(request, reply);
    else this.#returns.afterTaskStatus(fieldsOf(reply.body.result));
    return screened(reply, source, method === 'tasks/result' ? undefined : 'result');
  }

  /** A task may be fetched twice, or outlive the proxy that saw it start. */
  #sourceOfTask(id: unknown): Source {
    return this.#returns.callOfTask(id) ?? this.#guard().sourceFor('get_task', {});
  }

  #fromServer(message: Message): void {
    if (message.method === 'notifications/tools/list_changed') this.#list.forget();
    if (message.method?.startsWith('notifications/tasks')) this.#relayTaskStatus(message);
    else this.#client.send(message);
  }

  #relayTaskStatus(notification: Message): void {
    try {
      const source = this.#sourceOfTask(notification.params.taskId);
      this.#returns.afterTaskStatus(notification.params);
      this.#client.send(screened(notification, source, 'params'));
    } catch (error) {
      logError(`withheld a task's status, which could not be checked: ${messageOf(error)}`);
    }
  }
}
