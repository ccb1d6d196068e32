import { type JSONRPCMessage, SdkHttpError, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { messageOf } from '../../core/text/display.ts';
import { logError } from '../views/process.ts';
import { ExactBodies, TooLarge } from './exact-bodies.ts';
import { cancelledBy, fieldsOf, isRequest, isStateless, type Message, readMessages } from './message.ts';
import { atMost } from './streams.ts';
import type { Failure, Upstream, UpstreamEvents } from './upstream.ts';

const GOODBYE_MS = 1000;
const NEVER_CONNECTED = /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(?:HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$|CERT/;

/** A server on Streamable HTTP. The SDK's transport keeps the session, sets the headers and resumes streams. */
export class HttpUpstream implements Upstream {
  readonly #events: UpstreamEvents;
  readonly #bodies: ExactBodies;
  readonly #transport: StreamableHTTPClientTransport;
  readonly #open = new Map<string, { readonly request: Message; readonly stream: AbortController }>();
  /** On stdio the handshake keeps its place in line. Here, later messages must wait for it. */
  #handshake: Promise<unknown>;

  constructor(url: URL, headers: Headers, events: UpstreamEvents) {
    this.#events = events;
    this.#bodies = new ExactBodies(events);
    this.#transport = new StreamableHTTPClientTransport(url, {
      requestInit: { headers },
      fetch: (target, init) => this.#bodies.fetch(target, init),
    });
    this.#transport.onmessage = (message) => this.#receive(message);
    this.#handshake = this.#transport.start();
  }

  send(message: Message, inputSchema?: unknown): void {
    const cancelled = cancelledBy(message);
    const abandoned = cancelled === undefined ? undefined : this.#take(cancelled);
    abandoned?.stream.abort();
    // With no session, closing the stream is the cancellation.
    if (abandoned && isStateless(abandoned.request)) return;
    const stream = new AbortController();
    if (isRequest(message)) this.#open.set(message.id, { request: message, stream });
    const posted = this.#handshake.then(() => this.#post(message, stream.signal, inputSchema));
    if (message.method === 'initialize' || message.method === 'notifications/initialized') this.#handshake = posted;
  }

  /** Each message has a connection of its own. */
  congestion(): undefined {
    return undefined;
  }

  async close(): Promise<void> {
    await atMost(
      GOODBYE_MS,
      this.#transport.terminateSession().catch(() => {}),
    );
    await this.#transport.close();
  }

  async #post(message: Message, requestSignal: AbortSignal, inputSchema: unknown): Promise<void> {
    const fail = (failure: Failure): void => {
      if (!isRequest(message)) logError(`the server ${failure.cause}`);
      else if (this.#take(message.id)) this.#events.failed(message.id, failure);
    };
    const options = {
      requestSignal,
      headers: isStateless(message) ? Object.fromEntries(mirrored(inputSchema, message.params.arguments)) : {},
      onRequestStreamEnd: () => fail({ cause: 'closed the stream before it answered', mayHaveRun: true }),
    };
    try {
      await this.#bodies.sending(message, () => this.#transport.send(message.body as JSONRPCMessage, options));
    } catch (error) {
      const http = error instanceof SdkHttpError ? error : undefined;
      const [answer] = readMessages(String(http?.data?.text)) ?? [];
      if (http?.status === 404 && this.#transport.sessionId !== undefined)
        this.#events.gone({ cause: 'has ended the session (HTTP 404)', mayHaveRun: true });
      // The newer protocol gives some of its ordinary errors an HTTP status as well.
      else if (isStateless(message) && answer?.body.error && answer.id === message.id) this.#deliver(answer.text);
      else fail(failureOf(error));
    }
  }

  #receive(message: JSONRPCMessage): void {
    this.#deliver(this.#bodies.textOf(message));
  }

  #deliver(text: string): void {
    const [message] = readMessages(text) ?? [];
    const answered = message?.id !== undefined && !message.method ? this.#take(message.id) : undefined;
    const version = fieldsOf(message?.body.result).protocolVersion;
    if (answered?.request.method === 'initialize' && typeof version === 'string')
      this.#transport.setProtocolVersion(version);
    this.#events.line(text);
  }

  #take(id: string) {
    const open = this.#open.get(id);
    this.#open.delete(id);
    return open;
  }
}

/** It quotes neither the URL nor the response, since either may hold a credential. */
function failureOf(error: unknown): Failure {
  if (error instanceof SdkHttpError) {
    const { status } = error;
    const hint =
      status === 401 || status === 403 ? '; check the credentials in --header' : status === 404 ? '; check --url' : '';
    return { cause: `answered HTTP ${status}${hint}`, mayHaveRun: status >= 500 };
  }
  if (error instanceof TooLarge) return { cause: error.message, mayHaveRun: true };
  if (!(error instanceof TypeError && error.cause))
    return { cause: 'sent an answer that is not JSON-RPC', mayHaveRun: true };
  const code = String(fieldsOf(error.cause).code ?? messageOf(error.cause));
  return NEVER_CONNECTED.test(code)
    ? { cause: `could not be reached (${code})`, mayHaveRun: false }
    : { cause: `lost the connection (${code})`, mayHaveRun: true };
}

/** The headers that a tool's schema asks for with `x-mcp-header`. A client on stdio does not send them. */
function mirrored(schema: unknown, value: unknown): [string, string][] {
  const { 'x-mcp-header': name, properties } = fieldsOf(schema);
  if (typeof value === 'object')
    return Object.entries(fieldsOf(properties)).flatMap(([key, inner]) => mirrored(inner, fieldsOf(value)[key]));
  if (value === undefined || typeof name !== 'string' || !/^[\w!#$%&'*+.^`|~-]+$/.test(name)) return [];
  const text = String(value);
  const isPlain = /^[\t -~]+$/.test(text) && text === text.trim() && !text.startsWith('=?base64?');
  return [[`Mcp-Param-${name}`, isPlain ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`]];
}
