import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { createGuard } from '../dist/library.mjs';
import { root } from '../scripts/root.mjs';
import { startDashboard } from '../test/doors/dashboard/support.js';
import { HAS_BROWSER, launchBrowser } from '../test/e2e/rig/browser.js';
import { fillLog } from './large-log.mjs';
import { CLI, median, row, scratchHome, target } from './support.mjs';

const ACTIONS = 1_000_000;
const RUNS = 11;
const PAGES = [
  ['Overview', 'overview'],
  ['Approvals', 'approvals'],
  ['Activity', 'activity'],
  ['Activity, blocks of one agent', 'activity', { verdict: 'block', agent: 'codex' }],
  ['Activity, a filter that nothing fits', 'activity', { verdict: 'ask' }],
  ['Rules and Goals', 'config'],
  ['Sessions', 'sessions'],
  ['One session', 'session', { id: 'session-7' }],
];
const SEARCHES = [
  ['Search, common text', { search: 'example' }],
  ['Search, one of the oldest entries', { search: 'person14@' }],
  ['Search, absent text of common letters', { search: 'reply about the tests' }],
  ['Search, common text that no block has', { search: 'no rule', verdict: 'block' }],
];

export async function dashboard() {
  const env = scratchHome({ anchor: { goals: ['Fix the reported bug'] }, sandbox: { backend: 'host' } });
  const cwd = join(env.HOME, 'project');
  mkdirSync(cwd);
  await fillLog(env, ACTIONS);
  console.log(`The dashboard at ${ACTIONS.toLocaleString()} actions: the first request, and the median of ${RUNS}`);
  const start = performance.now();
  const server = await startDashboard(CLI, { env, cwd });
  row('Starting', `${((performance.now() - start) / 1000).toFixed(1)} s`);
  try {
    const { get, headers, given } = await server.logIn();
    const time = async (label, name, query, mostMs) => {
      const times = [];
      while (times.length < RUNS) {
        const asked = performance.now();
        const { error } = await get(name, query);
        if (error) throw new Error(error);
        times.push(performance.now() - asked);
      }
      row(
        label,
        `${times[0].toFixed(0)} ms, ${median(times).toFixed(0)} ms`,
        target(Math.max(times[0], median(times)) < mostMs, `${mostMs} ms`),
      );
    };
    for (const [label, name, query] of PAGES) await time(label, name, query, 100);
    for (const [label, query] of SEARCHES) await time(label, 'activity', query, 500);
    row(
      'Memory',
      `${Math.round(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, 'utf8'))[1] / 1024)} MB`,
    );
    if (HAS_BROWSER) await liveness(server.origin + given.location, headers.cookie, env, cwd);
  } finally {
    await server.stop();
  }
  const bytes = gzipSync(readFileSync(join(root, 'dist/web/app.js'))).length;
  row('Script, gzipped', `${(bytes / 1000).toFixed(0)} kB`, target(bytes < 150_000, '150 kB'));
}

/** The check of the whole chain, which that page starts, is running all the while. */
async function liveness(url, cookie, env, cwd) {
  const browser = await launchBrowser(env.HOME);
  const guard = createGuard({ home: env.CARAPACE_HOME, cwd });
  const page = await browser.newPage();
  const [name, value] = cookie.split('=');
  await page.context().addCookies([{ name, value, url }]);
  await page.goto(url);
  await page.getByRole('link', { name: 'Activity' }).click();
  const times = [];
  for (; times.length < RUNS; await sleep(130)) {
    const address = `live${times.length}@example.com`;
    guard.verify({ action_type: 'send_email', target: address, description: '' });
    const start = performance.now();
    await page.waitForFunction((text) => document.body.textContent.includes(text), address);
    times.push(performance.now() - start);
  }
  const worst = Math.max(...times);
  row(
    'A new event on the page, median and worst',
    `${median(times).toFixed(0)} ms, ${worst.toFixed(0)} ms`,
    target(worst < 1000, '1 s'),
  );
  guard.close();
  await browser.close();
}
