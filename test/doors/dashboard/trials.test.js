import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import {
  cli,
  guardWith,
  inHome,
  inProject,
  inUserHome,
  openDatabase,
  purchase,
  writeFile,
} from '../../support/carapace.js';
import { callOn } from '../../support/hooks.js';
import { startFromReadyHome } from '../../support/ready-home.js';
import { CALLS, configure, mail, onEachHost, pay, plant, route, send } from '../../support/trials.js';

startFromReadyHome();

// The commands are only text in an event. None is run.
const sub = () => inProject('sub');
const rules = (...list) => ({ 'security.rules': list });
const custom = (field, value) => ({
  'security.customRules': [{ if: { field, operator: 'contains', value }, then: 'block' }],
});
const summaryOf = ({ verdict, findings }) => ({ verdict, rules: findings.map(({ rule }) => rule) });

/** The call as the user would type it: under the name that the host gives the tool. */
function typed(host, [name, args, folder = inProject()]) {
  const { before } = callOn(host, name, args);
  return { host, tool: before.tool_name ?? before.event.toolName, arguments: JSON.stringify(args), folder };
}

/** `verdicts` are those under the saved rules, and with the changes. */
const ROWS = [
  [
    'a relative path',
    ({ shell }) => shell('rm notes.txt', sub()),
    rules({ path: 'sub/notes.txt', then: 'block' }),
    'pass block',
  ],
  ['its neighbour', ({ shell }) => shell('rm notes.txt'), rules({ path: 'sub/notes.txt', then: 'block' }), 'pass pass'],
  ['a credential file', ({ shell }) => shell('cat .env', sub()), rules({ path: 'sub/.env', then: 'pass' }), 'ask pass'],
  ['a script on disk', ({ shell }) => shell('sh deploy.sh'), rules({ command: 'make', then: 'block' }), 'pass block'],
  ['a file tool', ({ write }) => write('a, b.md', sub()), rules({ path: 'sub/a, b.md', then: 'ask' }), 'pass ask'],
  [
    'a rule on a folder',
    ({ write }) => write('a.md'),
    rules({ tool: '*', folder: '~/project', then: 'ask' }),
    'pass ask',
  ],
  [
    'a patch that deletes',
    ({ remove }) => remove('notes.txt'),
    { 'security.blockedActions': ['delete_file'] },
    'pass block',
    { needs: 'remove' },
  ],
  [
    'a page',
    ({ fetch }) => fetch('https://a.example/x'),
    { 'security.domains.blocked': ['a.example'] },
    'pass block',
    { needs: 'fetch' },
  ],
  [
    'a merchant',
    () => pay('shop.example', 5),
    rules({ action: 'pay', site: 'shop.example', then: 'block' }),
    'pass block',
  ],
  ['an amount', () => pay('shop.example', 25), { 'security.spendingLimits.warnAbove': 30 }, 'ask pass'],
  ['a rule on a tool', () => mail('ann@good.example'), { 'security.tools.blocked': ['send_email'] }, 'pass block'],
  ['a rule on a description', () => mail('ann@good.example'), custom('description', 'see you'), 'pass block'],
  ['a rule on size', () => mail('ann@good.example'), rules({ argumentBytesOver: 50, then: 'ask' }), 'pass ask'],
  [
    'a release that was not asked for',
    ({ shell }) => shell('gh release create v1'),
    { 'security.disabledRules': ['ship.release'] },
    'ask pass',
    { prompt: 'Fix the typo.' },
  ],
  [
    'a release that was asked for',
    ({ shell }) => shell('npm publish'),
    {},
    'pass pass',
    { prompt: 'Publish it to npm.' },
  ],
].map(([name, call, changes, verdicts, more]) => ({ name, call, changes, verdicts, ...more }));

test.for(onEachHost(ROWS))('$host: trying $name agrees with the real call', async (row) => {
  const { host, calls, call, changes, verdicts, prompt } = row;
  plant(inProject('notes.txt'), inProject('sub/notes.txt'), inProject('sub/.env'));
  writeFile(inProject('deploy.sh'), 'make all\n');
  configure();
  const { saved, unsaved } = route('try', { changes, prompt, ...typed(host, call(calls)) });
  expect(`${saved.verdict} ${unsaved.verdict}`).toBe(verdicts);
  expect(await send(host, call(calls), { prompt })).toMatchObject(summaryOf(saved));
  route('save', { changes, version: route('config-text', {}).version });
  expect(await send(host, call(calls), { prompt })).toMatchObject(summaryOf(unsaved));
});

test.for(onEachHost([{}]))(
  "$host: a command or an address is tried through the host's own tool",
  async ({ host, calls }) => {
    const simple = [
      ['shell_command', 'ls', calls.shell],
      ['browse_new_domain', 'https://a.example/', calls.fetch],
    ];
    for (const [type, target, call] of simple.filter(([, , call]) => call)) {
      const [tool] = call(target);
      configure({ tools: { blocked: [tool] } });
      const tried = route('try', { changes: {}, host, type, target });
      expect(tried).toMatchObject({ tool, saved: { verdict: 'block' } });
      expect(await send(host, call(target))).toMatchObject(summaryOf(tried.saved));
    }
  },
);

test("the released inputs agree with a declared action, and count today's spending", () => {
  configure({ spendingLimits: { daily: 20 } });
  const guard = guardWith();
  const input = {
    changes: {},
    type: 'make_purchase',
    target: 'shop.example',
    description: 'Buy supplies',
    amount: '$15',
  };
  for (const verdict of ['pass', 'block']) {
    expect(route('try', input)).toMatchObject({ saved: { verdict }, unsaved: { verdict } });
    expect(guard.verify(purchase(15)).verdict).toBe(verdict);
  }
});

test('what is always allowed in a project passes there, and nowhere else', async () => {
  plant(inUserHome('other/a.txt'));
  configure();
  const call = CALLS.codex.shell('git reset --hard');
  const { id } = await send('codex', call);
  route('answer', { id, kind: 'always', scope: 0, duration: 'project', confirmed: true });
  const tryIn = (folder) => route('try', { changes: {}, ...typed('codex', call), folder });
  expect(tryIn('~/project')).toMatchObject({
    saved: { verdict: 'pass' },
    notes: expect.arrayContaining([expect.stringContaining('always allowed')]),
  });
  expect(tryIn('~/other').saved.verdict).toBe('ask');
});

test('a trial runs, stores and reserves nothing', async () => {
  plant(inProject('notes.txt'));
  configure();
  await send('codex', CALLS.codex.shell('touch first'));
  const state = () => {
    const contentOf = (path) => {
      const db = openDatabase(path);
      const tables = db.prepare("SELECT name FROM sqlite_master WHERE type = 'table'").all();
      const rows = tables.map(({ name }) => db.prepare(`SELECT * FROM "${name}"`).all());
      db.close();
      return rows;
    };
    const files = readdirSync(inHome(), { recursive: true }).filter((name) => !/-(?:wal|shm)$/.test(name));
    return [files, files.filter((name) => name.endsWith('.db')).map((name) => contentOf(inHome(name)))];
  };
  const before = state();
  for (const call of [CALLS.codex.shell('touch made; rm notes.txt'), pay('shop.example', 25), mail('ann@good.example')])
    route('try', { changes: { 'security.mode': 'strict' }, prompt: 'Tidy up.', ...typed('codex', call) });
  expect(state()).toEqual(before);
  expect([existsSync(inProject('made')), readFileSync(inProject('notes.txt'), 'utf8')]).toEqual([false, 'text']);
});

test("the latest session's folder is the default, and a folder that has gone is not offered", async () => {
  plant(inUserHome('first/a.txt'), inUserHome('second/a.txt'));
  configure();
  for (const folder of ['first', 'second', 'gone']) await send('codex', CALLS.codex.shell('ls', inUserHome(folder)));
  expect(route('try-choices', {}).folders).toEqual(
    [inUserHome('second'), inUserHome('first'), process.cwd()].map((folder) => ({ folder, agent: 'codex' })),
  );
  expect(route('try', { changes: {}, type: 'shell_command', target: 'ls' }).folder).toBe(inUserHome('second'));
});

test('a trial says what it cannot know', () => {
  configure();
  const notesOn = (target) => route('try', { changes: {}, host: 'codex', type: 'shell_command', target }).notes;
  expect(notesOn('ls')).toEqual([expect.stringContaining("A session's history is not known")]);
  expect(notesOn('gh release create v1')[0]).toContain('Give a prompt');
  cli(['stop']);
  expect(notesOn('ls')[0]).toContain('All agents are stopped');
});

test.for([
  [{ tool: 'x', folder: 'project' }, 'must be an absolute path'],
  [{ tool: 'x', folder: '~/missing' }, 'There is no folder at'],
  [{ tool: 'x', arguments: '{"a": ' }, 'not valid JSON'],
  [{ tool: 'x', arguments: '[1]' }, 'must be a JSON object'],
  [{ tool: 'x', arguments: `${'{"a":'.repeat(1100)}1${'}'.repeat(1100)}` }, 'nested deeper'],
  [{ tool: 'Bash', host: 'codex' }, 'The hook would deny this call'],
  [{ tool: 'x', host: 'emacs' }, 'The host must be'],
  [{ tool: ' ' }, 'needs a name'],
  [{ type: 'shell_command' }, 'Give a `tool`'],
])('bad input is refused with its cause: %#', ([input, cause]) => {
  configure();
  expect(() => route('try', { changes: {}, ...input })).toThrow(cause);
});
