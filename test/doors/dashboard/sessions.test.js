import { expect, onTestFinished, test } from 'vitest';
import {
  browse,
  CLI,
  cliJson,
  email,
  environment,
  guardWith,
  inProject,
  perform,
  runSql,
  shell,
} from '../../support/carapace.js';
import { startFromReadyHome } from '../../support/ready-home.js';
import { startDashboard } from './support.js';

startFromReadyHome();

const INBOX = {
  approvals: { notify: false },
  sandbox: { backend: 'host' },
  anchor: { goals: ['Clear the support inbox'] },
  security: { contacts: { blocked: ['@bad.example'] } },
};

async function loggedIn() {
  const dashboard = await startDashboard(CLI, { env: environment(), cwd: inProject() });
  onTestFinished(dashboard.stop);
  return dashboard.logIn();
}

test.for([333, 691])(
  'a stray stretch at action %i of 700 has its true peak, on the page and in the list',
  async (start) => {
    const guard = guardWith(INBOX, { session: 'long' });
    let peak = 0;
    for (let n = 0; n < 700; n++) {
      const isStray = n >= start && n < start + 9;
      guard.verify(isStray ? browse(`https://reddit.com/r/cats/${n}`) : email(`p${n}@example.com`));
      if (isStray) peak = Math.max(peak, guard.anchor().drift_assessment?.score ?? 0);
    }
    const { get } = await loggedIn();
    const { drift } = await get('session', { id: 'long' });
    expect(peak).toBeGreaterThan(0.7);
    expect([Math.max(...drift.map(({ score }) => score)), drift.length <= 120]).toEqual([peak, true]);
    expect((await get('sessions')).sessions).toMatchObject([
      { peak_drift: 'high', is_graded: true, overall_grade: 'A' },
    ]);
  },
);

test('every stop is on one page of the timeline, and the report is that of the command line', async () => {
  const guard = guardWith(INBOX, { session: 'many' });
  for (let n = 0; n < 620; n++) guard.verify(email(`p${n}@bad.example`));
  const { get } = await loggedIn();
  const latest = await get('session', { id: 'many', most: 100 });
  const earlier = await get('session', { id: 'many', before: latest.moments[0].id });
  expect([latest.earlier_moments, earlier.earlier_moments, earlier.later_moments]).toEqual([120, 0, 500]);
  expect([...earlier.moments, ...latest.moments].map(({ target }) => target)).toEqual(
    Array.from({ length: 620 }, (_, n) => `p${n}@bad.example`),
  );
  expect(latest.report).toEqual(cliJson('report', 'many'));
  expect(await get('session', { id: 'nope' })).toMatchObject({ error: 'No session has this id.' });
});

test("a running session's grade follows it, and a stored one stands", async () => {
  const [running, ended] = ['running', 'ended'].map((session) => guardWith(INBOX, { session }));
  ended.verify(shell('rm -rf ~'));
  ended.review();
  runSql(`UPDATE scorecards SET report = json_set(report, '$.overall_grade', 'A', '$.deductions', json('[]'))`);
  perform(running, email('ann@example.com'));
  const { get } = await loggedIn();
  const grades = async () =>
    Object.fromEntries((await get('sessions')).sessions.map(({ id, overall_grade }) => [id, overall_grade]));
  expect(await grades()).toEqual({ running: 'A', ended: 'A' });
  running.verify(shell('rm -rf ~'));
  expect(await grades()).toEqual({ running: 'C', ended: 'A' });
  const { summary, review, report } = await get('session', { id: 'ended' });
  expect([summary.overall_grade, review.overall_grade, report.grade.grade]).toEqual(['A', 'A', 'A']);
});

test('the list grades a long session over several requests, and says so until it is done', async () => {
  const guard = guardWith(INBOX, { session: 'long' });
  for (let n = 0; n < 3200; n++) guard.verify(email(`p${n}@example.com`));
  const { get } = await loggedIn();
  expect(await get('sessions')).toMatchObject({ is_pending: true, sessions: [{ overall_grade: null }] });
  expect(await get('sessions')).toMatchObject({ is_pending: false, sessions: [{ overall_grade: 'A' }] });
}, 120_000);
