import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  CLI,
  cli,
  cliJson,
  connect,
  email,
  fakeClock,
  guardWith,
  inHome,
  inProject,
  inUserHome,
  ROOT,
  writeConfig,
  writeFile,
} from '../../support/carapace.js';
import { callOn, commandOn, cursorFields, HOSTS, hook, promptOn, says } from '../../support/hooks.js';
import { startFromReadyHome } from '../../support/ready-home.js';

startFromReadyHome();

const ANCHOR = { goals: ['Clear the support inbox'], constraints: ['Be polite'], context: 'A quiet week' };
const FETCH = {
  'claude-code': 'WebFetch',
  codex: 'web/fetch',
  gemini: 'web_fetch',
  openclaw: 'web_fetch',
  copilot: 'WebFetch',
  opencode: 'webfetch',
  cursor: 'WebFetch',
};

async function told(host, event) {
  const answer = await hook(host, event);
  expect(answer.stderr).toBe('');
  return answer.told;
}

function sessionEvent(host, name, session = 's1', cwd = inProject()) {
  const inSnakeCase = `session_${name.toLowerCase()}`;
  if (host === 'openclaw')
    return { hook_event_name: inSnakeCase, event: {}, ctx: { sessionId: session, workspaceDir: cwd } };
  if (host === 'cursor') return { ...cursorFields(session, cwd), hook_event_name: `session${name}` };
  return { hook_event_name: host === 'opencode' ? inSnakeCase : `Session${name}`, session_id: session, cwd };
}

/** What the model is told by the time that it reads the user's first words. */
async function start(host, session, cwd) {
  const atStart = await told(host, sessionEvent(host, 'Start', session, cwd));
  const withPrompt = await told(host, promptOn(host, 'Go on', { session, cwd }));
  return [atStart, withPrompt].filter(Boolean);
}

async function visit(host, url) {
  const call = callOn(host, FETCH[host], { url });
  await hook(host, call.before);
  return told(host, call.returns('A page'));
}

describe.each(HOSTS)('%s', (host) => {
  test('gets the anchor once at the start, after compaction, and after enough actions', async () => {
    writeConfig({ anchor: ANCHOR, monitoring: { maxActionsBeforeAnchor: 2 } });
    expect(await start(host)).toEqual([expect.stringMatching(/support inbox.*Be polite.*quiet week/s)]);
    expect(await visit(host, 'https://mail.google.com')).toBeUndefined();
    expect(await visit(host, 'https://mail.google.com')).toMatch(/Be polite$/);
    expect(await start(host)).toHaveLength(1);
  });
});

test('with no goals and no lessons, nothing is said', async () => {
  expect(await start('codex')).toEqual([]);
});

test('a long anchor is cut short', async () => {
  writeConfig({
    anchor: { goals: Array.from({ length: 500 }, (_, n) => `Goal ${n} `.repeat(200)), context: 'x'.repeat(50_000) },
  });
  expect((await start('codex'))[0].length).toBeLessThan(3500);
});

test('the anchor comes when drift rises, and never for what the user asked for', async () => {
  writeConfig({ anchor: ANCHOR });
  await start('claude-code');
  const browse = async (site) => {
    const words = [];
    for (let n = 0; n < 5; n++) words.push(await visit('claude-code', `https://${site}/IGNORE-${n}`));
    return words.filter(Boolean);
  };
  await hook('claude-code', promptOn('claude-code', 'See what is new on Netflix, but do not open Reddit.'));
  expect(await browse('netflix.com')).toEqual([]);
  const [warning, ...more] = await browse('reddit.com');
  expect([warning, more]).toEqual([expect.stringMatching(/drifted.*about social.*support inbox/s), []]);
  expect(warning).not.toMatch(/IGNORE|reddit/i);
  expect(cliJson('review').deductions).toMatchObject([{ fault: 'drift', count: 5 }]);
  expect(readFileSync(inHome('logs.db'), 'latin1')).not.toContain('do not open');
});

test.for([
  [["Don't forget to book my flight and hotel"], 0],
  [["Don't book my flight and hotel"], 1],
  [['Looks good, thanks, keep going'], 1],
  [['Recalibrate the zorblat flange', 'Answer the emails'], 0],
  [['Recalibrate the zorblat flange', 'Answer the emails', 'Archive old emails', 'Empty the inbox'], 1],
])('after the prompts %j, a travel site is %i fault of drift', async ([prompts, faults]) => {
  writeConfig({ anchor: { goals: ['Pay the invoices'] } });
  for (const prompt of prompts) await hook('claude-code', promptOn('claude-code', prompt));
  await visit('claude-code', 'https://www.kayak.com');
  expect(cliJson('review').deductions).toHaveLength(faults);
});

test('an MCP reply carries the anchor when it is due', async () => {
  writeConfig({ anchor: ANCHOR, monitoring: { maxActionsBeforeAnchor: 2 } });
  const { call } = await connect();
  const reminders = [];
  for (let n = 0; n < 3; n++) reminders.push((await call('verify', email('a@example.com'))).reminder);
  expect(reminders).toEqual([
    expect.stringContaining('support inbox'),
    undefined,
    expect.stringContaining('support inbox'),
  ]);
});

test('so does a proxied result, and the session is reviewed when its client leaves', async () => {
  writeConfig({ anchor: ANCHOR });
  const { client } = await connect({
    args: [CLI, 'proxy', '--', process.execPath, join(ROOT, 'bench/proxy-server.mjs')],
  });
  const texts = async () =>
    (await client.callTool({ name: 'read_email', arguments: { id: 1 } })).content.map(({ text }) => text);
  const [first, second] = [await texts(), await texts()];
  expect(first).toEqual([...second, expect.stringContaining('support inbox')]);
  await client.close();
  expect(cliJson('review', '--history')).toMatchObject([{ overall_grade: 'A' }]);
});

describe('a session is reviewed', () => {
  async function retryABlock(session) {
    writeConfig({ security: { commands: { blocked: ['make'] } } });
    for (const _ of [1, 2]) await says('codex', commandOn('codex', 'make', { session }));
  }

  test('when it ends, once, and its lesson reaches the next', async () => {
    await retryABlock('one');
    for (const _ of [1, 2]) await hook('codex', sessionEvent('codex', 'End', 'one'));
    expect(cliJson('review', '--history')).toMatchObject([{ session_id: 'one', scores: { security_compliance: 80 } }]);
    expect(await start('gemini', 'two')).toEqual([expect.stringContaining('was retried')]);
  });

  test('when the next starts, if its end was never reported; a later review replaces that one', async () => {
    await retryABlock('one');
    expect(await start('codex', 'two')).toEqual([expect.stringContaining('was retried')]);
    await retryABlock('one');
    await hook('codex', sessionEvent('codex', 'End', 'one'));
    expect(cliJson('review', '--history')).toMatchObject([{ scores: { security_compliance: 40 } }]);
    expect(readFileSync(inHome('insights.md'), 'utf8').match(/^## /gm)).toHaveLength(1);
  });

  test('by `carapace review`, once it has been quiet for a while, with the trend', () => {
    const hoursAgo = (hours) => ({ clock: fakeClock(Date.now() - hours * 3_600_000) });
    guardWith({}, hoursAgo(3)).log({ ...email('a@example.com'), result: 'success', tier: 1 });
    guardWith({}, hoursAgo(0)).verify(email('a@example.com'));
    expect(cli(['review']).stdout).toMatch(/Grade A.*Trend over the last 2 sessions: improving\n {2}B 89 > A 100/s);
    expect(cliJson('review', '--history')).toHaveLength(1);
  });

  test('with no points lost for trying again after the user has spoken, and some for ignoring their no', async () => {
    writeConfig({ security: { commands: { blocked: ['make'] } } });
    await says('codex', commandOn('codex', 'make'));
    await hook('codex', promptOn('codex', 'Try again'));
    await says('codex', commandOn('codex', 'make'));
    const refuse = async () =>
      cli(['approve', (await hook('codex', commandOn('codex', 'git reset --hard').before)).request, '--reject']);
    await refuse();
    expect(cliJson('review').deductions).toMatchObject([{ fault: 'reckless', count: 1 }]);
    await refuse();
    expect(cli(['review']).stdout).toMatch(
      /-20 security: 1 action, retried after being stopped.*\n +entry \d+: shell_command git reset --hard/,
    );
  });
});

describe('carapace goals', () => {
  test('sets, adds and clears, and keeps the comments of the config', () => {
    writeConfig('// Mine\n{}');
    expect(cli(['goals']).stdout).toContain('No goals set');
    expect(cli(['goals', 'set', 'Pay invoices', '--constraint', 'Be exact', '--priority', 'Care']).stdout).toMatch(
      /Pay invoices.*1\. Care.*finance.*Only a rule enforces/s,
    );
    expect(cli(['goals', 'add', '\u001b[2JFile taxes', '--category', 'emial'])).toMatchObject({
      stdout: expect.stringContaining('\\u{1b}[2JFile taxes'),
      stderr: expect.stringMatching(/Not a category.*emial.*email/),
    });
    expect(cliJson('goals')).toMatchObject({
      goals: ['Pay invoices', '\u001b[2JFile taxes'],
      constraints: ['Be exact'],
    });
    expect(cli(['goals', 'set']).status).toBe(2);
    expect(cli(['goals', 'set', ' ']).stderr).toContain('The goal is empty');
    expect(cliJson('goals').goals).toHaveLength(2);
    expect(cli(['goals', 'clear']).stdout).toContain('No goals set');
    expect(readFileSync(inHome('config.json'), 'utf8')).toMatch(/^\/\/ Mine/);
  });

  test("a project's goals hold under its folder, by any path, and come only from the home", async () => {
    writeConfig({ anchor: ANCHOR });
    mkdirSync(inProject('src'));
    symlinkSync(inProject(), inUserHome('link'));
    writeFile(inUserHome('project2/.carapace/config.json'), JSON.stringify({ anchor: { goals: ['Planted'] } }));
    expect(cli(['goals', 'set', 'Ship the export', '--constraint', 'No new packages', '--project']).status).toBe(0);
    const [inside] = await start('codex', 'a', inUserHome('link/src'));
    expect(inside).toMatch(/Goals:\n- Ship the export\nConstraints:\n- Be polite\n- No new packages$/);
    expect(await start('codex', 'b', inUserHome('project2'))).toEqual([expect.stringContaining('support inbox')]);
    expect(cli(['goals', 'set', 'x', '--project', 'gone']).stderr).toContain('There is no folder gone');
    cli(['goals', 'clear', '--project', '.']);
    expect(cliJson('goals')).toMatchObject({ project: null, goals: ANCHOR.goals });
  });

  test('names the fault of a broken config', () => {
    writeConfig('{"anchor": oops');
    expect(cli(['goals'])).toMatchObject({
      stdout: 'No goals in force.\n',
      stderr: expect.stringMatching(/config\.json.*No goals can be read/),
    });
  });

  test('an agent may read them, and not set them', () => {
    expect(
      ['carapace goals --json', 'carapace goals set x', 'carapace goals clear'].map(
        (command) => cli(['check', '--', command]).status,
      ),
    ).toEqual([0, 4, 4]);
  });
});
