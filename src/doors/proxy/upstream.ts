import type { Message } from './message.ts';

export interface Failure {
  /** Completes "the server …". */
  readonly cause: string;
  /** False only where the request is known not to have been carried out. */
  readonly mayHaveRun: boolean;
}

/** A connection to the real server. */
export interface Upstream {
  /** `inputSchema` is that of the tool being called. */
  send(message: Message, inputSchema?: unknown): void;
  /** Resolves when the connection can take more. Undefined if it can now. */
  congestion(): Promise<unknown> | undefined;
  /** Leaves nothing running. */
  close(): Promise<void>;
}

export interface UpstreamEvents {
  /** Undefined for one past the size limit. */
  line(line: string | undefined): void;
  /** No answer to this request will come. */
  failed(id: string, failure: Failure): void;
  /** The server dropped its session, and a new one has been set up. */
  restarted(): void;
  /** No answer to any request will come. */
  gone(failure: Failure): void;
  /** Resolves when the client can take more. Undefined if it can now. */
  congestion(): Promise<unknown> | undefined;
}

export type Connect = (events: UpstreamEvents) => Upstream;
