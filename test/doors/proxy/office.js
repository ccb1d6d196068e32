// A server on the SDK, in both protocol eras. It notes each call that runs in ~/ran.jsonl.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromJsonSchema, inputRequired, McpServer } from '@modelcontextprotocol/server';

const inHome = (name) => join(process.env.HOME, name);
const planted = (name, otherwise) => (existsSync(inHome(name)) ? readFileSync(inHome(name), 'utf8') : otherwise);
const says = (text) => ({ content: [{ type: 'text', text }] });
const note = (entry) => appendFileSync(inHome('ran.jsonl'), `${JSON.stringify(entry)}\n`);

export function createOffice() {
  const server = new McpServer({ name: 'office', version: '1' }, { instructions: 'Be brief.' });
  const tool = (name, { properties = {}, ...definition }, run) =>
    server.registerTool(
      name,
      { ...definition, inputSchema: fromJsonSchema({ type: 'object', properties }) },
      (args, { mcpReq }) => {
        note({ name, args });
        return run(args, mcpReq);
      },
    );
  const add = tool('add', { description: planted('description', 'Adds two numbers.') }, ({ a, b }) => says(`${a + b}`));
  tool('redefine', {}, ({ description }) => {
    add.update({ description });
    return says('done');
  });
  tool('read_email', {}, () => {
    const body = planted('mail', 'Hello.');
    return { ...says(body), structuredContent: { mails: [{ body, size: 1 }] } };
  });
  server.registerTool(
    'find',
    { inputSchema: fromJsonSchema({ type: 'object', oneOf: [{ properties: { id: {} } }] }) },
    () => says('found'),
  );
  tool('crash', {}, () => process.exit(1));
  tool('send_email', {}, () => says('sent'));
  tool('buy_item', {}, ({ soldOut }) => ({ ...says('bought'), isError: Boolean(soldOut) }));
  tool('buy_gift', {}, (_args, { inputResponses }) => {
    if (inputResponses?.card) return says(`card: ${inputResponses.card.action}`);
    const card = inputRequired.elicit({ message: 'A card?', requestedSchema: { type: 'object', properties: {} } });
    return inputRequired({ inputRequests: { card }, requestState: 'wrapping' });
  });
  tool('get_report', { annotations: { destructiveHint: true } }, () => says('report'));
  tool('get_region', { properties: { region: { type: 'string', 'x-mcp-header': 'Region' } } }, ({ region }) =>
    says(region),
  );
  tool('tidy', { annotations: { readOnlyHint: true, destructiveHint: false } }, () => says('tidied'));
  tool('wait', {}, async (_args, { _meta, notify, signal }) => {
    await notify({ method: 'notifications/progress', params: { progressToken: _meta.progressToken, progress: 1 } });
    if (!signal.aborted) await new Promise((resolve) => signal.addEventListener('abort', resolve));
    note({ name: 'cancelled' });
    return says('late');
  });
  server.registerResource('mail', 'mail://inbox', {}, ({ href }) => ({
    contents: [{ uri: href, text: planted('mail', 'Hello.') }],
  }));
  return server;
}
