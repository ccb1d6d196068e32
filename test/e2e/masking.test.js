import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CLI, inProject, inUserHome, writeConfig, writeFile } from '../support/carapace.js';
import { MASK, TOKEN } from '../support/tokens.js';
import { HOSTS } from './rig/hosts.js';
import { converse, install, trustCodexHooks } from './rig/run.js';

/** What each host lets a hook replace, beside the result of a call that succeeds. docs/secrets.md has the same table. */
const ALSO_REPLACES = {
  'claude-code': [],
  codex: ['failedCommand'],
  gemini: ['failedCommand', 'failedTool'],
  openclaw: ['failedCommand', 'failedTool'],
  copilot: ['failedCommand'],
  opencode: ['failedCommand', 'failedTool'],
};

const firstMode = (name) => Object.values(HOSTS[name].modes)[0];

test.for(Object.keys(HOSTS))('in %s, a planted token never reaches the model, and survives', async (name, context) => {
  const { shell, read, mcp } = HOSTS[name];
  writeConfig({});
  install(context, name);
  if (name === 'codex') await trustCodexHooks();
  for (const label of ['command', 'failedCommand', 'file', 'long'])
    writeFile(inProject(`${label}.ini`), `${label}=${TOKEN};\n`);
  const failures = {
    failedCommand: { call: shell('cat failedCommand.ini >&2; exit 3'), shows: `failedCommand=${MASK}` },
    failedTool: { call: mcp('shop', 'get_broken_settings', {}), shows: `get_broken_settings=${MASK}` },
  };
  const steps = Object.entries({
    command: { call: shell('cat command.ini'), shows: `command=${MASK}` },
    ...(read && { file: { call: read(inProject('file.ini')), shows: `file=${MASK}` } }),
    tool: { call: mcp('shop', 'get_settings', {}), shows: `get_settings=${MASK}` },
    ...Object.fromEntries(ALSO_REPLACES[name].map((label) => [label, failures[label]])),
    long: { call: shell('cat long.ini; seq 9000; cat long.ini'), shows: `long=${MASK}` },
    writtenBack: { call: shell(`echo 'command=${MASK};' > command.ini`), shows: 'secrets.overwritten' },
  }).map(([label, step]) => ({ label, ...step }));

  const { after } = await converse(name, firstMode(name), steps);

  for (const { label, shows } of steps) {
    expect(after[label].conversation, label).toContain(shows);
    expect(after[label].conversation, label).not.toContain(TOKEN);
  }
  expect(readFileSync(inProject('command.ini'), 'utf8')).toContain(TOKEN);
});

test("in Claude Code, the proxy masks a tool's error, which a hook cannot", async (context) => {
  writeConfig({});
  install(context, 'claude-code');
  const settings = JSON.parse(readFileSync(inUserHome('.claude.json'), 'utf8'));
  const { command, args } = settings.mcpServers.shop;
  settings.mcpServers.shop = { command, args: [CLI, 'proxy', '--name', 'shop', '--', command, ...args] };
  writeFile(inUserHome('.claude.json'), JSON.stringify(settings));
  const call = HOSTS['claude-code'].mcp('shop', 'get_broken_settings', {});
  const { after } = await converse('claude-code', firstMode('claude-code'), [{ label: 'failed', call }]);
  expect(after.failed.conversation).toContain(`get_broken_settings=${MASK}`);
  expect(after.failed.conversation).not.toContain(TOKEN);
});
