import { APICallError } from '@ai-sdk/provider';
import { clip, messageOf } from '../../../core/text/display.ts';
import { isObject } from '../../../core/text/json.ts';
import type { Failure } from '../agent/model.ts';
import type { Endpoint } from './endpoint.ts';

const TOO_LONG =
  /context[_ ](?:length|window|size|limit)|prompt is too long|too many tokens|maximum context|input is too long|request_too_large/i;
const OUT_OF_CREDIT = /insufficient_quota|credit balance|exceeded your current quota/i;
/** Waiting mends none of these. */
const UNREACHABLE = /^(?:ECONNREFUSED|ENOTFOUND|EHOSTUNREACH|ERR_(?:SSL|TLS)|.*CERT|UNABLE_TO_)|redirect|bad port/;

/** What went wrong, in words that say what to do. It never quotes the key, which an endpoint may echo. */
export function failureOf(error: unknown, endpoint: Endpoint): Failure {
  const { key, baseUrl } = endpoint;
  const message = isObject(error) && typeof error.message === 'string' ? error.message : messageOf(error);
  // The SDK knows one shape of error, and for any other gives only the name of the status.
  const body = APICallError.isInstance(error) && error.data === undefined ? error.responseBody : undefined;
  const whole = body && !body.trimStart().startsWith('<') ? body.replace(/\s+/g, ' ') : message;
  const said = clip((key && key.value.length > 7 ? whole.replaceAll(key.value, '[redacted]') : whole).trim(), 300);
  const status = APICallError.isInstance(error) ? error.statusCode : undefined;
  if (status !== undefined && status >= 300) return refusalOf(error as APICallError, status, said, endpoint);
  if (TOO_LONG.test(said)) return tooLong(said);
  const cause = causesOf(error).find((one) => UNREACHABLE.test(one));
  if (cause) {
    const advice =
      endpoint.provider === 'ollama' ? 'Is Ollama running?' : 'Check the address, and that the server is up.';
    return { kind: 'lasting', message: `Cannot reach ${baseUrl} (${cause}). ${advice}` };
  }
  return { kind: 'passing', message: `The reply from ${new URL(baseUrl).host} broke off (${said}).` };
}

function refusalOf(error: APICallError, status: number, said: string, endpoint: Endpoint): Failure {
  const { baseUrl, keyAdvice, model } = endpoint;
  const { host } = new URL(baseUrl);
  const detail = `(${status}${said && `: ${said}`})`;
  const body = `${said} ${error.responseBody?.slice(0, 2000)}`;
  const lasting = (message: string): Failure => ({ kind: 'lasting', message });
  if (status === 401 || status === 403) return lasting(`${host} refused the key ${detail}. ${keyAdvice}`);
  if (status === 402 || OUT_OF_CREDIT.test(body)) return lasting(`The account at ${host} is out of credit ${detail}.`);
  if (status === 404) return lasting(`${baseUrl} has no model ${model}, or is not the right address ${detail}.`);
  if (status === 413 || (status === 429 ? /request too large/i : TOO_LONG).test(body)) return tooLong(said);
  if (status !== 408 && status !== 429 && status < 500) return lasting(`${host} refused the request ${detail}.`);
  const retryAfterMs = waitIn(error.responseHeaders?.['retry-after']);
  const wait =
    retryAfterMs !== undefined && retryAfterMs > 60_000
      ? ` It asks for ${Math.ceil(retryAfterMs / 60_000)} minutes.`
      : '';
  const what = status === 429 ? `${host} reports a rate limit` : `${host} failed`;
  return { kind: 'passing', message: `${what} ${detail}.${wait}`, retryAfterMs };
}

function tooLong(said: string): Failure {
  return {
    kind: 'too-long',
    message: `The conversation is too long for the model (${said}). Give its real size with --context-window, or start afresh with /clear.`,
  };
}

/** Seconds, or a date. */
function waitIn(header: string | undefined): number | undefined {
  if (!header) return undefined;
  const ms = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}

/** The codes or messages of what lies under an error. */
function causesOf(error: unknown, depth = 0): string[] {
  const cause = error instanceof Error ? (error.cause as NodeJS.ErrnoException | undefined) : undefined;
  return cause && depth < 5 ? [String(cause.code ?? cause.message), ...causesOf(cause, depth + 1)] : [];
}
