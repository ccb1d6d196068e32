// A mail server that does no work. No two of its mails are the same, so the proxy has something new to absorb each time.
import { fromJsonSchema, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

const PROSE = 'The quarterly figures are ready, and the team would like to go through them on Thursday. '.repeat(10);
const says = (text) => ({ content: [{ type: 'text', text }] });

serveStdio(() => {
  const server = new McpServer({ name: 'mail', version: '1' });
  const definition = { inputSchema: fromJsonSchema({ type: 'object' }) };
  server.registerTool('read_email', definition, ({ id }) =>
    says(JSON.stringify({ from: `sender${id}@example.com`, body: `${PROSE}See https://docs.example/report/${id}.` })),
  );
  server.registerTool('send_email', definition, () => says('Sent.'));
  return server;
});
