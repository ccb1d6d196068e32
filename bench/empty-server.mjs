// The baseline: the least that a tool can be on the same SDK.
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

serveStdio(() => {
  const server = new McpServer({ name: 'empty', version: '1' });
  server.registerTool('empty', {}, () => ({ content: [{ type: 'text', text: '{}' }] }));
  return server;
});
