// A new version of a host brings new tools. This fails until each has an entry in src/hosts/NAME/tools.ts.
import { readdirSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { HOSTS as KNOWN_HOSTS } from '../../src/hosts/index.ts';
import { entryFor, readBuiltIn } from '../../src/hosts/shared/tools.ts';
import { inUserHome, writeFile } from '../support/carapace.js';
import { need } from '../support/tools.js';
import { HOSTS, inHosts, isPresent } from './rig/hosts.js';
import { converse, editSettings, install } from './rig/run.js';

const read = (...path) => readFileSync(inHosts(...path), 'utf8');
const captured = (text, pattern) => [...text.matchAll(pattern)].map(([, name]) => name);

/** Claude Code's types call some tools by other names than its hooks do. `Mcp` stands for every MCP tool. */
const CLAUDE_NAMES = {
  FileEdit: 'Edit',
  FileRead: 'Read',
  FileWrite: 'Write',
  ListMcpResources: 'ListMcpResourcesTool',
  ReadMcpResource: 'ReadMcpResourceTool',
  ReadMcpResourceDir: 'ReadMcpResourceDirTool',
  Mcp: [],
};

/** The exports of one of OpenClaw's modules. Its file name ends in a hash, and the names of its exports are minified. */
async function openClawExports(start) {
  const file = readdirSync(inHosts('openclaw/dist')).find((candidate) => candidate.startsWith(start));
  return Object.values(await import(pathToFileURL(inHosts('openclaw/dist', file))));
}

async function openClawCoreTools() {
  const exported = await openClawExports('core-tool-factory-descriptors-');
  const list = exported.find(({ name }) => name === 'listCoreToolFactoryDescriptors');
  return list().map(({ name }) => name);
}

/**
 * For each host: how to switch more tools on, the tools that its package names, since many are offered only with an
 * account or a device, and the offered tools that never come to a hook.
 */
const LISTINGS = {
  'claude-code': {
    env: { ENABLE_TOOL_SEARCH: 'false', CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS: '1', CLAUDE_CODE_ENABLE_TASKS: '1' },
    packaged: () =>
      captured(read('@anthropic-ai/claude-code/sdk-tools.d.ts'), /^export interface (\w+)Input\b/gm).flatMap(
        (name) => CLAUDE_NAMES[name] ?? name,
      ),
  },
  codex: {
    switchOn: () =>
      editSettings(
        '.codex/config.toml',
        'apps = false',
        'apps = false, multi_agent_v2 = true, goals = true, memories = true, request_permissions_tool = true',
      ),
    // The model's provider runs it.
    unhooked: ['web_search'],
  },
  gemini: {
    switchOn: () =>
      editSettings('.gemini/settings.json', '"general"', '"experimental": { "taskTracker": true },\n  "general"'),
    packaged: () =>
      readdirSync(inHosts('@google/gemini-cli/bundle'))
        .filter((file) => file.endsWith('.js'))
        .flatMap((file) => captured(read('@google/gemini-cli/bundle', file), /^var \w+_TOOL_NAME = "(\w+)"/gm)),
  },
  copilot: { switchOn: () => writeFile(inUserHome('.copilot/settings.json'), '{"experimental": true}') },
  openclaw: {
    switchOn: () =>
      editSettings('.openclaw/openclaw.json', 'update:', "tools: { profile: 'full', toolSearch: false },\n  update:"),
    packaged: async () => [
      ...(await openClawCoreTools()),
      ...readdirSync(inHosts('openclaw/dist/extensions'), { recursive: true })
        .filter((file) => /^[^/]+\/openclaw\.plugin\.json$/.test(file))
        .flatMap((file) => JSON.parse(read('openclaw/dist/extensions', file)).contracts?.tools ?? []),
    ],
  },
  opencode: { env: { OPENCODE_EXPERIMENTAL: '1', OPENCODE_ENABLE_EXA: '1', OPENCODE_ENABLE_QUESTION_TOOL: '1' } },
};

const toolsOf = (name) => KNOWN_HOSTS.find((host) => host.name === name).hooks.tools;
const FROM_A_SERVER = /^(?:mcp_+)?(?:shop|carapace)/;

test.for(Object.keys(HOSTS))('every tool of %s is described', async (name, context) => {
  const { switchOn, env, packaged, unhooked = [] } = LISTINGS[name];
  install(context, name);
  switchOn?.();
  const { offered } = await converse(name, Object.values(HOSTS[name].modes)[0], [], { env });
  expect(offered).toContain(HOSTS[name].shell('').name);
  const inPackage = await packaged?.();
  if (packaged) expect(inPackage.length).toBeGreaterThan(20);

  const tools = toolsOf(name);
  const own = [...new Set([...offered, ...(inPackage ?? [])])].filter((tool) => !FROM_A_SERVER.test(tool));
  expect(own.filter((tool) => !entryFor(tools, tool) && !unhooked.includes(tool))).toEqual([]);
});

test("every action of OpenClaw's message tool is described", async (context) => {
  need(context, isPresent('openclaw'), 'openclaw; run: .ci/hosts');
  const [actions] = await openClawExports('message-action-names-');
  expect(actions).toContain('broadcast');
  expect(actions.filter((action) => !readBuiltIn(toolsOf('openclaw'), 'message', { action }).profile.type)).toEqual([]);
});
