import {
  Client,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { messageOf } from '../../../core/text/display.ts';
import { Refusal } from '../../../core/text/refusal.ts';
import { headerValue, withVariables } from '../../../core/text/variables.ts';
import { VERSION } from '../../../engine/build.ts';
import type { ServerEntry } from '../../../engine/chat/rules.ts';
import type { Environment } from '../model/endpoint.ts';

const START_TIMEOUT_MS = 30_000;
const PROBE_TIMEOUT_MS = 5000;

export interface Connection {
  readonly client: Client;
  /** Settles once it is ready for calls. */
  readonly opened: Promise<void>;
  /** The error's message, followed by the last relevant line that a stdio server wrote to stderr. */
  explain(error: unknown): string;
}

/**
 * A stdio server gets only the SDK's default variables and those in its entry, so the model's API key does not reach
 * it.
 */
export function connect(entry: ServerEntry, env: Environment, onToolsChanged: () => void): Connection {
  const transport = transportFor(entry, env);
  let stderrTail = '';
  if (transport instanceof StdioClientTransport)
    transport.stderr?.on('data', (chunk: Buffer) => {
      stderrTail = (stderrTail + chunk).slice(-2000);
    });
  const client = new Client(
    { name: 'carapace-chat', version: VERSION },
    {
      versionNegotiation: {
        mode: transport instanceof SSEClientTransport ? 'legacy' : 'auto',
        probe: { timeoutMs: PROBE_TIMEOUT_MS },
      },
      listChanged: { tools: { autoRefresh: false, debounceMs: 0, onChanged: onToolsChanged } },
    },
  );
  return {
    client,
    opened: client.connect(transport, { timeout: START_TIMEOUT_MS }),
    explain(error) {
      const lines = stderrTail.trim().split('\n');
      const lastLine = lines.findLast((line) => /error/i.test(line)) ?? lines.at(-1);
      return `${messageOf(error).replace(/\.$/, '')}${lastLine ? `; it last said: ${lastLine.trim()}` : ''}`.slice(
        0,
        500,
      );
    },
  };
}

function transportFor(
  { type, command, args, env: entryEnv, cwd, url, headers }: ServerEntry,
  env: Environment,
): Transport {
  const expand = (text: string): string => withVariables(text, env, 'it');
  if ((command === '') === (url === '')) throw new Refusal('it needs either a "command" or a "url"');
  if (command !== '')
    return new StdioClientTransport({
      command: expand(command),
      args: args.map(expand),
      env: Object.fromEntries(Object.entries(entryEnv).map(([name, value]) => [name, expand(value)])),
      cwd: cwd === '' ? undefined : expand(cwd),
      stderr: 'pipe',
    });
  if (!/^https?:\/\//i.test(expand(url)) || !URL.canParse(expand(url)))
    throw new Refusal('its "url" must start with http:// or https://');
  const sent = Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [name, headerValue(name, value, env)]),
  );
  const Http = type.toLowerCase() === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport;
  return new Http(new URL(expand(url)), { requestInit: { headers: sent, redirect: 'error' } });
}
