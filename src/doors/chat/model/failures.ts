import { APICallError } from '@ai-sdk/provider';
import { clip, messageOf } from '../../../core/text/display.ts';
import { isObject } from '../../../core/text/json.ts';
import type { ModelFailure } from '../agent/model.ts';
import type { Endpoint } from './endpoint.ts';

const TOO_LONG =
  /context[_ ](?:length|window|size|limit)|prompt is too long|too many tokens|maximum context|input is too long|request_too_large/i;
const OUT_OF_CREDIT = /insufficient_quota|credit balance|exceeded your current quota/i;
/** Network errors that a retry will not fix. */
const UNREACHABLE = /^(?:ECONNREFUSED|ENOTFOUND|EHOSTUNREACH|ERR_(?:SSL|TLS)|.*CERT|UNABLE_TO_)|redirect|bad port/;

/** Turns an error into a message that says what to do. The API key is redacted, because an endpoint may echo it. */
export function failureOf(error: unknown, endpoint: Endpoint): ModelFailure {
  const { key, baseUrl } = endpoint;
  const message = isObject(error) && typeof error.message === 'string' ? error.message : messageOf(error);
  // The SDK parses only one shape of error body. For any other it gives just the status text, so the raw body is used.
  const body = APICallError.isInstance(error) && error.data === undefined ? error.responseBody : undefined;
  const fullText = body && !body.trimStart().startsWith('<') ? body.replace(/\s+/g, ' ') : message;
  const errorText = clip(
    (key && key.value.length > 7 ? fullText.replaceAll(key.value, '[redacted]') : fullText).trim(),
    300,
  );
  const status = APICallError.isInstance(error) ? error.statusCode : undefined;
  if (status !== undefined && status >= 300) return httpFailureOf(error as APICallError, status, errorText, endpoint);
  if (TOO_LONG.test(errorText)) return tooLong(errorText);
  const cause = causesOf(error).find((code) => UNREACHABLE.test(code));
  if (cause) {
    const advice =
      endpoint.provider === 'ollama' ? 'Is Ollama running?' : 'Check the address, and that the server is up.';
    return { kind: 'lasting', message: `Cannot reach ${baseUrl} (${cause}). ${advice}` };
  }
  return { kind: 'transient', message: `The reply from ${new URL(baseUrl).host} broke off (${errorText}).` };
}

function httpFailureOf(error: APICallError, status: number, errorText: string, endpoint: Endpoint): ModelFailure {
  const { baseUrl, keyAdvice, model } = endpoint;
  const { host } = new URL(baseUrl);
  const detail = `(${status}${errorText && `: ${errorText}`})`;
  const body = `${errorText} ${error.responseBody?.slice(0, 2000)}`;
  const permanent = (message: string): ModelFailure => ({ kind: 'lasting', message });
  if (status === 401 || status === 403) return permanent(`${host} refused the key ${detail}. ${keyAdvice}`);
  if (status === 402 || OUT_OF_CREDIT.test(body))
    return permanent(`The account at ${host} is out of credit ${detail}.`);
  if (status === 404) return permanent(`${baseUrl} has no model ${model}, or is not the right address ${detail}.`);
  if (status === 413 || (status === 429 ? /request too large/i : TOO_LONG).test(body)) return tooLong(errorText);
  if (status !== 408 && status !== 429 && status < 500) return permanent(`${host} refused the request ${detail}.`);
  const retryAfterMs = parseRetryAfter(error.responseHeaders?.['retry-after']);
  const wait =
    retryAfterMs !== undefined && retryAfterMs > 60_000
      ? ` It asks for ${Math.ceil(retryAfterMs / 60_000)} minutes.`
      : '';
  const what = status === 429 ? `${host} reports a rate limit` : `${host} failed`;
  return { kind: 'transient', message: `${what} ${detail}.${wait}`, retryAfterMs };
}

function tooLong(errorText: string): ModelFailure {
  return {
    kind: 'too-long',
    message: `The conversation is too long for the model (${errorText}). Give its real size with --context-window, or start afresh with /clear.`,
  };
}

/** Returns milliseconds. The header holds either a number of seconds or a date. */
function parseRetryAfter(header: string | undefined): number | undefined {
  if (!header) return undefined;
  const ms = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}

/** The code or message of each error in the chain of causes. */
function causesOf(error: unknown, depth = 0): string[] {
  const cause = error instanceof Error ? (error.cause as NodeJS.ErrnoException | undefined) : undefined;
  return cause && depth < 5 ? [String(cause.code ?? cause.message), ...causesOf(cause, depth + 1)] : [];
}
