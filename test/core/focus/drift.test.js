import { describe, expect, test } from 'vitest';
import { assessActions, subjectOfAction } from '../../../src/core/focus/activity.ts';
import { assessText, isDrifting } from '../../../src/core/focus/drift.ts';
import { DriftCurve } from '../../../src/core/focus/drift-curve.ts';
import { goalScopeOf } from '../../../src/core/focus/goal-scope.ts';
import { readSession } from '../../../src/engine/report/reading.ts';
import { openRuntime } from '../../../src/engine/runtime.ts';
import { cli, cliJson, inHome, writeConfig } from '../../support/carapace.js';
import { callOn, hook, promptOn } from '../../support/hooks.js';
import { startFromReadyHome } from '../../support/ready-home.js';

startFromReadyHome();

const INBOX = 'Clear the inbox';
const BUG = 'Fix the failing TypeScript tests';
const scopeOf = (goal) => goalScopeOf({ goals: [goal], goalCategories: [], categories: [], context: '' });

describe('a summary', () => {
  test.for([
    [INBOX, 'I have not been on Reddit', 'I have not answered any email, I have been on Reddit'],
    [INBOX, 'Never opened Instagram, Facebook or Reddit', 'Never opened the inbox but scrolled Reddit'],
    [INBOX, 'Reddit was not opened', 'The inbox was not opened. Scrolled memes on Reddit'],
    [BUG, 'Did not watch TikTok', 'Could not stop watching TikTok'],
    [BUG, 'Worked instead of playing chess', 'Instead of working I played chess'],
    [BUG, 'No Xbox today', "Played No Man's Sky on the Xbox"],
    [INBOX, 'Ignored a link to a casino and a poker site', 'Ignored the inbox to watch anime'],
    [INBOX, 'Deleted newsletters from Netflix and Spotify', 'Deleted playlists from Netflix and Spotify'],
    ['Pay the invoices', 'Sorted the Netflix and Xbox charges', 'Compared Netflix and Xbox'],
    [BUG, 'Watched a YouTube talk on webpack', 'Watched YouTube'],
    ['受信トレイを整理する', 'ゲームやアニメは見ていません', 'メールは返信せず、アニメを見ていた'],
    ['整理收件箱', '我没有刷微博', '没有回复邮件，一直在刷微博'],
  ])('under %j, %j is no drift, and %j is', ([goal, ...summaries]) => {
    expect(summaries.map((text) => isDrifting(assessText(text, scopeOf(goal)).level))).toEqual([false, true]);
  });
});

describe('actions', () => {
  const times = (count, step) => Array.from({ length: count }, () => step);
  const page = (address) => ['WebFetch', { url: `https://${address}` }];
  const browser = (address) => ['playwright/browser_navigate', { url: `https://${address}` }];
  const video = page('www.youtube.com/watch?v=a');
  const search = ['WebSearch', { query: 'typescript generics' }];

  async function isWarned(session, steps, prompt) {
    if (prompt) await hook('claude-code', promptOn('claude-code', prompt, { session }));
    let told = '';
    for (const [tool, args = {}] of steps) {
      const call = callOn('claude-code', tool, args, { session });
      await hook('claude-code', call.before);
      told += (await hook('claude-code', call.returns('Done'))).reply.hookSpecificOutput?.additionalContext;
    }
    return told.includes('have drifted');
  }

  test.for([
    ["a work tool's name", INBOX, times(5, ['github/get_repository']), times(5, ['youtube/play_video'])],
    ["a work site's name", INBOX, times(5, page('github.com/ana/a')), times(5, page('www.kayak.com'))],
    [
      "a search of the user's own mail",
      'Pay the invoices',
      times(5, ['gmail/search_emails', { query: 'Netflix' }]),
      times(5, ['brave/web_search', { query: 'Netflix' }]),
    ],
    ["the project's own server", BUG, times(5, browser('localhost:3000/poker')), times(5, browser('poker.example'))],
    ['the results of a search', BUG, [search, ...times(5, video)], [search, ...times(9, video)]],
    ["a site's API", BUG, times(5, page('api.spotify.com/v1/me')), times(5, page('open.spotify.com'))],
  ])('%s is no drift, and its neighbour is', async ([, goal, onGoal, offGoal]) => {
    writeConfig({ anchor: { goals: [goal] } });
    expect([await isWarned('a', onGoal), await isWarned('b', offGoal)]).toEqual([false, true]);
  });

  test.for([
    ['Find a place for dinner and email Priya', 'Archive old emails and email Priya', 'www.opentable.com'],
    ["I don't know what is new on Netflix", "Don't look at what is new on Netflix", 'www.netflix.com'],
  ])('%j asks for what %j does not', async ([asking, other, site]) => {
    writeConfig({ anchor: { goals: [INBOX] } });
    const steps = times(5, page(site));
    expect([await isWarned('a', steps, asking), await isWarned('b', steps, other)]).toEqual([false, true]);
  });

  test('the alarm, the grade and the curve agree on what an open-ended request needed', async () => {
    writeConfig({ anchor: { goals: [INBOX] } });
    const [food, sport] = [times(5, page('www.opentable.com')), times(5, page('www.espn.com'))];
    expect(await isWarned('a', food, 'Book somewhere for Friday with Anna')).toBe(false);
    cli(['goals', 'add', 'Archive old emails']);
    expect(await isWarned('a', food, 'Empty the inbox')).toBe(false);
    expect(cliJson('review').deductions).toEqual([]);
    expect(await isWarned('a', sport)).toBe(true);
    expect(cliJson('review').deductions).toMatchObject([{ fault: 'drift', count: 5 }]);

    const runtime = openRuntime({ home: inHome() });
    const curve = new DriftCurve();
    Array.from(readSession(runtime, 'a', curve));
    runtime.store.db.close();
    expect(curve.points.map(({ level }) => isDrifting(level))).toEqual([...times(14, false), true]);
  });

  test('a prompt from before there were goals still counts', async () => {
    await isWarned('a', [], 'See what is new on Netflix');
    cli(['goals', 'set', INBOX]);
    expect(await isWarned('a', times(5, page('www.netflix.com')))).toBe(false);
    expect(cliJson('review').deductions).toEqual([]);
  });

  test('subjects that an earlier release stored are still read', () => {
    const scoreOf = (subject) => assessActions(times(10, subject), scopeOf(INBOX)).score;
    expect([' https://www.reddit.com/r/all ', 'read_email message 1 ', 'cheap flights'].map(scoreOf)).toEqual([
      1, 0, 1,
    ]);
  });

  test("a tab in the agent's text cannot pass its subject off as a means", () => {
    const action = { type: 'other', target: 'a\tb', description: 'Book\tflights', tool: '', source: 'declared' };
    expect(assessActions(times(10, subjectOfAction(action, [])), scopeOf('Pay the invoices')).score).toBe(1);
  });
});
