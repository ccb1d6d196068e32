import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import {
  CLI,
  cli,
  cliJson,
  email,
  environment,
  fakeClock,
  fixture,
  guardWith,
  inHome,
  inUserHome,
  logEntries,
  openDatabase,
  purchase,
  rulesOf,
  runSql,
  writeConfig,
  writeFile,
} from '../support/carapace.js';

const modeOf = (path) => (statSync(path).mode & 0o777).toString(8);
const startTogether = (count) =>
  Promise.all(
    Array.from({ length: count }, () =>
      promisify(execFile)(process.execPath, [CLI, 'config', 'set', 'anchor.context', 'x'], { env: environment() }),
    ),
  );

test('eight first runs at once make one private home', async () => {
  await startTogether(8);
  expect(modeOf(inHome())).toBe('700');
  expect(readdirSync(inHome()).filter((name) => modeOf(inHome(name)) !== '600' || name.endsWith('.tmp'))).toEqual([]);
  expect(readFileSync(inHome('.secret'), 'utf8')).toMatch(/^[0-9a-f]{64}$/);
  expect(cliJson('audit', 'verify')).toMatchObject({ ok: true, entries: 8 });
});

test('CARAPACE_HOME replaces the default', () => {
  cli(['status'], { env: { CARAPACE_HOME: inUserHome('a b/guard') } });
  expect(readdirSync(inUserHome('a b/guard'))).toContain('logs.db');
  expect(readdirSync(inUserHome())).not.toContain('.carapace');
});

test.for(['', ' \n', 'abc123'])('a secret of %j is refused and left alone', (secret) => {
  writeFile(inHome('.secret'), secret);
  expect(cli(['mcp'])).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/\.secret is (empty|too short)/),
  });
  expect(readFileSync(inHome('.secret'), 'utf8')).toBe(secret);
});

test('a database from a newer version is refused untouched', () => {
  cli(['status']);
  runSql('PRAGMA user_version = 999');
  const before = readFileSync(inHome('logs.db'));
  expect(cli(['status'])).toMatchObject({ status: 1, stderr: expect.stringContaining('newer Carapace') });
  expect(readFileSync(inHome('logs.db')).equals(before)).toBe(true);
});

test('an action that cannot be recorded does not pass, and a block stays a block', () => {
  const guard = guardWith({});
  runSql("CREATE TRIGGER broken BEFORE INSERT ON events BEGIN SELECT raise(FAIL, 'disk is full'); END");
  expect(guard.verify(purchase(5))).toMatchObject({
    verdict: 'warn',
    verification_key: null,
    reason: expect.stringContaining('disk is full'),
  });
  expect(rulesOf(guard.verify(purchase(500)))).toContain('spending.per-action');
  runSql('DROP TRIGGER broken');
  expect(guard.verify(purchase(5))).toMatchObject({ verdict: 'pass', daily_spend_remaining: 200 });
});

describe('a carapace-mcp home', () => {
  const INSIGHTS = '## Session Review — 2024-01-05 | Grade: B (84/100)\n- An old lesson.\n\n';
  const SECRET = '0123456789abcdef'.repeat(4);

  function plantOldHome(security = {}) {
    writeConfig({ security, monitoring: { logRetentionDays: 30 } });
    writeFile(inHome('.secret'), `${SECRET}\n`);
    writeFile(inHome('insights.md'), INSIGHTS);
    runSql(`PRAGMA journal_mode = WAL; ${fixture('carapace-mcp.sql')}`);
  }

  test('opens with every row and review, however old', () => {
    plantOldHome();
    cli(['mcp']);
    expect(
      logEntries().map(({ id, verdict, tier, amount, key_was_valid }) => [id, verdict, tier, amount, key_was_valid]),
    ).toEqual([
      [1, 'ask', 0, 30, false],
      [2, 'success', 1, 30, true],
      [3, 'failure', 1, 8, true],
      [4, 'block', 0, 0, false],
      [7, 'pass', 0, 0, true],
      [8, 'partial', 1, null, false],
    ]);
    expect(logEntries()[3]).toMatchObject({
      timestamp: '2024-01-05T09:00:04.000Z',
      session_id: '2024-01-05T09:00:00.000Z',
      target: 'x@spam.example',
      description: "It's 見積",
      reason: 'Listed',
    });
    expect(cliJson('review', '--history')).toMatchObject([
      { overall_grade: 'B', overall_score: 84, insights: ['An old lesson.'] },
    ]);
    expect(cliJson('review', '2024-01-05T09:00:00.000Z').action_summary).toMatchObject({
      total: 4,
      verified: 2,
      blocked: 1,
    });
    expect(cliJson('audit', 'verify')).toMatchObject({ ok: true, entries: 6 });
    expect(readFileSync(inHome('insights.md'), 'utf8')).toBe(INSIGHTS);
    expect([inHome(), inHome('logs.db')].map(modeOf)).toEqual(['700', '600']);
  });

  test('is backed up and migrated once, also when several processes open it together', async () => {
    plantOldHome();
    await startTogether(4);
    const backups = readdirSync(inHome('backups'));
    expect(backups).toHaveLength(1);
    const backup = openDatabase(inHome('backups', backups[0], 'logs.db'));
    expect(backup.prepare('SELECT count(*) AS n FROM actions').get().n).toBe(6);
    backup.close();
    expect(logEntries().filter(({ door }) => door === 'carapace-mcp')).toHaveLength(6);
  });

  test("counts what was really spent that day toward the day's limit", () => {
    plantOldHome();
    expect(guardWith(undefined, { clock: fakeClock('2024-01-05T09:01:00Z') }).status().security.daily_spend_used).toBe(
      30,
    );
  });

  test('takes in what carapace-mcp writes after the migration', () => {
    plantOldHome();
    guardWith().verify(email('a'));
    runSql(fixture('carapace-mcp.sql'));
    expect(cliJson('audit', 'verify')).toMatchObject({ ok: true, entries: 13 });
  });

  test('tells the user which rules mean something else', () => {
    plantOldHome({
      contacts: { mode: 'allowlist', allowed: [] },
      domains: { blocked: ['news.example/sport'] },
      customRules: [{ if: { field: 'amount', operator: 'less_than', value: 1 }, then: 'warn' }],
    });
    const { stderr } = cli(['status']);
    for (const note of [
      'it allows nothing now',
      '"news.example/sport"): the path is ignored',
      'customRules[0] matched actions with no amount',
    ]) {
      expect(stderr).toContain(note);
    }
    expect(stderr).not.toContain('blank entry');
    expect(readFileSync(inHome('upgrade-notes.txt'), 'utf8')).toBe(stderr);
    expect(cli(['status'])).toMatchObject({ stderr: '', stdout: expect.stringContaining('upgrade-notes.txt') });
  });
});
