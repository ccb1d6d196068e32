// An MCP server whose every tool ends as ~/outcome.json says. It notes that a tool ran by creating ~/project/ran.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

const TOOLS = ['read_email', 'send_email', 'buy_item'].map((name) => ({ name, inputSchema: { type: 'object' } }));

const RESULTS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'office', version: '1' },
  }),
  'tools/list': () => ({ tools: TOOLS }),
  'tools/call'() {
    writeFileSync(join(process.env.HOME, 'project/ran'), '');
    const { text, fails } = JSON.parse(readFileSync(join(process.env.HOME, 'outcome.json'), 'utf8'));
    return { content: [{ type: 'text', text }], isError: fails };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const reply = RESULTS[method]
    ? { result: RESULTS[method](params) }
    : { error: { code: -32601, message: 'Method not found' } };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
}
