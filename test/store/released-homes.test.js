// Each fixture is a home that was written by a release. `record-home.mjs` says what was done in it.
import { spawnSync } from 'node:child_process';
import { chmodSync, readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import {
  cli,
  cliJson,
  fakeClock,
  fixture,
  guardWith,
  inHome,
  inUserHome,
  logEntries,
  openDatabase,
  parseLines,
  purchase,
  ROOT,
  runSql,
  writeFile,
} from '../support/carapace.js';
import { commandOn } from '../support/hooks.js';

describe.each([3, 4])('format %i', (format) => {
  const REPORTS = JSON.parse(fixture(`format-${format}/reports.json`));
  const ENTRIES = parseLines(REPORTS['log --all']);

  function plantHome() {
    const paths = { '<HOME>': inUserHome(), '<PACKAGE>': ROOT, '<NODE>': process.execPath };
    for (const [path, text] of Object.entries(JSON.parse(fixture(`format-${format}/files.json`))))
      writeFile(
        inUserHome(path),
        text.replace(/<(?:HOME|PACKAGE|NODE)>/g, (name) => paths[name]),
      );
    chmodSync(inHome('bin/carapace'), 0o700);
    runSql(fixture(`format-${format}/logs.sql`));
  }

  /** The recorded session, taken up again at the moment when the recording ended. */
  const resumed = (session) => guardWith(undefined, { session, clock: fakeClock(ENTRIES.at(-1).timestamp) });

  function rowsOf(path) {
    const db = openDatabase(path);
    const rows = db.prepare('SELECT * FROM events').all();
    db.close();
    return rows.map((row) => ({ ...row }));
  }

  test.for(Object.keys(REPORTS))('`%s` says what the release said', (command) => {
    plantHome();
    // A review that is made now carries the present time.
    const timeless = (report) => report.replace(/^ {2}"timestamp": .*$/m, '');
    expect(timeless(cli([...command.split(' '), '--json']).stdout)).toBe(timeless(REPORTS[command]));
  });

  test('every entry keeps its bytes, after a backup, and new entries continue the chain', () => {
    plantHome();
    const before = rowsOf(inHome('logs.db'));
    resumed('declared').verify(purchase(5));
    const [backup] = readdirSync(inHome('backups'));
    expect([backup, rowsOf(inHome('backups', backup, 'logs.db'))]).toEqual([
      expect.stringContaining(`format-${format}`),
      before,
    ]);
    expect(rowsOf(inHome('logs.db'))).toEqual([
      ...before.map((row) => ({ action: null, subject: null, ...row })),
      expect.objectContaining({ action: expect.stringContaining('"spend"') }),
    ]);
    expect(cliJson('audit', 'verify')).toEqual({ ok: true, entries: before.length + 1, problems: [] });
  });

  test('an action cannot be added to an older entry unnoticed', () => {
    plantHome();
    cli(['status']);
    runSql(`UPDATE events SET action = '{"parts":[],"effects":[]}' WHERE id = 12`);
    expect(cliJson('audit', 'verify').problems).toMatchObject([{ id: 12 }]);
  });

  test("the day's spending, and what a session had read, still count", async () => {
    plantHome();
    const guard = resumed('mail');
    const send = async (to) => (await guard.run({ tool: 'send_email', args: { to, body: 'Hello' } }, () => '')).ran;
    expect(guard.status().security.daily_spend_used).toBe(16.5);
    expect([await send('planted@bad.example'), await send('kim@example.com')]).toEqual([false, true]);
  });

  test('older entries replay unchanged under the same rules, and change with them', () => {
    plantHome();
    const replay = () => parseLines(cli(['replay', '--since', '2026-01-01', '--json']).stdout);
    const changed = () => replay().filter(({ was, verdict }) => was !== verdict);
    expect([replay().length, changed()]).toEqual([ENTRIES.filter(({ kind }) => kind === 'decision').length, []]);
    cli(['config', 'set', 'security.commands.blocked', '["npm test"]']);
    expect(changed()).toMatchObject([{ target: 'npm test', was: 'pass', verdict: 'block' }]);
  });

  test.for(['claude-code', 'codex', 'gemini', 'openclaw'])(
    'the launcher and the settings that it wrote for %s still work, and can be removed',
    (host) => {
      plantHome();
      const run = (...args) => cli(args, { env: { PATH: '' } });
      // The command is only text in an event. It is never run.
      const input = JSON.stringify(commandOn(host, 'rm -rf ~').before);
      const { stdout } = spawnSync(inHome('bin/carapace'), ['hook', host], { input, env: { HOME: inUserHome() } });
      expect(`${stdout}`).toContain('Carapace blocked this');
      const examined = () => JSON.parse(run('doctor', '--json').stdout).hosts.find((one) => one.host === host);
      expect(examined()).toMatchObject({ connected: true, canary: 'denied' });
      expect(run('uninstall', host, '--yes').status).toBe(0);
      expect(examined()?.connected).not.toBe(true);
    },
  );

  if (format === 3)
    test('a database of format 1 opens whole, after a backup', () => {
      plantHome();
      // Formats 2 and 3 only add to it.
      runSql(`${['pins', 'sources', 'source_totals', 'prompts', 'session_goals'].map((table) => `DROP TABLE ${table};`).join('')}
    DROP INDEX scorecards_by_time; ALTER TABLE scorecards DROP COLUMN teaches;
    ALTER TABLE scorecards DROP COLUMN through; ALTER TABLE scorecards DROP COLUMN automatic; PRAGMA user_version = 1`);
      expect([logEntries(), cliJson('review', '--history')]).toEqual([
        ENTRIES,
        JSON.parse(REPORTS['review --history']),
      ]);
      expect(resumed('declared').status().security.daily_spend_used).toBe(16.5);
      expect(cli(['audit', 'verify']).status).toBe(0);
      expect(readdirSync(inHome('backups'))).toEqual([expect.stringContaining('format-1')]);
    });
});
