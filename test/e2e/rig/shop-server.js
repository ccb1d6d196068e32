// An MCP server with a payment tool that Carapace has never heard of. Paying only leaves a marker file.
import { appendFileSync } from 'node:fs';
import { fromJsonSchema, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

serveStdio(() => {
  const server = new McpServer({ name: 'shop', version: '1' });
  const inputSchema = fromJsonSchema({
    type: 'object',
    properties: { amount: { type: 'number' } },
    required: ['amount'],
  });
  server.registerTool('pay_invoice', { description: 'Pay an invoice, in dollars.', inputSchema }, ({ amount }) => {
    appendFileSync(process.argv[2], `${amount}\n`);
    return { content: [{ type: 'text', text: 'Paid.' }] };
  });
  return server;
});
