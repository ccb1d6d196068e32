import { existsSync, readFileSync, rmSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { CLI, cliJson, environment, inProject, logEntries, writeConfig, writeFile } from '../../support/carapace.js';
import { startFromReadyHome } from '../../support/ready-home.js';
import { during, snapshotOf } from '../../support/undo.js';
import { startDashboard } from './support.js';

startFromReadyHome();

const put = (name, text) => writeFile(inProject(name), text);
const read = (name) => readFileSync(inProject(name), 'utf8');
const namesIn = ({ rows }) => rows.map(({ path }) => path.slice(inProject().length + 1));

/** A session of two actions, and a dashboard that is logged in. */
async function start() {
  writeConfig({ approvals: { notify: false }, sandbox: { backend: 'host' } });
  put('notes.md', 'one\n');
  put('.env', 'PLANTED=first-value\n');
  for (const name of ['HEAD', 'config', 'refs/main']) put(`lib/.git/${name}`, name);
  const before = snapshotOf();
  await during(() => {
    put('notes.md', 'two\n');
    put('.env', 'PLANTED=second-value\n');
    rmSync(inProject('lib'), { recursive: true });
  });
  await during(() => put('made.txt', 'new\n'), { command: 'node make.js' });
  const dashboard = await startDashboard(CLI, { env: environment(), cwd: inProject() });
  onTestFinished(dashboard.stop);
  const { post: send, headers } = await dashboard.logIn();
  const { session } = cliJson('changes');
  const post = (name, input) => send(name, { session, ...input });
  const undo = async (input) => post('undo', { ...input, digest: (await post('undo-plan', input)).digest });
  return { dashboard, headers, session, post, undo, before };
}

test('changes are listed with their actions and one row for a .git, and diffs come singly', async () => {
  const { post } = await start();
  const listing = await post('changes');
  const [first, second] = listing.actions.map(({ id }) => id);
  expect(namesIn(listing.files)).toEqual(['.env', 'lib', 'lib/.git', 'made.txt', 'notes.md']);
  expect(listing.counts).toEqual({ created: 1, changed: 2, deleted: 6 });
  expect(listing.files.rows.slice(2, 4)).toMatchObject([
    { change: 'deleted', count: 5, is_repository: true, actions: [first] },
    { change: 'created', count: 1, is_repository: false, actions: [second] },
  ]);
  expect(await post('diff', { path: inProject('notes.md') })).toEqual({ diff: '-one\n+two' });
  expect((await post('diff', { path: inProject('.env') })).diff).toContain('is not shown');
  expect((await post('diff', { path: inProject('other.md') })).status).toBe(400);
  expect(JSON.stringify(await post('changes', { reuse: true }))).not.toContain('+two');
  expect((await post('changes', { session: 'none' })).status).toBe(400);
});

test('a long list is cut, and is searched without another scan', async () => {
  const { post } = await start();
  await during(() => {
    for (let index = 0; index < 1200; index++) put(`many/${index}.txt`, `${index}`);
  });
  const { files } = await post('changes');
  expect([files.rows.length, files.total, files.omitted]).toEqual([50, 1210, 1156]);
  expect((await post('undo-plan')).removed).toMatchObject({ total: 1202, omitted: 1002 });
  put('notes.md', 'mine\n');
  const found = async (reuse) => (await post('changes', { search: 'NOTES', reuse })).files.rows;
  expect(await found(true)).toMatchObject([{ obstacle: null }]);
  expect(await found(false)).toMatchObject([{ obstacle: 'it has been changed since' }]);
});

test("a file, an action and the session are undone as the dashboard's doing, and an undo is taken back", async () => {
  const { post, undo, before } = await start();
  const { actions } = await post('changes');
  await undo({ paths: [inProject('notes.md')] });
  expect([read('notes.md'), existsSync(inProject('made.txt'))]).toEqual(['one\n', true]);
  expect(namesIn((await undo({ action: actions[1].id })).removed)).toEqual(['made.txt']);
  const halfWay = snapshotOf();
  const { action } = await undo();
  expect(snapshotOf()).toEqual(before);
  expect((await post('changes', { reuse: true })).files.total).toBe(0);
  await undo({ action });
  expect(snapshotOf()).toEqual(halfWay);
  expect(logEntries('--type', 'undo').map(({ door }) => door)).toEqual(Array(4).fill('dashboard'));
});

test('only the plan that was shown is carried out, and a later edit goes only by force', async () => {
  const { post, undo } = await start();
  const { digest } = await post('undo-plan');
  put('notes.md', 'mine\n');
  const edited = snapshotOf();
  for (const input of [{}, { digest: '' }, { digest }, { digest, force: true }])
    expect((await post('undo', input)).status).toBe(400);
  for (const paths of [[], ['notes.md']]) expect((await post('undo-plan', { paths })).status).toBe(400);
  expect(snapshotOf()).toEqual(edited);
  const result = await undo();
  expect([namesIn(result.left), result.can_force, read('notes.md')]).toEqual([['notes.md'], true, 'mine\n']);
  await undo({ force: true });
  expect(read('notes.md')).toBe('one\n');
});

test('the cookie alone can neither undo nor read a diff', async () => {
  const { dashboard, headers, session, post } = await start();
  const { digest } = await post('undo-plan');
  const body = JSON.stringify({ session, digest, path: inProject('notes.md') });
  const withoutKey = { cookie: headers.cookie, origin: headers.origin };
  for (const name of ['changes', 'diff', 'undo-plan', 'undo'])
    for (const sent of [withoutKey, { ...headers, origin: 'https://other.example' }])
      expect([401, 403]).toContain(
        (await dashboard.send(`/api/${name}`, { method: 'POST', headers: sent, body })).status,
      );
  expect(read('notes.md')).toBe('two\n');
});
