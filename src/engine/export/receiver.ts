import { ProtobufLogsSerializer } from '@opentelemetry/otlp-transformer';
import type { ExportSettings } from '../../config/export-endpoint.ts';
import { messageOf } from '../../core/text/display.ts';
import { retryAfterMs } from '../../core/text/retry-after.ts';
import { post, type Response } from './post.ts';

/** The receiver has the request, less the records that it says it has rejected. */
export interface Acknowledgement {
  readonly kind: 'acknowledged';
  readonly rejected: number;
  readonly said: string;
}

export interface Failure {
  /** `refused` means that the fault may lie in what the request holds, so that a smaller one may pass. */
  readonly kind: 'refused' | 'failed';
  readonly problem: string;
  readonly fix: string;
  readonly said?: string;
  /** How long the receiver has asked to be left alone. */
  readonly retryAfterMs?: number | undefined;
}

export type Answer = Acknowledgement | Failure;

const TIMEOUT_MS = 30_000;
/** A firewall in front of a receiver may answer 403 to a request because it quotes a shell command. */
const ABOUT_CONTENT = [400, 403, 413, 422];
const CHECK_ENDPOINT = 'See that export.endpoint is the OTLP/HTTP address of a receiver that is running.';

/** Sends one request, and says what became of it. It does not throw. */
export async function deliver(
  settings: ExportSettings,
  body: Uint8Array,
  { signal, timeoutMs = TIMEOUT_MS }: { readonly signal: AbortSignal; readonly timeoutMs?: number | undefined },
): Promise<Answer> {
  const attempt = new AbortController();
  const abort = (): void => attempt.abort();
  const timer = setTimeout(abort, timeoutMs);
  signal.addEventListener('abort', abort);
  try {
    const response = await post(settings, body, attempt.signal);
    return response.status >= 200 && response.status < 300 ? readSuccess(response) : readError(response);
  } catch (error) {
    if (!attempt.signal.aborted) return connectionFailure(error);
    return { kind: 'failed', problem: `it did not answer within ${timeoutMs / 1000} seconds`, fix: CHECK_ENDPOINT };
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', abort);
  }
}

/** A hotel's login page also answers 200, so a body counts only if it is an OTLP response. */
function readSuccess({ status, headers, body }: Response): Answer {
  const type = headers['content-type'] ?? '';
  const notOtlp: Failure = {
    kind: 'failed',
    problem: `it answered ${status}, but not as an OTLP receiver does`,
    fix: CHECK_ENDPOINT,
  };
  if (/html/i.test(type)) return notOtlp;
  if (body.length === 0) return { kind: 'acknowledged', rejected: 0, said: '' };
  if (!/protobuf|json/i.test(type)) return notOtlp;
  try {
    const { partialSuccess } = /json/i.test(type)
      ? (JSON.parse(body.toString()) as ReturnType<typeof ProtobufLogsSerializer.deserializeResponse>)
      : ProtobufLogsSerializer.deserializeResponse(body);
    const rejected = Number(partialSuccess?.rejectedLogRecords ?? 0);
    return { kind: 'acknowledged', rejected, said: String(partialSuccess?.errorMessage ?? '') };
  } catch {
    return notOtlp;
  }
}

function readError({ status, headers, body }: Response): Failure {
  return {
    kind: ABOUT_CONTENT.includes(status) ? 'refused' : 'failed',
    problem: `it answered ${status}`,
    fix: fixFor(status),
    said: /protobuf/i.test(headers['content-type'] ?? '') ? statusMessage(body) : body.toString(),
    retryAfterMs: retryAfterMs(headers['retry-after'], Date.now()) || undefined,
  };
}

function fixFor(status: number): string {
  if (status < 400) return 'Redirects are not followed, so set export.endpoint to the final address.';
  if (status === 401 || status === 403) return 'Check the key in export.headers.';
  if (status === 429 || status >= 500) return 'The receiver is busy or faulty, and will be tried again.';
  return status === 413 ? "Raise the receiver's limit on the size of a request." : CHECK_ENDPOINT;
}

/** The SDK cannot read a `google.rpc.Status`. Its text follows an optional code, a tag and a length. */
function statusMessage(body: Buffer): string {
  const tagAt = body[0] === 0x08 ? 2 : 0;
  if (body[tagAt] !== 0x12) return '';
  return body.subarray(body.findIndex((byte, at) => at > tagAt && byte < 0x80) + 1).toString();
}

function connectionFailure(error: unknown): Failure {
  // Node reports a name with several addresses as one error for each, under an error that has no message.
  const problem = messageOf(error instanceof AggregateError ? error.errors[0] : error).trim();
  const fix = /certificate|caFile/i.test(problem)
    ? "If a private authority signed the receiver's certificate, set export.caFile to that authority's PEM file."
    : CHECK_ENDPOINT;
  return { kind: 'failed', problem, fix };
}
