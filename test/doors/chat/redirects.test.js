import { expect, test } from 'vitest';
import { serve, serveOffice } from '../proxy/support.js';
import { ask, configure, modelWith } from './support.js';

test("an MCP server's redirect is followed within its origin, and its headers reach no other", async () => {
  const seen = [];
  const { url: elsewhere } = await serveOffice(({ headers }) => seen.push(headers));
  const paths = [];
  const url = await serve((request, response) => {
    paths.push(request.url);
    response.writeHead(307, { location: request.url === '/mcp' ? '/moved' : elsewhere }).end();
  });
  configure({ chat: { mcpServers: { office: { url, headers: { 'X-Key': 'planted' } } } } });
  const { status, stderr } = await ask(await modelWith(), 'Hello');
  expect([status, seen, paths.slice(0, 2)]).toEqual([0, [], ['/mcp', '/moved']]);
  expect(stderr).toMatch(/office.*redirect/is);
});
