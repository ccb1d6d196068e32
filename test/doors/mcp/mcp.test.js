import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLI, cli, connect, email, logEntries, parseLines, purchase, ROOT } from '../../support/carapace.js';
import { startFromReadyHome } from '../../support/ready-home.js';

startFromReadyHome();

const ERAS = [
  ['2025-11-25', { versionNegotiation: { mode: 'legacy' } }],
  ['2026-07-28', { versionNegotiation: { mode: { pin: '2026-07-28' } } }],
];

describe.for(ERAS)('a client of protocol %s', ([version, options]) => {
  test('calls all five tools, and each result fits its output schema', async () => {
    const { client, call } = await connect({ options });
    expect(client.getNegotiatedProtocolVersion()).toBe(version);
    expect(client.getInstructions()).toContain('carapace_verify');
    // Once it has listed the tools, the client rejects a result that does not fit.
    const { tools } = await client.listTools();
    expect(
      tools.map(({ name, outputSchema, annotations }) => [name, outputSchema.type, annotations.readOnlyHint]),
    ).toEqual([
      ['carapace_verify', 'object', true],
      ['carapace_anchor', 'object', true],
      ['carapace_log', 'object', false],
      ['carapace_status', 'object', true],
      ['carapace_review', 'object', false],
    ]);

    expect((await call('review')).overall_grade).toBeNull();
    expect((await call('anchor', { context_summary: 'Starting' })).next_refresh_in_minutes).toBe(15);
    expect((await call('verify', purchase(500))).verification_key).toBeNull();
    for (const tier of ['1', 1]) {
      const { verification_key } = await call('verify', purchase(30));
      expect(await call('log', { ...purchase(30), result: 'success', tier, verification_key })).toMatchObject({
        logged: true,
        warning: null,
      });
    }
    const status = await call('status');
    expect(status).toMatchObject({
      health: 'HEALTHY',
      security: { daily_spend_used: 60 },
      session: { total_actions: 6 },
    });
    expect(await call('review')).toMatchObject({ overall_grade: 'A', session_id: status.session.session_start });
  });
});

test.for([[[CLI]], [[CLI, 'mcp']], [[join(ROOT, 'dist/carapace-mcp.js')]]])(
  "%j answers in carapace-mcp's format",
  async ([args]) => {
    const { client } = await connect({ args });
    const result = await client.callTool({
      name: 'carapace_verify',
      arguments: { ...email('a@example.com'), unknown: 1, amount: null },
    });
    expect(result.content).toEqual([{ type: 'text', text: JSON.stringify(result.structuredContent, null, 2) }]);
    expect(result.structuredContent).toMatchObject({
      verdict: 'pass',
      key_expires_in_minutes: 30,
      rules_checked: ['spending_limit', 'contact_rules', 'domain_rules', 'action_permissions', 'custom_rules'],
      daily_spend_remaining: 200,
      timestamp: expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/),
    });
  },
);

test('wrong arguments give a tool error that names the field, and record nothing', async () => {
  const { client } = await connect();
  for (const [tool, input, field] of [
    ['verify', { ...email('a'), action_type: 'fly' }, 'action_type'],
    ['verify', { ...email('a'), target: undefined }, 'target is required'],
    ['verify', purchase('5'), 'amount'],
    ['log', { ...email('a'), result: 'success', tier: 4 }, 'tier'],
    ['anchor', { context_summary: [] }, 'context_summary'],
    ['review', { save: 'yes' }, 'save'],
  ]) {
    const result = await client.callTool({ name: `carapace_${tool}`, arguments: input });
    expect(result).toMatchObject({ isError: true, content: [{ text: expect.stringContaining(field) }] });
  }
  expect(logEntries()).toEqual([]);
});

test('rubbish and an oversized message are refused, the session goes on, and stdout holds only protocol', () => {
  const request = (id, method, params) => JSON.stringify({ jsonrpc: '2.0', id, method, params });
  const lines = [
    request(0, 'initialize', {
      protocolVersion: '2024-11-05',
      capabilities: {},
      clientInfo: { name: 'old', version: '1' },
    }),
    'not json',
    request(1, 'tools/call', { name: 'carapace_verify', arguments: email('x'.repeat(33 * 1024 * 1024)) }),
    request(2, 'tools/call', { name: 'carapace_verify', arguments: purchase(7) }).replace('7', '1e999'),
  ];
  const { stdout, status } = cli([], { input: `${lines.join('\r\n')}\r\n` });
  const replies = parseLines(stdout);
  expect(status).toBe(0);
  expect(replies.every(({ jsonrpc }) => jsonrpc === '2.0')).toBe(true);
  expect(replies.flatMap(({ error }) => error?.message ?? [])).toEqual([
    expect.stringContaining('not a JSON-RPC'),
    expect.stringContaining('32 MiB'),
  ]);
  expect(replies.find(({ id }) => id === 2).result.structuredContent.verdict).toBe('warn');
});
