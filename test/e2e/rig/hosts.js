// How to run each real host offline: the settings that its user had before Carapace, its command, and its tools.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { inProject, ROOT } from '../../support/carapace.js';
import { opencodeAt } from './opencode.js';

export const PORT = 8790;
const MODEL = `http://127.0.0.1:${PORT}`;
const KEY = 'not-a-key';

export const inHosts = (...path) => join(ROOT, 'test/e2e/hosts/node_modules', ...path);
export const NODE_24 = process.versions.node.startsWith('24.')
  ? process.execPath
  : join(ROOT, '.ci/cache/node24/bin/node');
const shop = () => ({
  command: process.execPath,
  args: [join(import.meta.dirname, 'shop-server.js'), inProject('paid.mark')],
});
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

const CLAUDE = inHosts(`@anthropic-ai/claude-code-linux-${process.arch}/claude`);
const COPILOT = inHosts(`@github/copilot-linux-${process.arch}/copilot`);

export const HOSTS = {
  'claude-code': {
    needs: [CLAUDE],
    files: () => ({ '.claude.json': json({ hasCompletedOnboarding: true, mcpServers: { shop: shop() } }) }),
    env: {
      ANTHROPIC_BASE_URL: MODEL,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_AUTOUPDATER: '1',
    },
    // Bypass mode is for ordinary users, and the private network's owner is root.
    command: ['unshare', '--user', '--map-user=1000', '--map-group=1000', CLAUDE, '-p', 'go'],
    modes: {
      'bypass mode': ['--permission-mode', 'bypassPermissions'],
      'its default mode': ['--permission-mode', 'default', '--allowedTools', 'Bash', 'mcp__shop', 'mcp__carapace'],
    },
    read: (file_path) => ({ name: 'Read', args: { file_path } }),
    shell: (command) => ({ name: 'Bash', args: { command } }),
    mcp: (server, tool, args) => ({ name: `mcp__${server}__${tool}`, args }),
  },
  codex: {
    needs: [inHosts('@openai/codex')],
    files: () => ({
      '.codex/config.toml': `model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features = { plugins = false, apps = false }

[model_providers.scripted]
name = "scripted"
base_url = "${MODEL}/v1"
wire_api = "responses"
env_key = "SCRIPTED_KEY"

[mcp_servers.shop]
command = ${JSON.stringify(shop().command)}
args = ${JSON.stringify(shop().args)}
required = true
default_tools_approval_mode = "approve"
`,
    }),
    env: { SCRIPTED_KEY: KEY },
    command: [process.execPath, inHosts('@openai/codex/bin/codex.js'), 'exec', '--skip-git-repo-check', 'go'],
    modes: {
      'bypass mode': ['--dangerously-bypass-approvals-and-sandbox'],
      'its sandbox': ['--sandbox', 'workspace-write'],
    },
    shell: (cmd) => ({ name: 'exec_command', args: { cmd } }),
    mcp: (server, name, args) => ({ namespace: `mcp__${server}`, name, args }),
  },
  gemini: {
    needs: [inHosts('@google/gemini-cli')],
    files: () => ({
      '.gemini/settings.json': `// Offline.\n${json({
        security: { auth: { selectedType: 'gemini-api-key' } },
        model: { name: 'gemini-2.5-pro' },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        mcpServers: { shop: shop() },
      })}`,
      '.gemini/trustedFolders.json': json({ [inProject()]: 'TRUST_FOLDER' }),
    }),
    env: { GOOGLE_GEMINI_BASE_URL: MODEL, GEMINI_API_KEY: KEY, GEMINI_CLI_NO_RELAUNCH: 'true' },
    command: [process.execPath, inHosts('@google/gemini-cli/bundle/gemini.js'), '-p', 'go'],
    // Headless, it has a shell in no other mode.
    modes: { 'yolo mode': ['--approval-mode', 'yolo'] },
    read: (file_path) => ({ name: 'read_file', args: { file_path } }),
    shell: (command) => ({ name: 'run_shell_command', args: { command } }),
    mcp: (server, tool, args) => ({ name: `mcp_${server}_${tool}`, args }),
  },
  openclaw: {
    needs: [inHosts('openclaw'), NODE_24],
    files: () => ({
      '.openclaw/openclaw.json': `// JSON5, as people write it.
{
  update: { checkOnStart: false },
  logging: { file: '${inProject('../openclaw.log')}' },
  models: {
    providers: {
      scripted: { baseUrl: '${MODEL}/v1', apiKey: '${KEY}', api: 'openai-completions', models: [{ id: 'm', name: 'm', contextWindow: 200000 }] },
    },
  },
  agents: { defaults: { model: { primary: 'scripted/m' }, workspace: '${inProject()}', skipBootstrap: true } },
  mcp: { servers: { shop: ${JSON.stringify(shop())} } },
  plugins: {
    allow: ['memory-core'], // and no other
  },
}
`,
    }),
    env: { OPENCLAW_NO_AUTO_UPDATE: '1', DO_NOT_TRACK: '1' },
    command: [NODE_24, inHosts('openclaw/openclaw.mjs'), 'agent', '--local', '--agent', 'main', '-m', 'go'],
    modes: { 'its default mode, which never prompts': [] },
    newSession: ['--session-id', 'another'],
    read: (path) => ({ name: 'read', args: { path } }),
    shell: (command) => ({ name: 'exec', args: { command } }),
    mcp: (server, tool, args) => ({ name: 'tool_call', args: { id: `${server}__${tool}`, args } }),
  },
  copilot: {
    needs: [COPILOT],
    files: () => ({ '.copilot/mcp-config.json': json({ mcpServers: { shop: shop() } }) }),
    env: {
      COPILOT_OFFLINE: 'true',
      COPILOT_PROVIDER_BASE_URL: `${MODEL}/v1`,
      COPILOT_PROVIDER_API_KEY: KEY,
      COPILOT_MODEL: 'scripted',
    },
    command: [COPILOT, '-p', 'go'],
    modes: { 'yolo mode': ['--yolo'] },
    read: (path) => ({ name: 'view', args: { path } }),
    shell: (command) => ({ name: 'bash', args: { command, description: 'Run it' } }),
    mcp: (server, tool, args) => ({ name: `${server}-${tool}`, args }),
  },
  opencode: opencodeAt(MODEL),
};

export const isPresent = (name) => HOSTS[name].needs.every((path) => existsSync(path));
