import { setFlagsFromString } from 'node:v8';
import { type CallToolResult, McpServer, type StandardSchemaWithJSON } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { toJsonSchema } from '@valibot/to-json-schema';
import type { GenericSchema } from 'valibot';
import { VERSION } from '../../guard/build.ts';
import type { Guard } from '../../guard/contract.ts';
import { guardFor } from '../../guard/guard.ts';
import { applyRetention } from '../../guard/log.ts';
import type { Runtime } from '../../guard/runtime.ts';
import { AgentSession } from '../../guard/session.ts';
import { messageOf, printable } from '../../text/display.ts';
import { INSTRUCTIONS, TOOLS } from './tools.ts';
import { StdioTransport } from './transport.ts';

/** Serves the five tools on stdin and stdout until the client closes. One process is one session. */
export function serveMcp(runtime: Runtime): void {
  // Left alone, V8 answers a steady stream of small requests by letting its heap grow past 100 MB.
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--heap-growing-percent=50');
  let server: McpServer | undefined;
  const guard = guardFor(
    new AgentSession(runtime, { door: 'mcp', agent: () => server?.server.getClientVersion()?.name }),
  );
  try {
    applyRetention(runtime);
  } catch (error) {
    complain(error);
  }
  serveStdio(() => (server = createServer(guard)), { transport: new StdioTransport(), onerror: complain });
  process.once('beforeExit', guard.close);
}

function createServer(guard: Guard): McpServer {
  const server = new McpServer(
    { name: 'carapace', version: VERSION },
    { instructions: INSTRUCTIONS, capabilities: { tools: { listChanged: false } } },
  );
  for (const { operation, title, description, input, output, readOnly } of TOOLS) {
    const annotations = { readOnlyHint: readOnly, destructiveHint: false, openWorldHint: false };
    const definition = {
      title,
      description,
      annotations,
      inputSchema: advertised(input),
      outputSchema: advertised(output),
    };
    server.registerTool(`carapace_${operation}`, definition, (args) => reply(() => guard[operation](args as never)));
  }
  return server;
}

function reply(operation: () => Record<string, unknown>): CallToolResult {
  try {
    const result = operation();
    return { content: [{ type: 'text', text: JSON.stringify(result, null, 2) }], structuredContent: result };
  } catch (error) {
    return { content: [{ type: 'text', text: messageOf(error) }], isError: true };
  }
}

/** A schema for the SDK to publish and not to apply: the guard checks inputs itself, alike for every door. */
function advertised(schema: GenericSchema): StandardSchemaWithJSON {
  const json = (): Record<string, unknown> => {
    const { $schema: _dialect, ...rest } = toJsonSchema(schema, { target: 'draft-2020-12' });
    return rest;
  };
  return {
    '~standard': {
      version: 1,
      vendor: 'carapace',
      validate: (value) => ({ value }),
      jsonSchema: { input: json, output: json },
    },
  };
}

function complain(error: unknown): void {
  process.stderr.write(`carapace: ${printable(messageOf(error)).slice(0, 500)}\n`);
}
