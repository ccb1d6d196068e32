import { execFileSync } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { CLI, environment, logEntries, purchase } from '../support/carapace.js';
import { inTools, needTool } from '../support/tools.js';

test("MCP Inspector's command line calls all five tools", (context) => {
  needTool(context, '@modelcontextprotocol/inspector');
  const call = (tool, input = {}) => {
    const toolArgs = Object.entries(input).flatMap(([name, value]) => ['--tool-arg', `${name}=${value}`]);
    const args = [
      inTools('.bin/mcp-inspector'),
      '--cli',
      process.execPath,
      CLI,
      '--method',
      'tools/call',
      '--tool-name',
      `carapace_${tool}`,
      ...toolArgs,
    ];
    return JSON.parse(execFileSync(process.execPath, args, { env: environment(), encoding: 'utf8' })).structuredContent;
  };
  expect(call('anchor', { context_summary: 'Starting' }).drift_assessment.level).toBe('none');
  expect(call('verify', purchase(500)).verdict).toBe('block');
  expect(call('log', { ...purchase(5), result: 'success', tier: 1 }).warning).toContain('no verification key');
  expect(call('status').security.daily_spend_used).toBe(5);
  expect(call('review', { session_id: logEntries().at(-1).session_id }).scores.security_compliance).toBe(85);
});

test('a client on version 1 of the SDK calls all five tools', async (context) => {
  needTool(context, '@modelcontextprotocol/sdk');
  const { Client } = await import(inTools('@modelcontextprotocol/sdk/dist/esm/client/index.js'));
  const { StdioClientTransport } = await import(inTools('@modelcontextprotocol/sdk/dist/esm/client/stdio.js'));
  const client = new Client({ name: 'old-sdk', version: '1' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI], env: environment() }));
  onTestFinished(() => client.close());
  await client.listTools();
  const call = async (tool, input) =>
    JSON.parse((await client.callTool({ name: `carapace_${tool}`, arguments: input })).content[0].text);

  expect((await call('anchor')).drift_assessment).toBeNull();
  const { verification_key } = await call('verify', purchase(5));
  expect((await call('log', { ...purchase(5), result: 'success', tier: '1', verification_key })).warning).toBeNull();
  expect((await call('status')).session.verified_actions).toBe(1);
  expect((await call('review')).overall_grade).toBe('A');
});
