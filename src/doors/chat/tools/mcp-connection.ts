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

const START_MS = 30_000;
const PROBE_MS = 5000;

export interface Connection {
  readonly client: Client;
  /** Settles once it is ready for calls. */
  readonly opened: Promise<void>;
  /** An error's message, with the last that a stdio server wrote to stderr. */
  explain(error: unknown): string;
}

/** A stdio server gets the SDK's few harmless variables and those of its entry, so the model's key does not reach it. */
export function connect(entry: ServerEntry, env: Environment, onToolsChanged: () => void): Connection {
  const transport = transportFor(entry, env);
  let lastWords = '';
  if (transport instanceof StdioClientTransport)
    transport.stderr?.on('data', (chunk: Buffer) => {
      lastWords = (lastWords + chunk).slice(-2000);
    });
  const client = new Client(
    { name: 'carapace-chat', version: VERSION },
    {
      versionNegotiation: {
        mode: transport instanceof SSEClientTransport ? 'legacy' : 'auto',
        probe: { timeoutMs: PROBE_MS },
      },
      listChanged: { tools: { autoRefresh: false, debounceMs: 0, onChanged: onToolsChanged } },
    },
  );
  return {
    client,
    opened: client.connect(transport, { timeout: START_MS }),
    explain(error) {
      const lines = lastWords.trim().split('\n');
      const said = lines.findLast((line) => /error/i.test(line)) ?? lines.at(-1);
      return `${messageOf(error).replace(/\.$/, '')}${said ? `; it last said: ${said.trim()}` : ''}`.slice(0, 500);
    },
  };
}

function transportFor({ type, command, args, env: own, cwd, url, headers }: ServerEntry, env: Environment): Transport {
  const filled = (text: string): string => withVariables(text, env, 'it');
  if ((command === '') === (url === '')) throw new Refusal('it needs either a "command" or a "url"');
  if (command !== '')
    return new StdioClientTransport({
      command: filled(command),
      args: args.map(filled),
      env: Object.fromEntries(Object.entries(own).map(([name, value]) => [name, filled(value)])),
      cwd: cwd === '' ? undefined : filled(cwd),
      stderr: 'pipe',
    });
  if (!/^https?:\/\//i.test(filled(url)) || !URL.canParse(filled(url)))
    throw new Refusal('its "url" must start with http:// or https://');
  const sent = Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [name, headerValue(name, value, env)]),
  );
  const Http = type.toLowerCase() === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport;
  return new Http(new URL(filled(url)), { requestInit: { headers: sent, redirect: 'error' } });
}
