import { expect, onTestFinished, test } from 'vitest';
import { withdraw } from '../../../src/engine/approvals/requests.ts';
import { LogReader } from '../../../src/engine/history/log-reader.ts';
import { openRuntime } from '../../../src/engine/runtime.ts';
import {
  browse,
  CLI,
  cli,
  email,
  environment,
  fakeClock,
  guardWith,
  inHome,
  inProject,
  logEntries,
  perform,
  purchase,
  runSql,
  shell,
  writeConfig,
  writeFile,
} from '../../support/carapace.js';
import { commandOn, hook } from '../../support/hooks.js';
import { startFromReadyHome } from '../../support/ready-home.js';
import { startDashboard } from './support.js';

startFromReadyHome();

const QUIET = { approvals: { notify: false }, sandbox: { backend: 'host' } };
const idsOf = (entries) => entries.map(({ id }) => id);

async function loggedIn() {
  const dashboard = await startDashboard(CLI, { env: environment(), cwd: inProject() });
  onTestFinished(dashboard.stop);
  const { get, post, headers } = await dashboard.logIn();
  const download = async (format, query) =>
    (await dashboard.send(`/api/export.${format}?${new URLSearchParams(query)}`, { headers })).text;
  return { get, post, download };
}

function runtimeHere(options) {
  const runtime = openRuntime(options);
  onTestFinished(() => runtime.store.db.close());
  return runtime;
}

/** A reader that has read all of the log ahead, as a dashboard's has after a while. */
async function warmReader(runtime) {
  const reader = new LogReader(runtime);
  onTestFinished(() => reader.close());
  await reader.readAhead();
  return reader;
}

test('what a row shows is found in any script, case or normal form, by the list, the export and the terminal', async () => {
  const guard = guardWith({ ...QUIET, security: { contacts: { blocked: ['@bad.example'] } } }, { agent: 'Büro-Bot' });
  const descriptions = [
    'Übersicht',
    'Cafe\u0301 menu',
    'STRASSE',
    'ΟΔΟΣΤΡΩΜΑ',
    'Отчёт',
    'İstanbul',
    'ｶﾞｲﾄﾞ',
    '한글'.normalize('NFD'),
    'first\nsecond',
    'a\u202egnp',
    'zero\0byte',
    '50%_off',
  ];
  for (const [n, text] of descriptions.entries()) guard.verify(email(`p${n}@good.example`, text));
  guard.verify(email('x@bad.example'));
  guard.verify(purchase(1234.5));
  await hook('claude-code', commandOn('claude-code', 'git reset --hard', { session: 'session-4711' }).before);
  const [blocked, bought, asked] = logEntries().slice(descriptions.length);
  expect(asked.reason).toContain('`');
  const { get, download } = await loggedIn();
  const warm = await warmReader(runtimeHere());
  for (const [search, ...expected] of [
    ['übersicht', 1],
    ['U\u0308BERSICHT', 1],
    ['CAFÉ  MENU', 2],
    ['straße', 3],
    ['οδος', 4],
    ['ОТЧЁТ', 5],
    ['istanbul', 6],
    ['ガイド', 7],
    ['한글', 8],
    ['first second', 9],
    ['first\\nsecond', 9],
    ['\\u{202e}gnp', 10],
    ['byte', 11],
    ['0%_o', 12],
    ['5_%'],
    ['Überblick'],
    [blocked.findings[0].rule, blocked.id],
    ['$1,234.50', bought.id],
    [asked.reason, asked.id],
    [` ${asked.reason.replaceAll('`', '')} `, asked.id],
    ['Bash', asked.id],
    ['claude-code', asked.id],
    ['waiting', asked.id],
    ['session-4711', asked.id],
    ['4711'],
    ['büro-bot', ...Array.from({ length: bought.id }, (_, n) => n + 1)],
  ]) {
    const found = [
      idsOf((await get('activity', { search })).entries).reverse(),
      idsOf(JSON.parse(await download('json', { search, as_listed: 'yes' }))),
      idsOf(warm.entries({ search }, 50)).reverse(),
      idsOf(logEntries('--search', search)),
    ];
    expect([search, found]).toEqual([search, found.map(() => expected)]);
  }
});

test('what observe mode would have stopped is found, counted and marked', async () => {
  const guard = guardWith({ ...QUIET, security: { mode: 'observe', contacts: { blocked: ['@bad.example'] } } });
  guard.verify(email('x@bad.example'));
  guard.verify(shell('git reset --hard'));
  guard.verify(email('x@good.example', '"observed":"block"'));
  const { get, download } = await loggedIn();
  for (const [verdict, id] of [
    ['block', 1],
    ['ask', 2],
  ]) {
    const marked = [{ id, verdict: 'pass', observed: verdict, label: `would ${verdict}` }];
    expect((await get('activity', { verdict })).entries).toMatchObject(marked);
    expect(logEntries('--verdict', verdict)).toMatchObject([{ id, observed: verdict }]);
    expect(cli(['log', '--verdict', verdict]).stdout).toContain(`would ${verdict}`);
    expect(await download('csv', { verdict })).toContain(`,${verdict},would ${verdict},`);
  }
  const { days, stopped } = await get('overview');
  expect([days.at(-1), stopped]).toMatchObject([
    { pass: 3, ask: 0, block: 0, would_ask: 1, would_block: 1 },
    [{ label: 'would block' }],
  ]);
});

test('an ask shows how it really ended', async () => {
  writeConfig(QUIET);
  const ask = async (name, host = 'codex') => {
    const call = commandOn(host, `git reset --hard ${name}`);
    return { call, id: Number((await hook(host, call.before)).request) };
  };
  const runtime = runtimeHere();
  const [late, lateThenRun] = [await ask('late'), await ask('late-then-run', 'claude-code')];
  runSql('UPDATE requests SET expires_at = 1');
  expect(cli(['log']).stdout.match(/\(timed out\)/g)).toHaveLength(2);
  const [refused, allowed, dropped, cut] = [await ask('no'), await ask('yes'), await ask('dropped'), await ask('cut')];
  const [retried, open] = [await ask('retried'), await ask('open')];
  await hook('claude-code', lateThenRun.call.after());
  for (const { id } of [dropped, cut]) withdraw(runtime, runtime.store.approvals.get(id));
  const { get, post } = await loggedIn();
  await post('answer', { id: refused.id, kind: 'reject' });
  await post('answer', { id: allowed.id, kind: 'allow', confirmed: true });
  await ask('retried');
  const sequels = async (...asks) => {
    const { entries } = await get('activity');
    return asks.map(({ id }) => entries.find((entry) => entry.id === id).sequel);
  };
  expect(await sequels(retried, open)).toEqual(['waiting', 'waiting']);
  // The stop is set by its file, which leaves the other requests as they are.
  writeFile(inHome('stopped'));
  await hook('codex', cut.call.before);
  await ask('retried');
  expect(await sequels(late, lateThenRun, refused, allowed, dropped, cut, retried)).toEqual([
    'timed out',
    'approved',
    'rejected',
    'approved',
    'withdrawn',
    'stopped',
    'stopped',
  ]);
  const listed = async (query) => (await get('activity', query)).entries;
  expect(await listed({ verdict: 'rejected' })).toMatchObject([{ decision_id: refused.id }]);
  for (const query of [{ verdict: 'timed-out' }, { search: 'timed o' }])
    expect(idsOf(await listed(query))).toEqual([late.id]);
  expect(idsOf(await listed({ verdict: 'withdrawn' }))).toEqual([dropped.id]);
  expect(cli(['log', '--search', '--hard late']).stdout).toMatch(/^(?!.*rejected).*\(timed out\)/s);
});

test('an export holds the rows of the list and names the agent, and the released one keeps its rows and columns', async () => {
  perform(guardWith(QUIET, { agent: 'mailer' }), email('a@good.example'));
  const { get, download } = await loggedIn();
  for (const query of [{}, { all: 'yes' }, { verdict: 'success' }, { all: 'yes', before: 2 }])
    expect(JSON.parse(await download('json', { ...query, as_listed: 'yes' })).reverse()).toEqual(
      (await get('activity', query)).entries,
    );
  const [header, ...rows] = (await download('csv', {})).trim().split('\r\n');
  expect(header).toBe(
    'id,timestamp,session_id,door,kind,tool,action_type,target,description,amount,level,tier,verdict,reason,key_was_valid,key_fault,decision_id,approval,agent,observed,label,sequel,rules',
  );
  expect(rows).toEqual([expect.stringContaining(',mailer,,pass,'), expect.stringContaining(',mailer,,success,')]);
});

test('a reader gives whole answers before it has read ahead, also where the clock jumped or a failure came late', async () => {
  const clock = fakeClock();
  const [rare, busy] = ['rare', 'busy'].map((agent) => guardWith(QUIET, { agent, clock }));
  const first = browse('https://first.example');
  const { verification_key } = rare.verify(first);
  clock.advance(-90 * 1440);
  for (let n = 0; n < 1100; n++) busy.verify(browse(`https://old.example/${n}`));
  clock.advance(90 * 1440);
  rare.log({ ...first, result: 'failure', tier: 2, verification_key });
  const runtime = runtimeHere({ clock });
  const warm = await warmReader(runtime);
  for (const reader of [() => new LogReader(runtime), () => warm]) {
    expect(reader().activity('day', 30).at(-1).pass).toBe(1);
    expect(
      reader()
        .agents()
        .map(({ name }) => name),
    ).toEqual(['busy', 'rare']);
    for (const filter of [{ search: 'failure' }, { agent: 'rare' }, { since: clock() - 1 }])
      expect(idsOf(await reader().search({ ...filter, view: 'brief' }, 5))).toEqual([1]);
  }
  expect(idsOf(logEntries('--search', 'old.example/1099'))).toEqual([1101]);
});
