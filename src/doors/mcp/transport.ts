import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/server';
import { lineSplitter } from '../../core/text/lines.ts';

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
      lineSplitter((line) => this.#receive(line)),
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

  #receive(line: string | undefined): void {
    if (line === undefined) {
      this.#refuse(INVALID_REQUEST, 'The message is larger than the limit of 32 MiB.');
    } else if (line.trim() !== '') {
      const message = parse(line);
      if (message) this.onmessage?.(message);
      else this.#refuse(PARSE_ERROR, 'The line is not a JSON-RPC message.');
    }
  }

  #refuse(code: number, message: string): void {
    this.onerror?.(new Error(message));
    void this.send({ jsonrpc: '2.0', error: { code, message } });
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
