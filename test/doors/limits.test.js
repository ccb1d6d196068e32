import { spawnSync } from 'node:child_process';
import { truncateSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CLI, environment, inHome, inProject, parseLines, spawnCli, writeConfig } from '../support/carapace.js';
import { callOn, commandOn } from '../support/hooks.js';
import { nestedJson } from '../support/nested.js';
import { PUPPET } from './proxy/support.js';

const MIB = 2 ** 20;

/** With a heap that is too small to hold the largest of these inputs twice. */
function capped(args, input) {
  const options = { input, env: environment(), cwd: inProject(), encoding: 'utf8', maxBuffer: 2 ** 26 };
  return spawnSync(process.execPath, ['--max-old-space-size=96', CLI, ...args], options);
}
const hookOn = (call) => capped(['hook', 'claude-code'], JSON.stringify(call.before));
const asksFor = (text) => ({ status: 0, stdout: expect.stringMatching(new RegExp(`"ask".*${text}`)) });
const nested = (depth) => `${'echo $('.repeat(depth)}true${')'.repeat(depth)}`;

test.for([
  ['a command past 1 MiB', `echo ${'a '.repeat(MIB / 2)}`, 'MiB|too large|too long'],
  ['a command of 20 MiB', 'a'.repeat(20 * MIB), 'MiB|too large|too long'],
  ['nesting past 64', nested(70), 'nest|deep'],
  ['nesting of 100,000', nested(100_000), 'nest|deep'],
])('%s asks', ([, command, cause]) => {
  expect(hookOn(commandOn('claude-code', command))).toMatchObject(asksFor(`(?:${cause})`));
});

test('a command and a nesting within the limits pass', () => {
  for (const command of [`echo '${'a'.repeat(MIB - 10)}'`, nested(20)])
    expect(hookOn(commandOn('claude-code', command))).toMatchObject({ status: 0, stdout: '' });
});

test('arguments of more than 20,000 values ask, and fewer pass', () => {
  const withValues = (count) => hookOn(callOn('claude-code', 'notes/list_items', { ids: Array(count).fill(1) }));
  expect([withValues(1_000_000), withValues(19_000)]).toMatchObject([asksFor('too many'), { status: 0, stdout: '' }]);
});

test('a hook event past 32 MiB is denied', () => {
  const { status, stderr } = capped(['hook', 'codex'], Buffer.alloc(200 * MIB, '['));
  expect([status, stderr]).toEqual([2, expect.stringContaining('32 MiB')]);
});

test('an MCP message past 32 MiB is refused, and the session goes on', () => {
  const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
  const hello = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params });
  const { stdout } = capped(['mcp'], Buffer.concat([Buffer.alloc(200 * MIB, '['), Buffer.from(`\n${hello}\n`)]));
  expect(parseLines(stdout)).toMatchObject([
    { error: { message: expect.stringContaining('32 MiB') } },
    { id: 1, result: {} },
  ]);
});

describe.for([
  ['the MCP server', ['mcp']],
  ['the sandbox server', ['sandbox', 'mcp']],
  ['the proxy', ['proxy', '--', ...PUPPET]],
])('%s', ([, args]) => {
  const hello = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
  const withIdFirst = (id, value) => `{"jsonrpc":"2.0","id":${id},"method":"ping","params":{"id":0,"value":${value}}}`;
  const withIdLast = (id, value) => `{"method":"ping","params":{"id":0,"value":${value}},"jsonrpc":"2.0","id":${id}}`;

  test('answers a request past a limit with its id and that limit, and goes on', () => {
    writeConfig({ sandbox: { backend: 'host' } });
    const large = JSON.stringify('x'.repeat(33 * MIB));
    const lines = [
      JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params: hello }),
      withIdFirst(2, large),
      withIdLast('"three"', large),
      withIdLast(4, nestedJson(10_000)),
      withIdFirst(5, nestedJson(900)),
    ];
    const replies = parseLines(spawnCli(args, { input: `${lines.join('\n')}\n` }).stdout);
    expect(Object.fromEntries(replies.map(({ id, error }) => [id, error?.message]))).toStrictEqual({
      1: undefined,
      2: expect.stringContaining('32 MiB'),
      three: expect.stringContaining('32 MiB'),
      4: expect.stringContaining('1000 levels'),
      5: undefined,
    });
  });
});

test('a config past 5 MiB is unusable, and one just under is read', () => {
  writeConfig('{}');
  truncateSync(inHome('config.json'), 4096 * MIB);
  expect(hookOn(commandOn('claude-code', 'touch a'))).toMatchObject(asksFor('5 MiB'));
  writeConfig({ security: { domains: { blocked: Array.from({ length: 150_000 }, (_, n) => `site-${n}.example`) } } });
  expect(hookOn(commandOn('claude-code', 'curl https://site-149999.example')).stdout).toContain('"deny"');
});
