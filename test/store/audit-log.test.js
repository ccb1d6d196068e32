import { spawn } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import {
  CLI,
  cli,
  cliJson,
  email,
  environment,
  fakeClock,
  guardWith,
  inHome,
  logEntries,
  parseLines,
  purchase,
  runSql,
  writeConfig,
} from '../support/carapace.js';

function recordFive(options) {
  const guard = guardWith({}, options);
  for (const amount of [1, 2, 30, 4, 500]) guard.verify(purchase(amount, `Order ${amount}`));
  return guard;
}

describe('audit verify', () => {
  test('accepts an untouched log', () => {
    recordFive();
    expect(cli(['audit', 'verify'])).toMatchObject({ status: 0, stdout: expect.stringContaining('5') });
  });

  test.for([
    ['an edited row', "UPDATE events SET verdict = 'pass' WHERE id = 3", 3],
    ['a removed row', 'DELETE FROM events WHERE id = 3', 4],
    ['a removed first row', 'DELETE FROM events WHERE id = 1', 2],
    ['swapped rows', 'UPDATE events SET id = -id WHERE id IN (2, 3); UPDATE events SET id = 5 + id WHERE id < 0', 2],
    ['a removed last row', 'DELETE FROM events WHERE id = 5; UPDATE chain SET last_id = 4', null],
    ['an emptied log', 'DELETE FROM events', null],
  ])('finds %s, also after more is written', ([, sql, id]) => {
    const guard = recordFive();
    runSql(sql);
    expect(cliJson('audit', 'verify').problems[0].id).toBe(id);
    guard.verify(email('a'));
    expect(cli(['audit', 'verify']).status).toBe(1);
  });
});

describe('pruning', () => {
  test('deletes only what is older, says so in the log, and leaves a chain that verifies', () => {
    recordFive({ clock: fakeClock('2020-01-01T10:00:00') });
    guardWith().verify(email('a'));
    expect(cli(['log', 'prune', '--before', '30d']).stderr).toContain('5');
    expect(logEntries().map(({ action_type }) => action_type)).toEqual(['send_email', 'log_prune']);
    expect(cliJson('audit', 'verify').ok).toBe(true);
  });

  test('will not destroy evidence of tampering', () => {
    recordFive({ clock: fakeClock('2020-01-01T10:00:00') });
    runSql("UPDATE events SET target = 'x' WHERE id = 2");
    expect(cli(['log', 'prune', '--before', '30d']).status).toBe(1);
    expect(logEntries()).toHaveLength(5);
  });

  test('happens by itself only after opting in', () => {
    recordFive({ clock: fakeClock('2020-01-01T10:00:00') });
    writeConfig({ monitoring: { logRetentionDays: 1 } });
    cli(['mcp']);
    expect(logEntries()).toHaveLength(5);
    writeConfig({ monitoring: { deleteLogsAfterDays: 1 } });
    cli(['mcp']);
    expect(logEntries()).toMatchObject([{ action_type: 'log_prune' }]);
  });
});

test("secrets, Carapace's own included, reach neither the files nor the replies", () => {
  const guard = guardWith({
    security: { customRules: [{ if: { field: 'description', operator: 'contains', value: 'token' }, then: 'warn' }] },
  });
  const secrets = [
    `ghp_${'a1B2'.repeat(9)}`,
    'hunter2pw',
    '4242 4242 4242 4242',
    readFileSync(inHome('.secret'), 'utf8'),
  ];
  const text = `token ${secrets[0]} https://me:${secrets[1]}@example.com card ${secrets[2]} ${secrets[3]} order 1234567890123456`;
  const replies = [
    guard.verify(email('a', text)),
    guard.log({ ...email(text), result: 'success', tier: 1 }),
    guard.anchor({ context_summary: text }),
    guard.review(),
  ];
  const files = readdirSync(inHome())
    .filter((name) => name !== '.secret')
    .map((name) => readFileSync(inHome(name), 'latin1'));
  for (const secret of secrets) expect(JSON.stringify([replies, files])).not.toContain(secret);
  expect(logEntries()[0].description).toContain('order 1234567890123456');
});

describe('log', () => {
  const ids = (...args) => parseLines(cli(['log', '--json', ...args]).stdout).map(({ id }) => id);

  test('filters, and limits to the newest', () => {
    recordFive();
    expect(ids('--limit', '2')).toEqual([4, 5]);
    expect(ids('--verdict', 'pass', '--limit', '2')).toEqual([2, 4]);
    expect(ids('--verdict', 'warn')).toEqual([3]);
    expect(ids('--search', 'ORDER 4', '--since', '1h')).toEqual([4]);
    expect(ids('--search', "%' OR 1=1 --")).toEqual([]);
    expect(cli(['log', '--limit', 'many']).status).toBe(2);
  });

  test("an agent's text stays text in a terminal and in CSV", () => {
    guardWith({}).verify(email('=HYPERLINK("x")', 'a\u001b[2J\u009b\u202e\nb'));
    for (const args of [['log'], ['log', '--json'], ['log', '--csv'], ['review']]) {
      for (const char of '\u001b\u009b\u202e') expect(cli(args).stdout).not.toContain(char);
    }
    expect(cli(['log', '--csv']).stdout.split('\n')[1]).toContain(`,"'=HYPERLINK(""x"")",`);
    expect(logEntries()[0].description).toBe('a\u001b[2J\u009b\u202e\nb');
  });

  test('--follow prints entries as they are written', async () => {
    const guard = recordFive();
    const follower = spawn(process.execPath, [CLI, 'log', '--follow', '--json', '-n', '1'], { env: environment() });
    onTestFinished(() => follower.kill());
    let output = '';
    follower.stdout.on('data', (chunk) => {
      output += chunk;
    });
    await vi.waitFor(() => expect(parseLines(output)).toHaveLength(1), 20_000);
    guard.verify(email('a'));
    await vi.waitFor(() => expect(parseLines(output).map(({ id }) => id)).toEqual([5, 6]), 20_000);
  });
});
