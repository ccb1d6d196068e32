import { spawnSync } from 'node:child_process';
import { appendFileSync, chmodSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { HOSTS } from '../../src/hosts/index.ts';
import { CLI, cli, inHome, inProject, inUserHome, logEntries, writeConfig, writeFile } from '../support/carapace.js';

// With no PATH, the hosts of the machine that runs the tests are not found.
const run = (args, cwd) => cli(args, { env: { PATH: '' }, cwd });
const edit = (path, from, to) => writeFile(path, readFileSync(path, 'utf8').replace(from, to));
const editUser = (path, from, to) => () => edit(inUserHome(path), from, to);
const editLauncher = (from, to) => () => edit(inHome('bin/carapace'), from, to);
const plant = (path, text) => () => writeFile(inUserHome(path), text);

function connect(host) {
  // Otherwise each run of doctor starts a sandbox, to see which backend works on this machine.
  run(['config', 'set', 'sandbox.backend', 'host']);
  run(['install', host, '--yes']);
  if (host !== 'codex') return;
  const key = `${inUserHome('.codex/hooks.json')}:pre_tool_use:0:0`;
  appendFileSync(inUserHome('.codex/config.toml'), `[hooks.state."${key}"]\ntrusted_hash = "sha256:0"\n`);
}

function doctor(cwd) {
  const { status, stdout } = run(['doctor', '--json'], cwd);
  const report = JSON.parse(stdout);
  const all = [...report.findings, ...report.hosts.flatMap(({ findings }) => findings)];
  const idsOf = (wanted) => all.filter(({ severity }) => severity === wanted).map(({ id }) => id);
  for (const { fix } of all) expect(fix).not.toBe('');
  expect([status, report.ok]).toEqual(idsOf('fault').length > 0 ? [1, false] : [0, true]);
  return { ...report, faults: idsOf('fault'), warnings: idsOf('warning') };
}

test('with nothing connected there is no fault, and a host that is installed is pointed out', () => {
  expect(run(['doctor'])).toMatchObject({ status: 0, stdout: expect.stringContaining('no host is connected') });
  writeFile(inUserHome('.gemini/settings.json'), '{}');
  expect(doctor()).toMatchObject({ faults: [], warnings: ['not-connected'] });
});

test("every host's hook denies the canary, which leaves no trace; a real call does", () => {
  for (const host of HOSTS.map(({ name }) => name)) connect(host);
  const fresh = { connected: true, canary: 'denied', last_call: null };
  expect(doctor()).toMatchObject({ faults: [], hosts: HOSTS.map(() => fresh) });
  expect(logEntries().filter(({ kind }) => kind !== 'admin')).toEqual([]);

  const event = {
    hook_event_name: 'BeforeTool',
    session_id: 's',
    cwd: inProject(),
    tool_name: 'run_shell_command',
    tool_input: { command: 'ls' },
  };
  spawnSync(inHome('bin/carapace'), ['hook', 'gemini'], { input: JSON.stringify(event), env: { HOME: inUserHome() } });
  const { timestamp } = logEntries().at(-1);
  expect(doctor().hosts).toMatchObject(
    HOSTS.map(({ name }) => (name === 'gemini' ? { last_call: timestamp, findings: [] } : fresh)),
  );
  expect(run(['doctor']).stdout).toContain(`last real call: ${timestamp}`);
});

const CLAUDE = '.claude/settings.json';
const GEMINI = '.gemini/settings.json';
const OPENCLAW = '.openclaw/openclaw.json';

test.each([
  ['no onFailure', 'claude-code', editUser(CLAUDE, '"block"', '"continue"'), ['fails-open']],
  ['no closing exit', 'gemini', editUser(GEMINI, / \|\| \{.*\}"/, '"'), ['fails-open']],
  ['an async gate', 'claude-code', editUser(CLAUDE, '"onFailure"', '"async": true, "onFailure"'), ['fails-open']],
  ['a short timeout', 'gemini', editUser(GEMINI, '200000', '200'), ['hook-timeout']],
  ['a matcher', 'claude-code', editUser(CLAUDE, '"hooks": [', '"matcher": "Bash", "hooks": ['), ['hook-narrowed']],
  ['a hook whose reply is lost', 'claude-code', editUser(CLAUDE, '|| exit 2', '>/dev/null'), ['canary']],
  ['noise before the reply', 'gemini', editUser(GEMINI, '"command": "', '"command": "echo hello; '), ['canary']],
  ['a deleted gate', 'gemini', editUser(GEMINI, 'BeforeTool', 'Notification'), ['hook-missing']],
  ['overwritten settings', 'gemini', plant(GEMINI, '{}'), ['hook-missing']],
  ['a moved Node', 'gemini', editLauncher(/^node=.*/m, "node='/gone/node'"), expect.arrayContaining(['node-moved'])],
  ['a moved install', 'gemini', editLauncher(CLI, '/gone/index.js'), ['install-moved', 'canary']],
  ['an edited launcher', 'gemini', editLauncher('export', 'true; export'), ['launcher']],
  ['a deleted launcher', 'gemini', () => rmSync(inHome('bin/carapace')), ['launcher', 'canary']],
  ['a launcher that cannot run', 'gemini', () => chmodSync(inHome('bin/carapace'), 0o600), ['file-mode', 'canary']],
  ['a stale plugin', 'openclaw', plant('.carapace/openclaw-plugin/index.js', '// Older.'), ['plugin-stale']],
  ['a disabled plugin', 'openclaw', editUser(OPENCLAW, '"enabled": true', '"enabled": false'), ['settings-changed']],
  ['an allow list without it', 'openclaw', editUser(OPENCLAW, '"load"', 'allow: ["a"], "load"'), ['settings-changed']],
])('finds %s in %s, and install mends it', (_, host, damage, faults) => {
  connect(host);
  damage();
  expect(doctor().faults).toEqual(faults);
  expect(run(['doctor']).stdout).toContain(`carapace install ${host}`);
  connect(host);
  expect(doctor().faults).toEqual([]);
});

test.each([
  ['claude-code', 'project/.claude/settings.json', '{"disableAllHooks": true}'],
  ['claude-code', 'project/.claude/settings.local.json', '{"disableAllHooks": true}'],
  ['codex', 'project/.codex/config.toml', '[features]\nhooks = false'],
  ['gemini', 'project/.gemini/settings.json', '{"hooksConfig": {"enabled": false}}'],
])('finds that %s is switched off by %s, from inside that project only', (host, path, text) => {
  connect(host);
  writeFile(inUserHome(path), text);
  mkdirSync(inProject('src'));
  expect(doctor(inProject('src')).faults).toEqual(['hooks-off']);
  expect(doctor(inUserHome()).faults).toEqual([]);
  edit(inUserHome(path), /true|false/, (value) => String(value !== 'true'));
  expect(doctor().faults).toEqual([]);
});

test.each([
  ['hooks-off', 'claude-code', editUser(CLAUDE, '{', '{"disableAllHooks": true,')],
  ['hooks-off', 'codex', editUser('.codex/config.toml', /^/, 'features.hooks = false\n')],
  ['hooks-off', 'gemini', editUser(GEMINI, /\{(.*?"command": (".*?"))/s, '{"hooksConfig": {"disabled": [$2]},$1')],
  ['hooks-off', 'openclaw', editUser(OPENCLAW, '"load"', 'deny: ["carapace"], "load"')],
  ['hooks-off', 'openclaw', editUser(OPENCLAW, '"load"', 'enabled: false, "load"')],
  ['codex-untrusted', 'codex', editUser('.codex/config.toml', ':0:0', ':1:0')],
  ['codex-untrusted', 'codex', editUser('.codex/config.toml', 'trusted_hash', 'enabled = false\ntrusted_hash')],
  ['settings-ignored', 'claude-code', editUser(CLAUDE, '{', '{ // Mine')],
  ['settings-unreadable', 'gemini', editUser(GEMINI, '{', '{{')],
  ['config-unusable', 'gemini', () => writeConfig('{"security": ')],
  ['file-mode', 'gemini', () => chmodSync(inHome('.secret'), 0o644)],
  ['file-mode', 'gemini', () => chmodSync(inHome(), 0o755)],
  ['file-mode', 'gemini', () => chmodSync(inUserHome(GEMINI), 0o666)],
])('finds %s in %s (%#)', (id, host, damage) => {
  connect(host);
  damage();
  expect(doctor().faults).toEqual([id]);
});

test('trust that Codex cannot be asked about is a warning, not a clean bill', () => {
  connect('codex');
  expect(doctor()).toMatchObject({ faults: [], warnings: ['codex-trust-unknown'] });
});

test('a home that does not open is a finding, and the hosts are still examined', () => {
  connect('gemini');
  writeFile(inHome('.secret'), 'short');
  expect(doctor().faults).toEqual(['home-unusable', 'canary']);
});

test("a project's name cannot write to the terminal", () => {
  connect('claude-code');
  writeFile(inUserHome('a\u001b[2J/.claude/settings.json'), '{"disableAllHooks": true}');
  expect(run(['doctor'], inUserHome('a\u001b[2J')).stdout).toContain('a\\u{1b}[2J');
});
