import { fieldsOf, mapStrings } from '../../text/json.ts';
import { wordsOfName } from './names.ts';
import type { ToolCall } from './tool-call.ts';

// Besides its tools, an MCP server offers resources and prompts. A request for either is judged as a call.

type Arguments = ToolCall['args'];

/** Returns the URI that a call reads, whether the call is the request itself or a host's tool that makes it. */
export function resourceUriOf({ tool, shortName = tool, args: { uri } }: ToolCall): string | undefined {
  if (typeof uri !== 'string') return undefined;
  const words = wordsOfName(shortName);
  return words.includes('read') && words.some((word) => /^resources?$/.test(word)) ? uri : undefined;
}

/** Returns a call's arguments in the form from which their roles are guessed. */
export function argumentsToJudge(call: ToolCall): Arguments {
  // A prompt's arguments only fill in a template. A command or an address among them is text, and nothing acts on it.
  if (call.mcpRequest === 'prompt') return { text: `Arguments: ${JSON.stringify(call.args)}` };
  const uri = resourceUriOf(call);
  if (uri === undefined) return call.args;
  const { uri: _uri, ...others } = call.args;
  return { ...others, ...resourceArguments(uri) };
}

const FILE_OR_WEB_SCHEME = /^(?:file|https?|wss?|s?ftp)$/i;
const STARTS_WITH_DOMAIN = /^[^/]{1,300}\.[a-z\d-]{1,63}(?::\d|\/)/i;

/**
 * A server may make up a scheme. What follows it can be a path (`docs:///etc/hosts`), a site
 * (`postgres://db.example/orders`), or a name that only the server knows (`mail://inbox`).
 */
function resourceArguments(uri: string): Arguments {
  const [, scheme, rest = uri] = /^([\w+.-]+):\/\/(.*)$/s.exec(uri) ?? [];
  if (scheme !== undefined && FILE_OR_WEB_SCHEME.test(scheme)) return { uri };
  if (/^[~/.]/.test(rest)) return { path: rest };
  return scheme === undefined || STARTS_WITH_DOMAIN.test(rest) ? { uri } : { name: rest };
}

const MAX_ECHOED_VALUES = 100;
/** A shorter value is too likely to be an ordinary word of the template. */
const MIN_ECHOED_LENGTH = 6;

/** A prompt repeats the arguments that the user gave it. Those are not the server's words, so they are taken out. */
export function withoutEchoedArguments(output: unknown, { mcpRequest, args }: ToolCall): unknown {
  if (mcpRequest !== 'prompt') return output;
  const values = Object.values(fieldsOf(args.arguments))
    .filter((value): value is string => typeof value === 'string' && value.length >= MIN_ECHOED_LENGTH)
    .slice(0, MAX_ECHOED_VALUES);
  return mapStrings(output, (text) => values.reduce(withoutWholeValue, text));
}

/** A value inside a longer address or link stays, because that address or link is the server's own. */
function withoutWholeValue(text: string, value: string): string {
  return text.replaceAll(value, (_, start: number) => {
    const end = start + value.length;
    const isWhole = /^[\s"'(<[]?$/.test(text.charAt(start - 1)) && !/^[^\s]?\w/.test(text.slice(end, end + 2));
    return isWhole ? ' ' : value;
  });
}
