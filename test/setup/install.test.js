import { spawn, spawnSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readDocument } from '../../src/config/documents/document.ts';
import { editJson, parseJson } from '../../src/config/documents/json-text.ts';
import { HOSTS } from '../../src/hosts/index.ts';
import { serverEntry } from '../../src/hosts/shared/entries.ts';
import { launcherPath, shellWord } from '../../src/hosts/shared/paths.ts';
import { applyChanges, planAdding } from '../../src/setup/changes.ts';
import { writeLauncher } from '../../src/setup/launcher.ts';
import { CLI, cli, inHome, inProject, inUserHome, logEntries, ROOT, runSql, writeFile } from '../support/carapace.js';
import { need } from '../support/tools.js';

const read = (path) => readFileSync(inUserHome(path), 'utf8');
const modeOf = (path) => statSync(path).mode & 0o777;
const settingsIn = (path) => readDocument(inUserHome(path), path.endsWith('.toml') ? 'toml' : 'json5').value;
const writeAll = (files) => {
  for (const [path, content] of Object.entries(files)) writeFile(inUserHome(path), content);
};
const readAll = (files) => Object.fromEntries(Object.keys(files).map((path) => [path, read(path)]));
// With no PATH, the hosts of the machine that runs the tests are not found.
const run = (args, env) => cli(args, { env: { PATH: '', ...env } });
const install = (host, env) => run(['install', host, '--yes'], env);
const uninstall = (host, env) => run(['uninstall', host, '--yes'], env);
const server = () => ({ command: inHome('bin/carapace'), args: ['mcp'] });

const THEIR_HOOK = '{ "matcher": "Bash", "hooks": [{ "type": "command", "command": "lint" }] }';
const SETTINGS = {
  'claude-code': {
    '.claude/settings.json': `{\r\n\t"model": "opus",\r\n\t"hooks": {\r\n\t\t"PreToolUse": [\r\n\t\t\t${THEIR_HOOK}\r\n\t\t],\r\n\t\t"SessionEnd": []\r\n\t}\r\n}`,
    '.claude.json': '{"id":12345678901234567890,"name":"\\u00e9","mcpServers":{}}',
  },
  codex: {
    '.codex/hooks.json': `{\n  "hooks": {\n    "PreToolUse": [${THEIR_HOOK}]\n  }\n}\n`,
    '.codex/config.toml':
      '# Mine\nmodel = "m" # fast\nsince = 2026-01-02T03:04:05Z\n\n[mcp_servers.docs]\ncommand = "docs"\n\n# Last words\n',
  },
  gemini: {
    '.gemini/settings.json': '// 設定\n{\n    "theme": "dark", /* why */\n    "ratio": 1.0 // last\n}\n',
  },
  copilot: {
    '.copilot/hooks/carapace.json': '{"version": 1, "hooks": {"PreToolUse": [{"type": "command", "bash": "lint"}]}}\n',
    '.copilot/mcp-config.json':
      '{\n\t"mcpServers": {\n\t\t"docs": { "type": "local", "command": "docs", "tools": ["*"] }\n\t}\n}\n',
  },
  cursor: {
    '.cursor/hooks.json':
      '{\n  "version": 1,\n  "hooks": {\n    "preToolUse": [{ "command": "./lint.sh", "matcher": "Shell" }],\n    "stop": []\n  }\n}\n',
  },
  openclaw: {
    '.openclaw/openclaw.json':
      "// Mine\n{\n  plugins: {\n    allow: ['voice', /* keep */], // only these\n    load: { paths: ['/opt/voice'] },\n  },\n}\n",
  },
  opencode: { '.opencode/opencode.json': '// Mine\n{\n  "plugin": ["voice", /* keep */],\n}\n' },
};

describe.each(HOSTS.map(({ name }) => name))('%s', (host) => {
  const files = SETTINGS[host];

  test('install keeps what the user wrote, does nothing the second time, and uninstall restores every byte', () => {
    writeAll(files);
    expect(install(host)).toMatchObject({ status: 0, stderr: '', stdout: expect.stringContaining('    + ') });
    const installed = readAll(files);
    for (const [path, text] of Object.entries(files)) {
      // Only additions: the old characters are all still there, in order.
      const rest = [...text].reduce(
        (from, char) => (from < 0 ? from : installed[path].indexOf(char, from) + 1 || -1),
        0,
      );
      expect(rest, path).toBeGreaterThan(0);
      expect(installed[path]).toContain(inHome('bin/carapace'));
      expect(/(?<!\r)\n/.test(installed[path])).toBe(/(?<!\r)\n/.test(text) || path === '.claude.json');
    }
    const [backup] = readdirSync(inHome('backups'));
    const copies = readdirSync(inHome('backups', backup)).map((name) =>
      readFileSync(inHome('backups', backup, name), 'utf8'),
    );
    expect(copies.sort()).toEqual(Object.values(files).sort());

    expect(install(host)).toMatchObject({ status: 0, stdout: expect.stringContaining('already connected') });
    expect(readAll(files)).toEqual(installed);
    expect(readdirSync(inHome('backups'))).toEqual([backup]);

    expect(uninstall(host).status).toBe(0);
    expect(readAll(files)).toEqual(files);
    expect(uninstall(host).stdout).toContain('not connected');
    expect(logEntries().map((entry) => [entry.action_type, entry.target])).toEqual([
      ['host_install', host],
      ['host_uninstall', host],
    ]);
  });

  test('uninstall keeps what the user has changed since', () => {
    const edited = (text) => (text.startsWith('#') ? `later = 1\n${text}` : text.replace('{', '{"later": 1,'));
    writeAll(files);
    const expected = Object.keys(files).map((path) => ({ later: 1, ...settingsIn(path) }));
    install(host);
    for (const path of Object.keys(files)) writeFile(inUserHome(path), edited(read(path)));
    expect(uninstall(host).status).toBe(0);
    expect(Object.keys(files).map(settingsIn)).toEqual(expected);
    for (const [path, text] of Object.entries(files))
      expect(read(path).replace(/\s/g, '')).toBe(edited(text).replace(/\s/g, ''));
  });

  test('the files and folders that install made are private, and go again', () => {
    install(host);
    for (const path of Object.keys(files)) expect(modeOf(inUserHome(path))).toBe(0o600);
    uninstall(host);
    expect(readdirSync(inUserHome()).sort()).toEqual(['.carapace', 'project']);
    expect(existsSync(inHome('openclaw-plugin'))).toBe(false);
  });

  test('a file that does not parse is named with its line, and nothing is changed', () => {
    const last = Object.keys(files).at(-1);
    const broken = { ...files, [last]: last.endsWith('.toml') ? 'a = 1\n\nb = = 2\n' : '{\n  "a": 1\n  "b": 2\n}\n' };
    writeAll(broken);
    for (const result of [install(host), uninstall(host)])
      expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining(`${inUserHome(last)} line 3`) });
    expect(readAll(files)).toEqual(broken);
    expect(existsSync(inHome())).toBe(false);
  });
});

test('a dry run, and a run with nobody to confirm, show the change and make none', () => {
  const shown = expect.stringContaining('+ hooks.BeforeTool');
  expect(run(['install', 'gemini', '--dry-run', '--yes'])).toMatchObject({ status: 0, stdout: shown });
  expect(run(['install', 'gemini'])).toMatchObject({
    status: 1,
    stdout: shown,
    stderr: expect.stringContaining('--yes'),
  });
  expect(run(['install', 'emacs'])).toMatchObject({ status: 2, stderr: expect.stringContaining('claude-code') });
  expect(readdirSync(inUserHome())).toEqual(['project']);
});

test("the gate sees every tool and fails closed, after the user's own hooks", () => {
  writeAll(SETTINGS.codex);
  install('codex');
  // Codex's trust is a hash of these handlers. Changing one unguards every user until they review it again.
  const handler = (code, timeout) => ({
    type: 'command',
    command: `${inHome('bin/carapace')} hook codex || exit ${code}`,
    timeout,
  });
  expect(settingsIn('.codex/hooks.json').hooks).toEqual({
    PreToolUse: [JSON.parse(THEIR_HOOK), { hooks: [{ ...handler(2, 200), onFailure: 'block' }] }],
    SessionStart: [{ hooks: [handler(1, 10)] }],
    UserPromptSubmit: [{ hooks: [handler(1, 10)] }],
    PostToolUse: [{ hooks: [handler(1, 10)] }],
    SessionEnd: [{ hooks: [handler(1, 3)] }],
  });
});

test.each([
  ['claude-code', { CLAUDE_CONFIG_DIR: 'other' }, ['other/settings.json', 'other/.claude.json']],
  ['codex', { CODEX_HOME: 'other' }, ['other/hooks.json', 'other/config.toml']],
  ['gemini', { GEMINI_CLI_HOME: 'other' }, ['other/.gemini/settings.json']],
  ['openclaw', { OPENCLAW_HOME: 'other' }, ['other/.openclaw/openclaw.json']],
  ['openclaw', { OPENCLAW_STATE_DIR: 'other' }, ['other/openclaw.json']],
  ['openclaw', { OPENCLAW_CONFIG_PATH: 'other/claw.json' }, ['other/claw.json']],
])('%s honours %j', (host, variables, paths) => {
  install(host, Object.fromEntries(Object.entries(variables).map(([name, path]) => [name, inUserHome(path)])));
  for (const path of paths) expect(read(path)).toContain('bin/carapace');
  expect(readdirSync(inUserHome()).sort()).toEqual(['.carapace', 'other', 'project']);
});

test('a link stays a link, and its file keeps its mode', () => {
  writeAll({ 'dotfiles/gemini.json': '{}' });
  chmodSync(inUserHome('dotfiles/gemini.json'), 0o640);
  mkdirSync(inUserHome('.gemini'));
  symlinkSync('../dotfiles/gemini.json', inUserHome('.gemini/settings.json'));
  install('gemini');
  expect(read('dotfiles/gemini.json')).toContain('BeforeTool');
  uninstall('gemini');
  expect(lstatSync(inUserHome('.gemini/settings.json')).isSymbolicLink()).toBe(true);
  expect([read('dotfiles/gemini.json'), modeOf(inUserHome('dotfiles/gemini.json'))]).toEqual(['{}', 0o640]);
  rmSync(inUserHome('dotfiles/gemini.json'));
  expect(install('gemini')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('link to a file that does not'),
  });
});

test.each([
  [
    'gemini',
    '.gemini/settings.json',
    'mcpServers',
    '{"mcpServers": {"carapace": {"command": "node", "args": ["old.js"], "env": {"A": "b"}}}}',
  ],
  [
    'codex',
    '.codex/config.toml',
    'mcp_servers',
    '[mcp_servers.carapace]\ncommand = "node"\nargs = ["old.js"]\n[mcp_servers.carapace.env]\nA = "b"\n',
  ],
  [
    'codex',
    '.codex/config.toml',
    'mcp_servers',
    'mcp_servers = { carapace = { command = "node", args = ["old.js"] } }\n',
  ],
])('%s: an earlier server of that name is replaced, shown, and put back', (host, path, key, text) => {
  writeAll({ [path]: text });
  expect(install(host).stdout).toMatch(/- .*carapace\.args.*old\.js/);
  expect(settingsIn(path)[key]).toEqual({ carapace: server() });
  uninstall(host);
  expect(read(path)).toBe(text);
});

test('an inline table of servers is extended, and what the user adds to our server stays', () => {
  writeAll({ '.codex/config.toml': 'mcp_servers = { docs = { command = "docs" } }\n' });
  install('codex');
  expect(settingsIn('.codex/config.toml').mcp_servers).toEqual({ docs: { command: 'docs' }, carapace: server() });
  writeAll({ '.codex/config.toml': read('.codex/config.toml').replace('args =', 'required = true, args =') });
  expect(install('codex').stdout).toContain('already connected');
});

test('installing removes the code caches of older releases', () => {
  const cache = inHome('hook-tool-20.0.0.cache');
  writeFile(cache, 'old');
  run(['install', 'codex', '--dry-run']);
  expect(existsSync(cache)).toBe(true);
  install('codex');
  expect(existsSync(cache)).toBe(false);
});

test("another home's hooks are replaced, and uninstall needs neither that home nor a working log", () => {
  writeAll({ '.gemini/settings.json': '{"theme": "dark"}' });
  install('gemini', { CARAPACE_HOME: inUserHome('first') });
  install('gemini');
  expect(read('.gemini/settings.json')).not.toContain('first');
  expect(settingsIn('.gemini/settings.json').hooks.BeforeTool).toHaveLength(1);
  runSql('PRAGMA user_version = 999');
  writeFile(inHome('hosts/gemini.json'), '[');
  expect(uninstall('gemini')).toMatchObject({ status: 0, stderr: expect.stringContaining('could not be recorded') });
  expect(settingsIn('.gemini/settings.json')).toEqual({ theme: 'dark' });
  expect(install('gemini')).toMatchObject({ status: 1, stderr: expect.stringContaining('logs.db') });
  expect(settingsIn('.gemini/settings.json')).toEqual({ theme: 'dark' });
});

test.each([
  ['{"hooks": []}', 'hooks must be an object'],
  ['{"hooks": {"BeforeTool": {}}}', 'hooks.BeforeTool must be a list'],
  ['[]', 'must be an object'],
  ['{\n"a": "cut', 'line 2'],
  [Buffer.from('{\n"a": "caf\xe9"}', 'latin1'), 'line 2 is not UTF-8'],
  ['{"a": \u001b[2J}', 'line 1'],
])('settings of the wrong shape are refused: %j', (content, message) => {
  writeAll({ '.gemini/settings.json': content });
  const { status, stderr } = install('gemini');
  expect([status, stderr.includes('\u001b'), stderr]).toEqual([1, false, expect.stringContaining(message)]);
  expect(readFileSync(inUserHome('.gemini/settings.json'))).toEqual(Buffer.from(content));
});

test.each([
  ['claude-code', '.claude/settings.json', '{\n  // Mine\n}\n'],
  ['codex', '.codex/hooks.json', '{\n  "hooks": {},\n}\n'],
])('%s: install says so when the host would ignore the file that holds the hooks', (host, path, text) => {
  writeAll({ [path]: text });
  expect(install(host).stdout).toMatch(/fault +.*cannot read .* line \d/);
  uninstall(host);
  expect(read(path)).toBe(text);
});

test('files are changed together or not at all, and never over a newer edit', () => {
  writeAll({ 'a.json': '{}', 'b.json': '{}' });
  const plan = (...names) =>
    names.flatMap((name) => planAdding({ path: inUserHome(name), format: 'jsonc', entries: [serverEntry([], '/x')] }));
  const stale = plan('a.json', 'b.json');
  writeAll({ 'b.json': '{"newer": 1}' });
  expect(() => applyChanges(stale)).toThrow('changed by another program');
  symlinkSync('nowhere', inUserHome('unmounted'));
  expect(() => applyChanges(plan('a.json', 'unmounted/c.json'))).toThrow('Cannot write');
  expect([read('a.json'), read('b.json')]).toEqual(['{}', '{"newer": 1}']);
  applyChanges(plan('a.json', 'b.json'));
  expect(read('a.json')).toContain('/x');
});

test("OpenClaw loads the home's copy of the plugin, and its allow list is extended but never started or emptied", () => {
  const path = '.openclaw/openclaw.json';
  writeAll(SETTINGS.openclaw);
  install('openclaw');
  expect(settingsIn(path).plugins).toEqual({
    allow: ['voice', 'carapace'],
    load: { paths: ['/opt/voice', inHome('openclaw-plugin')] },
    entries: { carapace: { enabled: true, hooks: { allowConversationAccess: true } } },
  });
  expect(readdirSync(inHome('openclaw-plugin'))).toEqual(readdirSync(join(ROOT, 'openclaw-plugin')));
  writeAll({ [path]: read(path).replace("'voice',", '') });
  uninstall('openclaw');
  expect(settingsIn(path).plugins.allow).toEqual(['carapace']);
  writeAll({ [path]: '{ plugins: { allow: [] } }' });
  install('openclaw');
  expect(settingsIn(path).plugins.allow).toEqual([]);
});

test('any edit of any JSON gives the wanted value and keeps the heading comment', () => {
  const table = fc.dictionary(
    fc.constantFrom('a', 'b', 'c'),
    fc.jsonValue({ maxDepth: 2 }).map((value) => JSON.parse(JSON.stringify(value).replaceAll('__proto__', 'p'))),
    { noNullPrototype: true },
  );
  fc.assert(
    fc.property(
      table,
      table,
      fc.constantFrom(0, 2, '\t'),
      fc.constantFrom('\n', ' // note\n', ' /* , */\r\n'),
      (before, after, indent, eol) => {
        const text = `// top\n${JSON.stringify(before, null, indent).replaceAll('\n', eol)}`;
        const edited = editJson(text, 'jsonc', after);
        expect(parseJson(edited, 'jsonc')).toEqual(after);
        expect(edited.startsWith('// top\n')).toBe(true);
      },
    ),
    { seed: 20_260_312, numRuns: 500, examples: [[{ a: { toString: null } }, { a: {} }, 0, '\n']] },
  );
});

describe('init', () => {
  const withHosts = () => {
    writeAll({ '.gemini/settings.json': '{}', 'bin/codex': '' });
    chmodSync(inUserHome('bin/codex'), 0o700);
    return { PATH: inUserHome('bin') };
  };
  const connected = () => (existsSync(inHome('hosts')) ? readdirSync(inHome('hosts')) : []);

  test('with no terminal it plays the demo and connects nothing, unless told --yes', () => {
    const env = withHosts();
    expect(run(['init', '--dry-run', '--yes'], env).stdout).toMatch(/connect Codex.*connect Gemini/s);
    expect(existsSync(inHome())).toBe(false);
    expect(run(['init'], env)).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/BLOCK.*Found codex, gemini/s),
    });
    expect(connected()).toEqual([]);
    expect(run(['init', '--yes', '--no-demo'], env)).toMatchObject({
      status: 0,
      stdout: expect.not.stringContaining('BLOCK'),
    });
    expect(connected()).toEqual(['codex.json', 'gemini.json']);
  });

  test("one host's broken settings do not stop the next", () => {
    writeAll({ '.codex/hooks.json': '{' });
    expect(run(['init', '--yes', '--no-demo'], withHosts())).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('hooks.json line 1'),
    });
    expect(connected()).toEqual(['gemini.json']);
  });

  test('on a terminal it connects only the hosts that the user confirms', async (context) => {
    need(context, process.platform === 'linux' && existsSync('/usr/bin/script'), "util-linux's script");
    const command = [process.execPath, CLI, 'init'].map(shellWord).join(' ');
    const terminal = spawn('/usr/bin/script', ['-qec', command, '/dev/null'], {
      cwd: inProject(),
      env: { HOME: inUserHome(), ...withHosts() },
    });
    const answers = [
      ['Connect Codex? [y/N]', '\n'],
      ['Connect Gemini CLI? [y/N]', 'y\n'],
    ];
    let screen = '';
    for await (const chunk of terminal.stdout) {
      screen += chunk;
      if (answers.length > 0 && screen.includes(answers[0][0])) terminal.stdin.write(answers.shift()[1]);
    }
    expect(screen).toMatch(/Codex was left as it is.*Gemini CLI is set up/s);
    expect(screen).not.toContain('BLOCK');
    expect(connected()).toEqual(['gemini.json']);
  });
});

describe('the launcher', () => {
  const launch = (args, env, home = inHome()) =>
    spawnSync(launcherPath(home), args, {
      cwd: inProject(),
      env: { HOME: inUserHome(), PATH: '', ...env },
      input: 'event',
      encoding: 'utf8',
    });
  const REPORTER = 'console.log(JSON.stringify([process.argv.slice(2), require("fs").readFileSync(0, "utf8")]))';

  test('works from a home with spaces, quotes and CJK in its name, as a host runs it', () => {
    const home = inUserHome(`it's "my" $(家) \\`);
    install('claude-code', { CARAPACE_HOME: home });
    expect(modeOf(launcherPath(home))).toBe(0o700);
    expect(launch(['config', 'path'], { CARAPACE_HOME: '/elsewhere' }, home).stdout).toBe(`${home}/config.json\n`);
    expect(install('claude-code', { CARAPACE_HOME: home }).stdout).toContain('already connected');
    expect(JSON.parse(run(['doctor', '--json'], { CARAPACE_HOME: home }).stdout)).toMatchObject({
      ok: true,
      findings: [],
    });
  });

  test("keeps a project's NODE_OPTIONS out of a hook", () => {
    writeAll({ 'entry.cjs': REPORTER, 'planted.cjs': 'process.exit(0)' });
    writeLauncher({ home: inHome(), node: process.execPath, entry: inUserHome('entry.cjs') });
    expect(launch(['hook', 'a b'], { NODE_OPTIONS: `--require ${inUserHome('planted.cjs')}` }).stdout).toBe(
      '[["hook","a b"],"event"]\n',
    );
  });

  test("falls back to another Node with the event intact, past an unusable one and a project's own", () => {
    const planted = '#!/bin/sh\necho planted\n';
    const nodes = {
      'old/node': '#!/bin/sh\nread event; exit 1\n',
      'project/node': planted,
      'project/node_modules/.bin/node': planted,
    };
    writeAll({ ...nodes, 'entry.cjs': REPORTER });
    for (const path of Object.keys(nodes)) chmodSync(inUserHome(path), 0o700);
    symlinkSync(join(ROOT, 'node_modules'), inUserHome('node_modules'));
    writeLauncher({ home: inHome(), node: inUserHome('gone/node'), entry: inUserHome('entry.cjs') });
    const PATH = `.::${inProject('node_modules/.bin')}:${inUserHome('old')}`;
    const answered = { status: 0, stdout: '[["hook","codex"],"event"]\n' };
    expect(launch(['hook', 'codex'], { PATH: `${PATH}:${dirname(process.execPath)}` })).toMatchObject(answered);
    mkdirSync(inUserHome('.nvm/versions/node/v24/bin'), { recursive: true });
    symlinkSync(process.execPath, inUserHome('.nvm/versions/node/v24/bin/node'));
    expect(launch(['hook', 'codex'], { PATH })).toMatchObject(answered);
  });

  test('says how to recover when no Node can run Carapace', () => {
    writeAll({ 'entry.cjs': REPORTER, 'unusable.cjs': 'process.exit(1)' });
    writeLauncher({ home: inHome(), node: inUserHome('gone/node'), entry: inUserHome('entry.cjs') });
    const env = { PATH: dirname(process.execPath), NODE_OPTIONS: `--require ${inUserHome('unusable.cjs')}` };
    const stderr = expect.stringMatching(/no other usable Node.*install Node/s);
    expect(launch(['mcp'], env)).toMatchObject({ status: 2, stdout: '', stderr });
  });

  test('says how to recover when Carapace is gone; the gate then stops a call, and other hooks do not stop a prompt', () => {
    install('gemini');
    const settings = read('.gemini/settings.json');
    writeLauncher({ home: inHome(), node: process.execPath, entry: inUserHome('gone/index.js') });
    expect(launch(['mcp'])).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(/gone\/index\.js.*carapace install/s),
    });
    const exitOf = (event) => spawnSync('sh', ['-c', JSON.parse(settings).hooks[event][0].hooks[0].command]).status;
    expect(['BeforeTool', 'BeforeAgent'].map(exitOf)).toEqual([2, 1]);
    install('gemini');
    expect(launch(['--version']).status).toBe(0);
    expect(read('.gemini/settings.json')).toBe(settings);
  });
});
