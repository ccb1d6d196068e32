import { inKeyOrder } from '../../core/text/json.ts';
import { lineSplitter, MAX_MESSAGE_BYTES, TOO_LARGE } from '../../core/text/lines.ts';
import { type Message, readMessages } from './message.ts';
import type { UpstreamEvents } from './upstream.ts';

export class TooLarge extends Error {
  override readonly message = `sent a message ${TOO_LARGE}`;
}

const MAY_BE_ROUNDED = /[:,[]\s*-?[\d.]{16}/;
const MAX_KEPT = 100;

/**
 * A `fetch` for the SDK's HTTP transport that makes it safe as a relay. The transport parses and rewrites each message,
 * which rounds large integers, and it reads without a size limit or backpressure.
 */
export class ExactBodies {
  readonly #events: UpstreamEvents;
  /** The original text of each message, keyed by the SDK's rewritten form of it. */
  readonly #outgoing = new Map<unknown, string>();
  readonly #incoming = new Map<string, string>();

  constructor(events: UpstreamEvents) {
    this.#events = events;
  }

  async sending({ body, text }: Message, send: () => Promise<void>): Promise<void> {
    const rewritten = JSON.stringify(body);
    this.#outgoing.set(rewritten, text);
    await send().finally(() => this.#outgoing.delete(rewritten));
  }

  textOf(message: object): string {
    const key = this.#incoming.size > 0 ? JSON.stringify(message, inKeyOrder) : '';
    const original = this.#incoming.get(key);
    this.#incoming.delete(key);
    return original ?? JSON.stringify(message);
  }

  async fetch(url: string | URL, init: RequestInit = {}): Promise<Response> {
    const response = await fetch(url, { ...init, body: this.#outgoing.get(init.body) ?? init.body });
    if (!response.body) return response;
    const isStream = /^text\/event-stream/i.test(response.headers.get('content-type') ?? '');
    return new Response(response.body.pipeThrough(this.#watch(isStream)), response);
  }

  /** Watches a body as it passes. An event stream holds one message per event, and any other body is one message. */
  #watch(isStream: boolean): TransformStream<Uint8Array, Uint8Array> {
    let lines: string[] = [];
    let size = 0;
    const endMessage = (): void => {
      this.#keep(lines.join('\n'));
      lines = [];
      size = 0;
    };
    const split = lineSplitter((line) => {
      size += line === undefined ? Number.POSITIVE_INFINITY : Buffer.byteLength(line);
      if (line === undefined || size > MAX_MESSAGE_BYTES) {
        // The cause is reported here, because the transport would only say that the stream broke.
        if (isStream) this.#events.line(undefined);
        throw new TooLarge();
      }
      if (!isStream) lines.push(line);
      else if (line.startsWith('data:')) lines.push(line.slice('data:'.length));
      else if (line.trim() === '') endMessage();
    });
    return new TransformStream({
      transform: async (chunk, output) => {
        split(Buffer.from(chunk));
        await this.#events.congestion();
        output.enqueue(chunk);
      },
      flush: () => {
        split(Buffer.from('\n'));
        endMessage();
      },
    });
  }

  #keep(body: string): void {
    for (const message of MAY_BE_ROUNDED.test(body) ? (readMessages(body) ?? []) : [])
      this.#incoming.set(JSON.stringify(message.body, inKeyOrder), message.text);
    for (const unclaimed of [...this.#incoming.keys()].slice(0, -MAX_KEPT)) this.#incoming.delete(unclaimed);
  }
}
