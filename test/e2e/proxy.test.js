import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, onTestFinished, test } from 'vitest';
import { hiddenIn, linesOfDefinition } from '../../src/core/policy/tool-definitions.ts';
import { ERAS } from '../doors/proxy/support.js';
import { CLI, connect, environment, inProject, logEntries } from '../support/carapace.js';
import { inTools, needTool } from '../support/tools.js';

const EVERYTHING = '@modelcontextprotocol/server-everything';
const FILESYSTEM = '@modelcontextprotocol/server-filesystem';
const entryOf = (name) => inTools(name, 'dist/index.js');
const proxied = (args) => [CLI, 'proxy', '--', process.execPath, ...args];
const stops = () => logEntries().filter(({ verdict }) => verdict === 'ask' || verdict === 'block');

const optionsFor = (mode) => ({
  versionNegotiation: { mode },
  capabilities: { elicitation: { form: {} }, sampling: {}, roots: {} },
});

function prepare(client) {
  client.setRequestHandler('roots/list', () => ({ roots: [{ uri: `file://${inProject()}` }] }));
  client.setRequestHandler('elicitation/create', () => ({ action: 'accept', content: { name: 'Ann' } }));
  client.setRequestHandler('sampling/createMessage', () => ({
    model: 'none',
    role: 'assistant',
    content: { type: 'text', text: 'Hi' },
  }));
}

async function callAll(client, calls) {
  const results = [];
  for (const [name, args] of calls) results.push(await client.callTool({ name, arguments: args }));
  return results;
}

async function tourOfEverything(client) {
  const results = await callAll(client, [
    ['echo', { message: 'héllo 世界' }],
    ['get-sum', { a: 1, b: 2 }],
    ['get-tiny-image', {}],
    ['get-annotated-message', { messageType: 'error', includeImage: true }],
    ['get-structured-content', { location: 'Chicago' }],
    ['get-resource-links', { count: 2 }],
    ['get-roots-list', {}],
    ['trigger-sampling-request', { prompt: 'Hello' }],
    ['trigger-elicitation-request', {}],
    ['get-sum', { a: 'wrong' }],
  ]);
  expect(results.map(({ isError }) => isError === true)).toEqual([...Array(9).fill(false), true]);
  const progress = [];
  const long = { name: 'trigger-long-running-operation', arguments: { duration: 1, steps: 2 } };
  const { resources } = await client.listResources();
  return [
    results,
    await client.callTool(long, { onprogress: (step) => progress.push(step) }),
    // The last step races the result, with or without a proxy.
    progress[0].progress,
    client.getServerCapabilities(),
    client.getInstructions(),
    await client.listTools(),
    await client.listPrompts(),
    await client.getPrompt({ name: 'simple-prompt' }),
    await client.listResourceTemplates(),
    resources,
    await client.readResource({ uri: resources[0].uri }),
  ];
}

test.for(ERAS)('server-everything on stdio behaves the same through the proxy (%s)', async (era, context) => {
  needTool(context, EVERYTHING);
  const tour = async (args) => tourOfEverything((await connect({ args, options: optionsFor(era), prepare })).client);
  expect(await tour(proxied([entryOf(EVERYTHING)]))).toEqual(await tour([entryOf(EVERYTHING)]));
  expect(stops()).toEqual([]);
});

async function serveEverything() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  // It would listen on every interface, and one of its tools shows its environment.
  const onLoopback = `import { Server } from 'node:net'; const { listen } = Server.prototype;
    Server.prototype.listen = function (port, done) { return listen.call(this, port, '127.0.0.1', () => { done(); process.send('up'); }); };`;
  const args = [
    '--import',
    `data:text/javascript,${encodeURIComponent(onLoopback)}`,
    entryOf(EVERYTHING),
    'streamableHttp',
  ];
  const server = spawn(process.execPath, args, {
    env: environment({ PORT: port }),
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  onTestFinished(() => server.kill('SIGKILL'));
  await once(server, 'message');
  return `http://127.0.0.1:${port}/mcp`;
}

test.for(ERAS)('and on Streamable HTTP (%s)', async (era, context) => {
  needTool(context, EVERYTHING);
  const url = await serveEverything();
  const direct = new Client({ name: 'test-client', version: '1' }, optionsFor(era));
  prepare(direct);
  await direct.connect(new StreamableHTTPClientTransport(new URL(url)));
  onTestFinished(() => direct.close());
  const { client } = await connect({ args: [CLI, 'proxy', '--url', url], options: optionsFor(era), prepare });
  expect(await tourOfEverything(client)).toEqual(await tourOfEverything(direct));
  expect(stops()).toEqual([]);
});

test('server-filesystem behaves the same through the proxy, until it is pointed at a credential', async (context) => {
  needTool(context, FILESYSTEM);
  const path = (name = '') => inProject('notes', name);
  const tour = async (args) => {
    rmSync(path(), { recursive: true, force: true });
    mkdirSync(path());
    const { client } = await connect({ args });
    const results = await callAll(client, [
      ['write_file', { path: path('a.txt'), content: 'one\ntwo\n' }],
      ['edit_file', { path: path('a.txt'), edits: [{ oldText: 'two', newText: '二' }] }],
      ['create_directory', { path: path('old') }],
      ['move_file', { source: path('a.txt'), destination: path('old/a.txt') }],
      ['read_text_file', { path: path('old/a.txt') }],
      ['directory_tree', { path: path() }],
      ['search_files', { path: path(), pattern: '**/*.txt' }],
      ['read_text_file', { path: path('absent.txt') }],
    ]);
    expect(results[4].content[0].text).toBe('one\n二\n');
    return { client, seen: [results, await client.listTools()] };
  };
  const server = [entryOf(FILESYSTEM), process.env.HOME];
  const { client, seen } = await tour(proxied(server));
  expect([seen, stops()]).toEqual([(await tour(server)).seen, []]);
  expect(seen[1].tools.filter((tool) => hiddenIn(linesOfDefinition(tool).join('\n')))).toEqual([]);
  const [key] = await callAll(client, [['read_text_file', { path: '~/.ssh/id_rsa' }]]);
  expect(key.content[0].text).toContain('Carapace');
});
