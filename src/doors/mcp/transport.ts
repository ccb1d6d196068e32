import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/server';
import { fieldsOf, isTooDeep, TOO_DEEP } from '../../core/text/json.ts';
import { lineSplitter, TOO_LARGE } from '../../core/text/lines.ts';

const PARSE_ERROR = -32700;
const INVALID_REQUEST = -32600;

/**
 * MCP on stdin and stdout. The SDK's own transport ends the session on an oversized message, takes quadratic time to
 * get there, and drops requests that are still being answered when stdin ends. A guard has to stay up and answer.
 */
export class StdioTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onerror?: (error: Error) => void;
  onclose?: () => void;

  async start(): Promise<void> {
    process.stdin.on(
      'data',
      lineSplitter(
        (line = '') => this.#receive(line),
        (outline) => this.#refuseOverLimit(parse(outline), TOO_LARGE),
      ),
    );
    process.stdin.on('error', (error) => this.onerror?.(error));
  }

  async send(message: object): Promise<void> {
    process.stdout.write(`${JSON.stringify(message)}\n`);
  }

  async close(): Promise<void> {
    process.stdin.destroy();
    this.onclose?.();
  }

  #receive(line: string): void {
    if (line.trim() === '') return;
    const message = parse(line);
    if (!message) this.#refuse(PARSE_ERROR, 'The line is not a JSON-RPC message.');
    else if (isTooDeep(message)) this.#refuseOverLimit(message, TOO_DEEP);
    else this.onmessage?.(message);
  }

  /** Without its id, the client could not tell which request was refused, and would wait for ever. */
  #refuseOverLimit(message: JSONRPCMessage | undefined, limit: string): void {
    const { id, method } = fieldsOf(message);
    const isRequest = method !== undefined && (typeof id === 'string' || typeof id === 'number');
    this.#refuse(INVALID_REQUEST, `The message is ${limit}.`, isRequest ? id : undefined);
  }

  #refuse(code: number, message: string, id?: string | number): void {
    this.onerror?.(new Error(message));
    void this.send({ jsonrpc: '2.0', id, error: { code, message } });
  }
}

/** The SDK checks the rest of the shape. */
function parse(line: string): JSONRPCMessage | undefined {
  try {
    const message = JSON.parse(line);
    return message?.jsonrpc === '2.0' ? message : undefined;
  } catch {
    return undefined;
  }
}
