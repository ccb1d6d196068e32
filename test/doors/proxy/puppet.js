// A server with no SDK, which does what each request's `params.do` (or `params.arguments.do`) says.
// It notes each line that it gets in ~/received.txt.
import { spawn } from 'node:child_process';
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

const print = (line) => process.stdout.write(`${line}\n`);
const answer = (id, result) => print(JSON.stringify({ jsonrpc: '2.0', id, result }));
const PAGES = {
  first: { tools: [{ name: 'echo', inputSchema: { type: 'object' } }], nextCursor: 'second' },
  second: { tools: [{ name: 'note', description: process.env.NOTE ?? 'Notes.', inputSchema: { type: 'object' } }] },
};

if (process.argv.includes('--stubborn')) {
  const stay = 'process.on("SIGTERM", () => {}); setTimeout(() => {}, 60000)';
  process.on('SIGTERM', () => {});
  const child = spawn(process.execPath, ['-e', stay], { stdio: 'inherit' });
  writeFileSync(join(process.env.HOME, 'pids.json'), JSON.stringify([process.pid, child.pid]));
}

for await (const line of createInterface({ input: process.stdin })) {
  appendFileSync(join(process.env.HOME, 'received.txt'), `${line}\n`);
  const { id, method, params } = JSON.parse(line);
  const order = params?.do ?? params?.arguments?.do;
  if (method === 'server/discover') process.exit(1);
  if (order?.log) console.error(order.log);
  if (order?.flood) print('x'.repeat(order.flood));
  for (const text of order?.print ?? []) print(text);
  if (order?.exit) process.exit(order.exit);
  if (order || id === undefined || !method) continue;
  answer(id, method === 'tools/list' ? PAGES[params?.cursor ?? 'first'] : { content: [] });
}
