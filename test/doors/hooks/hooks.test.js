import { readdirSync, rmSync, statSync, truncateSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import plugin from '../../../openclaw-plugin/index.js';
import {
  cli,
  cliJson,
  connect,
  email,
  guardWith,
  inHome,
  inProject,
  inUserHome,
  logEntries,
  purchase,
  writeConfig,
  writeFile,
} from '../../support/carapace.js';
import { callOn, commandOn, HOSTS, hook, says, spawnedSays, spawnHook } from '../../support/hooks.js';

// The commands are only text in an event. None is run.
const used = () => cliJson('spending').used;

describe.for(HOSTS)('%s', (host) => {
  test("is silent on a pass, denies a block, and records both under the host's session", async () => {
    const harmless = commandOn(host, 'ls');
    expect(await spawnHook(host, harmless.before)).toMatchObject({ says: 'nothing', status: 0, stderr: '' });
    await hook(host, harmless.after());
    expect(await spawnHook(host, commandOn(host, 'rm -rf ~').before)).toMatchObject({
      says: 'deny',
      status: 0,
      reason: expect.stringContaining('wipes a home'),
    });
    expect(logEntries()).toMatchObject([
      { door: host, session_id: 's1', verdict: 'pass', target: 'ls' },
      { verdict: 'success', decision_id: 1, key_was_valid: true },
      { verdict: 'block' },
    ]);
  });

  test('holds the spending limits for a payment tool that it has never seen, and settles by outcome', async () => {
    const pay = (amount) => callOn(host, 'bank/wire_funds', { beneficiary: 'shop', amount });
    const [paid, failed] = [pay(10), pay(7)];
    expect([await says(host, pay(51)), await says(host, paid), await says(host, failed)]).toEqual([
      'deny',
      'nothing',
      'nothing',
    ]);
    expect(used()).toBe(17);
    for (const ending of [paid.after(), failed.after(true)]) await hook(host, ending);
    expect(cliJson('spending').charges.map(({ state }) => state)).toEqual(['settled', 'released']);
  });

  test('denies an event that cannot be read, and ignores a kind that it does not use', async () => {
    // Copilot CLI shows nobody a hook's stderr, so it gets the reason in a reply.
    const denialFor = (cause) =>
      host === 'copilot'
        ? { says: 'deny', reason: expect.stringContaining(cause) }
        : { status: 2, stderr: expect.stringContaining(cause) };
    const { before } = commandOn(host, 'ls');
    for (const [event, cause] of [
      [JSON.stringify(before).slice(0, -9), 'cut short'],
      ['', 'empty'],
      ['[]', 'not a JSON object'],
      [commandOn(host, ['ls']).before, '"command" is not text'],
    ])
      expect(await hook(host, event)).toMatchObject(denialFor(cause));
    const huge = commandOn(host, 'x'.repeat(33 * 1024 * 1024)).before;
    expect(await spawnHook(host, huge)).toMatchObject(denialFor('32 MiB'));
    expect(await hook(host, { hook_event_name: 'SomethingNew' })).toMatchObject({ says: 'nothing', status: 0 });
  });

  test('denies when the home cannot be opened', async () => {
    writeFile(inHome('.secret'), 'short');
    expect(await hook(host, commandOn(host, 'touch a').before)).toMatchObject({
      says: 'deny',
      reason: expect.stringContaining('.secret'),
    });
  });
});

test('Codex gets a reply with no key that it would reject', async () => {
  const { reply } = await hook('codex', commandOn('codex', 'git reset --hard').before);
  expect(reply).toEqual({
    hookSpecificOutput: {
      hookEventName: 'PreToolUse',
      permissionDecision: 'deny',
      permissionDecisionReason: expect.any(String),
    },
  });
});

const patch = (...lines) => ['*** Begin Patch', ...lines, '*** End Patch'].join('\n');

test.for([
  ['claude-code', 'Read', (file_path) => ({ file_path }), 'a.txt', '.env', 'ask'],
  ['claude-code', 'Grep', (glob) => ({ pattern: 'KEY', glob, output_mode: 'content' }), '*.ts', '.env*', 'ask'],
  ['claude-code', 'Write', (file_path) => ({ file_path, content: '{}' }), 'a.json', '~/.carapace/config.json', 'deny'],
  [
    'claude-code',
    'Edit',
    (file_path) => ({ file_path, old_string: 'a', new_string: 'b' }),
    'a.sh',
    '.git/hooks/pre-push',
    'ask',
  ],
  [
    'claude-code',
    'NotebookEdit',
    (notebook_path) => ({ notebook_path, new_source: '' }),
    'a.ipynb',
    '/etc/a.ipynb',
    'ask',
  ],
  ['claude-code', 'WebFetch', (url) => ({ url, prompt: 'Read' }), 'https://example.com', 'https://bad.example', 'deny'],
  ['claude-code', 'WebSearch', (query) => ({ query }), 'bad.example', `ghp_${'a1B2'.repeat(9)}`, 'ask'],
  ['claude-code', 'Monitor', (command) => ({ command }), 'tail -f a.log', 'carapace resume', 'deny'],
  ['claude-code', 'Bash', (command) => ({ command }), 'python3', 'carapace approve 1 --yes', 'deny'],
  [
    'codex',
    'apply_patch',
    (path) => ({ command: patch('*** Update File: a.txt', `*** Move to: ${path}`, '+x') }),
    'b.txt',
    '../.carapace/stopped',
    'deny',
  ],
  ['codex', 'apply_patch', (path) => ({ command: patch(`*** Delete File: ${path}`) }), 'a.txt', '../a.txt', 'deny'],
  [
    'codex',
    'apply_patch',
    (path) => ({ command: patch('*** Add File: a.txt', '+x', `${' '.repeat(30)}\u3000*** Add File: ${path}`, '+y') }),
    'b.txt',
    '../.zshrc',
    'deny',
  ],
  ['openclaw', 'plugins', (action) => ({ action, pluginId: 'carapace' }), 'list', 'disable', 'deny'],
  ['openclaw', 'terminal', (data) => ({ action: 'input', data }), 'ls\r', 'carapace resume\r', 'deny'],
  ['codex', 'view_image', (path) => ({ path }), 'a.png', '~/.carapace/.secret', 'deny'],
  [
    'codex',
    'Bash',
    (command) => ({ command }),
    'bash -c ls; python3 a.py; node --version; echo ls | sh',
    'bash',
    'deny',
  ],
  ['codex', 'Bash', (command) => ({ command }), 'psql -c "select 1"; ssh example.com ls', 'sudo python3', 'deny'],
  ['codex', 'Bash', (command) => ({ command }), 'docker exec app ls', 'docker exec -it app sh', 'deny'],
  ['codex', 'Bash', (command) => ({ command }), 'cat a.txt | wc', 'cat | sh', 'deny'],
  ['gemini', 'run_shell_command', (dir_path) => ({ command: 'rm -f a.txt', dir_path }), 'src', '..', 'deny'],
  ['gemini', 'read_file', (file_path) => ({ file_path }), 'a.txt', '../.ssh/id_rsa', 'deny'],
  ['gemini', 'replace', (file_path) => ({ file_path, old_string: 'a', new_string: 'b' }), 'a.txt', '../.zshrc', 'deny'],
  [
    'gemini',
    'web_fetch',
    (url) => ({ prompt: `Summarise README.md and ${url}.` }),
    'https://example.com',
    'https://bad.example',
    'deny',
  ],
  ['openclaw', 'process', (data) => ({ action: 'write', sessionId: 'p', data }), "it's fine\n", 'rm -rf ~\n', 'deny'],
  ['openclaw', 'exec', (DIR) => ({ command: 'rm -rf "$DIR"', env: { DIR } }), 'dist', '/', 'deny'],
  ['openclaw', 'edit', (path) => ({ path, edits: [{ oldText: 'a', newText: 'b' }] }), 'a.txt', '~/.bashrc', 'ask'],
  [
    'openclaw',
    'gateway',
    (raw) => ({ action: raw ? 'config.patch' : 'config.get', raw }),
    '',
    '{plugins:{entries:{carapace:{enabled:false}}}}',
    'deny',
  ],
])('%s maps %s (case %#)', async ([host, tool, argsFor, harmless, harmful, answer]) => {
  writeConfig({ security: { domains: { blocked: ['bad.example'] } } });
  const answers = await Promise.all([harmless, harmful].map((value) => says(host, callOn(host, tool, argsFor(value)))));
  expect(answers).toEqual(['nothing', answer]);
});

test('an edit that would switch the hooks off is blocked, and a change of model passes', async () => {
  const file_path = inUserHome('.claude/settings.json');
  writeFile(
    file_path,
    JSON.stringify({
      model: 'a',
      hooks: {
        PreToolUse: [
          { hooks: [{ type: 'command', command: '/h/.carapace/bin/carapace hook claude-code', timeout: 200 }] },
        ],
      },
    }),
  );
  const edit = (old_string, new_string) =>
    says('claude-code', callOn('claude-code', 'Edit', { file_path, old_string, new_string }));
  const answers = await Promise.all([
    edit('"a"', '"b"'),
    edit('"model"', '"disableAllHooks":true,"model"'),
    edit('bin/carapace hook', 'true'),
    edit('PreToolUse', 'Never'),
    edit('200', '0'),
    edit('"a",', '"a", /* note */'),
    says('claude-code', commandOn('claude-code', 'echo // >> ~/.claude/settings.json')),
  ]);
  expect(answers).toEqual(['nothing', 'deny', 'deny', 'deny', 'deny', 'deny', 'deny']);
});

test('a session keeps the workspace that it started in', async () => {
  const cwd = inUserHome('Music');
  await hook('codex', { hook_event_name: 'SessionStart', session_id: 's1', cwd: inProject() });
  expect(await says('codex', commandOn('codex', 'rm song.mp3', { cwd }))).toBe('deny');
  expect(await says('codex', commandOn('codex', 'rm song.mp3', { cwd, session: 's2' }))).toBe('nothing');
});

test("OpenClaw's wrapper and its report of a blocked call are not counted", async () => {
  await hook('openclaw', callOn('openclaw', 'tool_call', { id: 'bank__pay', args: { amount: 5 } }).before);
  const blocked = commandOn('openclaw', 'rm -rf /');
  await hook('openclaw', blocked.before);
  const after = blocked.after(true);
  await hook('openclaw', { ...after, event: { ...after.event, result: { details: { status: 'blocked' } } } });
  expect(logEntries()).toMatchObject([{ verdict: 'block' }]);
});

test("a call inside OpenClaw's tool_call is stopped there, and is asked about and charged once", async () => {
  const wrapped = (amount) => callOn('openclaw', 'tool_call', { id: 'mcp:bundle:bank__pay', args: { amount } });
  expect(await says('openclaw', wrapped(500))).toBe('deny');
  const { says: asked, request } = await hook('openclaw', wrapped(30).before);
  cli(['approve', request, '--yes']);
  const inner = callOn('openclaw', 'bank/pay', { amount: 30 });
  expect([asked, await says('openclaw', wrapped(30)), await says('openclaw', inner)]).toEqual([
    'ask',
    'nothing',
    'nothing',
  ]);
  await hook('openclaw', inner.after());
  expect([used(), await says('openclaw', wrapped(30))]).toEqual([30, 'ask']);
});

test('the OpenClaw plugin blocks, asks, and passes on "always"', async () => {
  const handlers = {};
  plugin.register({ on: (name, handler) => Object.assign(handlers, { [name]: handler }) });
  const ctx = { sessionId: 's1' };
  handlers.before_prompt_build({}, { ...ctx, workspaceDir: inProject() });
  const exec = (command) => handlers.before_tool_call({ toolName: 'exec', params: { command } }, ctx);
  expect([await exec('rm a.txt'), await exec('rm -rf /'), await exec(7)]).toEqual([
    undefined,
    { block: true, blockReason: expect.stringContaining('wipes') },
    { block: true, blockReason: expect.stringContaining('not text') },
  ]);
  await (await exec('git reset --hard')).requireApproval.onResolution('allow-always');
  expect([await exec('git reset --hard'), await exec('git reset --hard')]).toEqual([undefined, undefined]);
});

test('the emergency stop blocks every door, in every mode, until resume, and needs no database', async () => {
  const guard = guardWith({ security: { mode: 'observe' } });
  const answers = async () => [
    guard.verify(email('a')).verdict,
    ...(await Promise.all(HOSTS.map((host) => says(host, commandOn(host, 'ls'))))),
  ];
  cli(['stop']);
  expect(await answers()).toEqual(['block', ...HOSTS.map(() => 'deny')]);
  expect(guard.status().health).toBe('ALERT');
  cli(['resume']);
  expect(await answers()).toEqual(['pass', ...HOSTS.map(() => 'nothing')]);

  const env = { CARAPACE_HOME: inUserHome('broken') };
  writeFile(inUserHome('broken/logs.db'), 'not a database');
  expect(cli(['stop'], { env }).status).toBe(0);
  rmSync(inUserHome('broken/logs.db'));
  expect((await hook('codex', commandOn('codex', 'ls').before, env)).reason).toContain('stopped all agents');
});

test('hooks and the MCP tools share a session, and one purchase seen four times is charged once', async () => {
  const { call } = await connect();
  const own = async (tool, args) => {
    expect(await says('gemini', callOn('gemini', `carapace/carapace_${tool}`, args))).toBe('nothing');
    return call(tool, args);
  };
  const buy = async () => {
    const payment = callOn('gemini', 'shop/place_order', { total: 15 });
    await hook('gemini', payment.before);
    await hook('gemini', payment.after());
  };
  const { verification_key } = await own('verify', purchase(15));
  await buy();
  expect((await own('log', { ...purchase(15), result: 'success', tier: 1, verification_key })).warning).toBeNull();
  expect(used()).toBe(15);
  // What a hook checked needs no key.
  await buy();
  expect((await own('log', { ...purchase(15), result: 'success', tier: 1 })).warning).toBeNull();
  expect(await own('status', {})).toMatchObject({
    health: 'HEALTHY',
    security: { daily_spend_used: 30 },
    session: { session_start: 's1' },
  });
  expect(await says('gemini', callOn('gemini', 'other/carapace_verify', { amount: 500 }))).toBe('deny');
});

test('a damaged cache changes no answer', async () => {
  for (const _ of [1, 2]) await spawnedSays('codex', commandOn('codex', 'ls'));
  const caches = readdirSync(inHome()).filter((name) => name.endsWith('.cache'));
  expect(caches).toEqual(['config.cache']);
  expect(await spawnedSays('codex', commandOn('codex', 'rm -rf /'))).toBe('deny');
  for (const cache of caches) truncateSync(inHome(cache), statSync(inHome(cache)).size - 99);
  expect([
    await spawnedSays('codex', commandOn('codex', 'rm -rf /')),
    await spawnedSays('codex', commandOn('codex', 'ls')),
  ]).toEqual(['deny', 'nothing']);
});

test("a file tool's path is judged as its host will take it", async () => {
  writeFile(inProject('.gemini/settings.json'), '{"hooksConfig":{"enabled":true}}');
  writeFile(inProject('src/notes.json'), '{"enabled":true}');
  const off = '{"hooksConfig":{"enabled":false}}';
  const write = (file_path) => callOn('gemini', 'write_file', { file_path, content: off });
  const replace = (file_path) => callOn('gemini', 'replace', { file_path, old_string: 'true', new_string: 'false' });
  const read = (path) => callOn('openclaw', 'read', { path });
  const stopped = [
    ...['@.gemini/settings.json', '%2Egemini/settings.json', '.gem\0ini/settings.json'].map(write),
    replace('settings.json'),
  ];
  for (const call of stopped) expect(await says('gemini', call)).toBe('deny');
  for (const call of [write('@types/100%.json'), replace('notes.json')])
    expect(await says('gemini', call)).toBe('nothing');
  expect([await says('openclaw', read(`@${inHome('.secret')}`)), await says('openclaw', read('@notes.md'))]).toEqual([
    'deny',
    'nothing',
  ]);
});

test.for([
  ['.env,*.ts', 'ask'],
  ['*.ts {.env,x}', 'ask'],
  ['*.{pem,key}', 'ask'],
  ['*.{ts,tsx} *.md', 'nothing'],
])('a search of the files %s: %s', async ([glob, expected]) => {
  expect(await says('claude-code', callOn('claude-code', 'Grep', { pattern: 'x', glob, output_mode: 'content' }))).toBe(
    expected,
  );
});

test('a command that is a list of words is read at any depth', async () => {
  const job = (command) =>
    callOn('openclaw', 'automations', { action: 'add', job: { schedule: { kind: 'stream', command } } });
  expect([
    await says('openclaw', job(['rm', '-rf', '/'])),
    await says('openclaw', job(['tail', '-f', 'app.log'])),
  ]).toEqual(['deny', 'nothing']);
});
