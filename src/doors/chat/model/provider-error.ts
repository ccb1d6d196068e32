import { fieldsOf, isObject } from '../../../core/text/json.ts';
import { retryAfterMs } from '../../../core/text/retry-after.ts';
import type { Exchange } from './exchange.ts';

/** What a provider said about a failure, in whichever shape it said it. None of it is redacted yet. */
export interface ProviderError {
  /** The HTTP status, or the number that an error inside a stream gives in its place. */
  readonly status: number | undefined;
  /** Its codes and types in lower case, the most exact first. */
  readonly codes: readonly string[];
  readonly message: string;
  readonly retryAfterMs: number | undefined;
}

type Fields = Readonly<Record<string, unknown>>;

/** Undefined if the provider reported no error, as when the connection broke. */
export function providerErrorIn({ response, tail }: Exchange): ProviderError | undefined {
  if (!response) return undefined;
  if (response.status < 300) {
    const error = errorInStream(tail);
    return error && readError(error);
  }
  const body = parseJson(tail);
  const isReadable = tail.trim() !== '' && !/^\s*<|<\/html>/i.test(tail);
  const error = readError(
    errorIn(body) ?? (isObject(body) ? body : { message: isReadable ? tail : response.statusText }),
  );
  return { ...error, status: response.status, retryAfterMs: waitInHeaders(response.headers) ?? error.retryAfterMs };
}

function errorInStream(text: string): Fields | undefined {
  // A multi-line pattern would also start a line at U+2028, which the model's own text may hold.
  for (const line of text.split(/[\r\n]+/)) {
    const [, field, json] = /^(data|error):(.*)$/s.exec(line) ?? [];
    if (json === undefined) continue;
    // Older builds of llama.cpp send an error in a field of its own.
    const error = errorIn(field === 'error' ? { error: parseJson(json) } : parseJson(json));
    if (error) return error;
  }
  // Some servers answer 200 with an error in place of the stream.
  return errorIn(parseJson(text));
}

function errorIn(body: unknown): Fields | undefined {
  // Gemini wraps the body in a list, OpenRouter may put the error in a choice, and older vLLM has no wrapper at all.
  const fields = fieldsOf(listOf(body)[0]);
  const error = fields.error ?? fieldsOf(listOf(fields.choices)[0]).error;
  if (isObject(error)) return error;
  if (typeof error === 'string' && error !== '')
    return { ...fields, message: [error, fields.message].filter(isText).join(': ') };
  return fields.object === 'error' || fields.type === 'error' ? fields : undefined;
}

function readError(error: Fields): ProviderError {
  const details = listOf(error.details).map(fieldsOf);
  // OpenRouter passes on the error of the provider behind it as text.
  const { raw } = fieldsOf(error.metadata);
  const upstream = isText(raw) ? (errorIn(parseJson(raw)) ?? { message: raw }) : {};
  const message = [error.message, upstream.message].filter(isText).join(': ') || JSON.stringify(error);
  const codes = [
    ...details.flatMap((detail) => [detail.reason, detail.error_code]),
    ...details.flatMap((detail) => listOf(detail.violations).map((violation) => fieldsOf(violation).quotaId)),
    ...[upstream, error].flatMap(({ code, type, status }) => [code, type, status]),
  ];
  const retryDelay = details.map((detail) => detail.retryDelay).find(isText);
  return {
    status: [error.code, error.status_code, error.status].map(Number).find((code) => code >= 400 && code < 600),
    codes: codes.filter(isText).map((code) => code.toLowerCase()),
    message,
    retryAfterMs: parseDuration(retryDelay ?? /(?:try again|retry) in (\S+)/i.exec(message)?.[1]),
  };
}

function waitInHeaders(headers: Headers): number | undefined {
  const ms = headers.get('retry-after-ms') ?? '';
  return /^\d+(?:\.\d+)?$/.test(ms) ? Number(ms) : retryAfterMs(headers.get('retry-after'), Date.now());
}

/** Reads a duration such as `17s`, `250ms` or `1m2.5s` as milliseconds. */
function parseDuration(text = ''): number | undefined {
  const match = /^(?:(\d+)h)?(?:(\d+)m(?!s))?(?:(\d+(?:\.\d+)?)(ms|s))?/.exec(text);
  if (!match?.[0]) return undefined;
  const [, hours = 0, minutes = 0, rest = 0, unit] = match;
  return Math.round((Number(hours) * 60 + Number(minutes)) * 60_000 + Number(rest) * (unit === 'ms' ? 1 : 1000));
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function listOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [value];
}

function isText(value: unknown): value is string {
  return typeof value === 'string' && value !== '';
}
