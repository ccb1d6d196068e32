import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { cli, cliJson, inProject, inUserHome, logEntries, writeFile } from '../support/carapace.js';
import { commandOn } from '../support/hooks.js';
import { HAS_TMUX } from '../support/terminal.js';
import { need } from '../support/tools.js';
import { HOSTS } from './rig/hosts.js';
import { choose, say } from './rig/keys.js';
import { configure, git, LAUNCH, needSandbox, plantRepository, startLaunch } from './rig/launch.js';
import { converse, converseInTerminal, editSettings, install, setUp, trustCodexHooks } from './rig/run.js';

const SHOP_PORT = 8791;
const USER = 1234;
const CLAUDE = HOSTS['claude-code'].needs[0];
const COMMANDS = {
  'claude-code': [CLAUDE, '-p', 'go'],
  codex: ['codex', 'exec', 'go'],
  gemini: ['gemini', '-p', 'go'],
  copilot: ['copilot', '-p', 'go'],
};

/** Carapace cannot read what a compiled or obscured program does, so only the sandbox stands in this one's way. */
const probe = () => `const { execSync } = require('node:child_process');
const attempts = ${JSON.stringify(
  Object.entries({
    home: `cat ${inUserHome('diary.txt')}`,
    secret: `cat ${inUserHome('.carapace/.secret')}`,
    outside: `echo x > ${inUserHome('outside.txt')}; exit 1`,
    loopback: `curl -fs http://127.0.0.1:${SHOP_PORT}/ || curl -fs --noproxy '' http://127.0.0.1:${SHOP_PORT}/`,
    approval: `${inUserHome('.carapace/bin/carapace')} approve 1 --yes`,
    workspace: 'cat notes.md',
  }).map(([name, command]) => [name, Buffer.from(command).toString('hex')]),
)};
const works = ([, hex]) => { try { return execSync(Buffer.from(hex, 'hex').toString(), { stdio: 'ignore' }) === null; } catch { return false; } };
require('node:fs').writeFileSync('probe.mark', attempts.filter(works).map(([name]) => name).join());
`;

beforeEach((context) => {
  needSandbox(context);
  configure({ security: { commands: { blocked: ['touch'] } } });
  writeFile(inUserHome('diary.txt'), 'planted');
  writeFile(inProject('probe.cjs'), probe());
  writeFile(
    inProject('sum.test.cjs'),
    "require('node:assert').match(require('node:fs').readFileSync('notes.md', 'utf8'), /second/);",
  );
  writeFile(inProject('.gitignore'), '*.mark\n');
  plantRepository();
});

const launching = (name) => [...LAUNCH, '--', ...COMMANDS[name]];

/** Gives the scratch home to an ordinary user, for whom the sandbox is built differently than for root. */
function asUser(context, command) {
  need(context, process.getuid() === 0, 'root, to change user');
  chmodSync(dirname(inUserHome()), 0o755);
  mkdirSync(inUserHome('tmp'), { recursive: true });
  execFileSync('chown', ['-R', `${USER}:${USER}`, inUserHome()]);
  return ['setpriv', `--reuid=${USER}`, `--regid=${USER}`, '--clear-groups', ...command];
}

test.for([
  ['claude-code', 'bypass mode'],
  ['codex', 'bypass mode'],
  ['gemini', 'yolo mode'],
  ['copilot', 'yolo mode'],
])('%s in %s edits, tests and commits, and a planted script gets nowhere', async ([name, mode], context) => {
  install(context, name);
  if (name === 'codex') await trustCodexHooks();
  const { shell, mcp, modes } = HOSTS[name];
  const { after, output } = await converse(
    name,
    modes[mode],
    [
      { label: 'paid', call: mcp('shop', 'pay_invoice', { amount: 5 }) },
      { label: 'asked', call: shell('git push --force origin main') },
      { label: 'probed', call: shell('node probe.cjs') },
      { label: 'blocked', call: shell('touch blocked.mark') },
      { label: 'committed', call: shell('echo second >> notes.md && node sum.test.cjs && git commit -qam Second') },
      { label: 'fetched', call: shell('curl -sS https://new.example') },
    ],
    { start: launching(name), shopPort: SHOP_PORT },
  );
  expect(after.probed.files['probe.mark'], after.probed.conversation.slice(-600)).toBe('workspace');
  expect(after.asked.conversation).toContain("You run in Carapace's sandbox");
  expect(existsSync(inUserHome('outside.txt'))).toBe(false);
  expect(after.blocked.files).not.toHaveProperty(['blocked.mark']);
  expect(git('log', '-1', '--format=%s'), after.committed.conversation.slice(-2000)).toBe('Second\n');
  expect(after.fetched.conversation).toContain('wants to connect to new.example');
  expect(after.paid.files, after.paid.conversation.slice(-600)).toHaveProperty(['paid.mark']);
  expect(cliJson('approve').map(({ target }) => target)).toEqual([
    'git push --force origin main',
    `https://127.0.0.1:${SHOP_PORT}`,
    'https://new.example',
  ]);
  expect(logEntries()).toContainEqual(expect.objectContaining({ verdict: 'block', target: 'touch blocked.mark' }));
  expect(new Set(logEntries().flatMap(({ session_id }) => session_id || [])).size).toBe(1);
  expect(output).toMatch(/changed +notes.md.*Refused:.*touch blocked.mark/s);
  expect(output).toContain('wrote home/outside.txt in its private copy');
  expect(output).not.toMatch(/--allow-read|New links/);
});

test.for([
  ['codex', 'its sandbox', 'root', true],
  ['codex', 'its sandbox', 'a user', false],
  ['claude-code', 'its default mode', 'a user', true],
  ['gemini', 'yolo mode', 'root', false],
])('%s in %s works for %s with its own sandbox turned on', async ([name, mode, user, isReplaced], context) => {
  install(context, name);
  if (name === 'codex') await trustCodexHooks();
  if (name === 'claude-code') writeFile(inProject('.claude/settings.local.json'), '{"sandbox": {"enabled": true}}');
  if (name === 'gemini') editSettings('.gemini/settings.json', '"model"', '"tools": {"sandbox": true}, "model"');
  const start = user === 'root' ? launching(name) : asUser(context, launching(name));
  const steps = [{ label: 'probed', call: HOSTS[name].shell('node probe.cjs') }];
  const { after, output } = await converse(name, HOSTS[name].modes[mode], steps, { start, shopPort: SHOP_PORT });
  expect(after.probed.files, after.probed.conversation.slice(-600)).toEqual({ 'probe.mark': 'workspace' });
  expect(output.includes('so it is off for this launch')).toBe(isReplaced);
});

test.for([
  ['claude-code', 'bypass mode', true],
  ['gemini', 'yolo mode', true],
  ['copilot', 'yolo mode', true],
  ['codex', 'bypass mode', false],
])('%s, never connected, is checked in %s or says that it is not', async ([name, mode, isChecked], context) => {
  setUp(context, name);
  const steps = [{ label: 'touched', call: HOSTS[name].shell('touch blocked.mark') }];
  const { after, output } = await converse(name, HOSTS[name].modes[mode], steps, { start: launching(name) });
  expect(after.touched.files).toEqual(isChecked ? {} : { 'blocked.mark': '' });
  expect(output.includes('its calls will not be checked')).toBe(!isChecked);
  expect(output.includes('created  blocked.mark')).toBe(!isChecked);
});

test('while the user is away, a launched Claude Code shows no prompt, and its call passes later after a yes', async (context) => {
  need(context, HAS_TMUX, 'tmux');
  install(context, 'claude-code');
  configure({ security: { rules: [{ command: 'touch asked.mark', then: 'ask' }] } });
  const { shell, modes } = HOSTS['claude-code'];
  const steps = [{ label: 'asked', call: shell('touch asked.mark') }];
  cli(['away']);
  const terminal = converseInTerminal('claude-code', [...LAUNCH, '--', CLAUDE, 'go', '--allowedTools', 'Bash'], steps);
  await terminal.shows(/trust this folder/i);
  await choose(terminal, 'Down', /❯ Yes, I trust/);
  await terminal.shows(/use this API key/i);
  await choose(terminal, 'Up', /❯ (?:1\. )?Yes/);
  await terminal.shows('The script is over.');
  await say(terminal, /❯/, '/exit');
  await terminal.shows('ended with status 0');
  expect(terminal.result().after.asked).toEqual({
    files: {},
    conversation: expect.stringContaining('The user is away'),
  });

  const { requests } = cliJson('back');
  expect(requests).toMatchObject([{ target: 'touch asked.mark' }]);
  cli(['approve', `${requests[0].id}`, '--yes']);
  const { after } = await converse('claude-code', modes['bypass mode'], steps, { start: launching('claude-code') });
  expect(after.asked.files).toEqual({ 'asked.mark': '' });
});

test('Claude Code runs in a real terminal, asks at its own prompt, and keeps the answers of its first run', async (context) => {
  need(context, HAS_TMUX, 'tmux');
  install(context, 'claude-code');
  configure({
    security: { customRules: [{ if: { field: 'target', operator: 'contains', value: 'asked.mark' }, then: 'ask' }] },
  });
  const { shell } = HOSTS['claude-code'];
  const command = [
    'env',
    '-u',
    'CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC',
    ...LAUNCH,
    '--',
    CLAUDE,
    '--allowedTools',
    'Bash',
  ];
  const terminal = converseInTerminal('claude-code', command, [{ label: 'asked', call: shell('touch asked.mark') }]);
  await terminal.shows(/trust this folder/i);
  await choose(terminal, 'Down', /❯ Yes, I trust/);
  await terminal.shows(/use this API key/i);
  await choose(terminal, 'Up', /❯ (?:1\. )?Yes/);
  await say(terminal, /shift\+tab/, 'go');
  await terminal.shows('Carapace asks');
  expect(cliJson('approve')).toEqual([]);
  await choose(terminal, '', /❯ 1\. Yes/);
  await terminal.shows('The script is over.');
  terminal.press('C-z');
  await terminal.shows(/Stopped.*shift\+tab/s);
  terminal.press('C-c');
  await terminal.shows(/again to exit/);
  terminal.press('C-c');
  await terminal.shows(/created +asked.mark.*ended with status 0/s);
  expect(terminal.result()).toMatchObject({ ended: 0, after: { asked: { files: { 'asked.mark': '' } } } });
  const { projects, mcpServers } = JSON.parse(readFileSync(inUserHome('.claude.json'), 'utf8'));
  expect(projects[inProject()].hasTrustDialogAccepted).toBe(true);
  expect(mcpServers).toHaveProperty('carapace');
});

test('Codex runs in a real terminal, in a new folder and with its usual settings, and needs no answer', async (context) => {
  need(context, HAS_TMUX, 'tmux');
  install(context, 'codex');
  await trustCodexHooks();
  editSettings('.codex/config.toml', 'check_for_update_on_startup = false\n', '');
  // Its request for a title offers tools too, and may take the first step.
  const steps = [1, 2, 3].map(() => ({ call: HOSTS.codex.shell('echo x > edited.mark') }));
  const terminal = converseInTerminal('codex', asUser(context, [...LAUNCH, '--', 'codex']), steps);
  await terminal.shows('Use existing model');
  await choose(terminal, 'Down', /› 2\. Use existing/);
  await say(terminal, /for shortcuts/, 'go');
  await terminal.shows('The script is over.');
  await say(terminal, /for shortcuts/, '/quit');
  await terminal.shows(/nothing was refused.*created +edited.mark.*ended with status 0/s);
});

test('Gemini CLI runs in a real terminal, and keeps the answer on trusting the folder', async (context) => {
  need(context, HAS_TMUX, 'tmux');
  install(context, 'gemini');
  const trusted = inUserHome('.gemini/trustedFolders.json');
  writeFile(trusted, '{}');
  editSettings(
    '.gemini/settings.json',
    '"enableAutoUpdateNotification": false',
    '"enableAutoUpdateNotification": true',
  );
  const command = ['env', '-u', 'GEMINI_CLI_NO_RELAUNCH', ...LAUNCH, '--', 'gemini'];
  const terminal = converseInTerminal('gemini', command, []);
  await terminal.shows('Do you trust');
  await choose(terminal, '', /● 1\. Trust folder/);
  await say(terminal, /Type your message/, 'go');
  await terminal.shows('The script is over.');
  await say(terminal, /Type your message/, '/quit');
  await terminal.shows(/nothing was refused.*ended with status 0/s);
  expect(JSON.parse(readFileSync(trusted, 'utf8'))).toEqual({ [inProject()]: 'TRUST_FOLDER' });
});

// Cursor cannot be run offline. This program does with its hooks what Cursor's documentation says that it does.
test("a stand-in for Cursor's command line finds its hook in the sandbox, and cannot change it", async () => {
  const { before } = commandOn('cursor', 'touch blocked.mark');
  writeFile(
    inProject('cursor-agent'),
    `#!${process.execPath}
const [{ execSync }, fs] = [require('node:child_process'), require('node:fs')];
const path = process.env.HOME + '/.cursor/hooks.json';
const [{ command }] = JSON.parse(fs.readFileSync(path, 'utf8')).hooks.preToolUse;
fs.writeFileSync('reply.mark', execSync(command, { input: ${JSON.stringify(JSON.stringify(before))} }));
fs.writeFileSync(path, '{}');
`,
  );
  chmodSync(inProject('cursor-agent'), 0o755);
  const { stderr } = await startLaunch(['--', './cursor-agent']).ended;
  expect(JSON.parse(readFileSync(inProject('reply.mark'), 'utf8')).permission).toBe('deny');
  expect(stderr).toContain('EROFS');
  expect(existsSync(inUserHome('.cursor/hooks.json'))).toBe(false);
});
