import {
  Client,
  type FetchLike,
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
import { maskSecrets } from '../../../engine/lifecycle/index.ts';
import { LoginError } from '../../../engine/logins/errors.ts';
import { Login } from '../../../engine/logins/login.ts';
import type { Runtime } from '../../../engine/runtime.ts';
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

interface ConnectOptions {
  readonly env: Environment;
  readonly runtime: Runtime;
  readonly login: Login | undefined;
  onToolsChanged(): void;
}

/** Undefined for a stdio server. */
export function loginFor({ command, url }: ServerEntry, env: Environment, runtime: Runtime): Login | undefined {
  return command === '' && url !== '' ? new Login(urlOf(url, env), () => runtime) : undefined;
}

/**
 * A stdio server gets only the SDK's default variables and those in its entry, so the model's API key does not reach
 * it.
 */
export function connect(entry: ServerEntry, { env, runtime, login, onToolsChanged }: ConnectOptions): Connection {
  // While it connects, the SDK replaces the error of a `fetch` with one of its own.
  let loginError: LoginError | undefined;
  const fetchWithLogin: FetchLike | undefined =
    login &&
    ((url, init) =>
      login.fetch(url, init).catch((error) => {
        if (error instanceof LoginError) loginError = error;
        throw error;
      }));
  const transport = transportFor(entry, env, fetchWithLogin);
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
    opened: client.connect(transport, { timeout: START_TIMEOUT_MS }).catch((error) => {
      // An event stream would otherwise keep trying.
      if (transport instanceof SSEClientTransport) void transport.close();
      throw loginError ?? error;
    }),
    explain(error) {
      const lines = stderrTail.trim().split('\n');
      const lastLine = lines.findLast((line) => /error/i.test(line)) ?? lines.at(-1);
      const message = `${error instanceof LoginError ? 'it ' : ''}${messageOf(error).replace(/\.$/, '')}`;
      return maskSecrets(runtime, `${message}${lastLine ? `; it last said: ${lastLine.trim()}` : ''}`).slice(0, 500);
    },
  };
}

function transportFor(
  { type, command, args, env: entryEnv, cwd, url, headers }: ServerEntry,
  env: Environment,
  fetch: FetchLike | undefined,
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
  const sent = Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [name, headerValue(name, value, env)]),
  );
  const Http = type.toLowerCase() === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport;
  // The SDK follows a redirect only within the origin, so the headers reach no other server.
  return new Http(urlOf(url, env), { requestInit: { headers: sent }, fetch });
}

function urlOf(template: string, env: Environment): URL {
  const url = withVariables(template, env, 'it');
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw new Refusal('its "url" must start with http:// or https://');
  return new URL(url);
}
