import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fillSampleMonth, SAMPLE_CONFIG } from '../../doors/dashboard/sample-month.js';
import { inProject, inUserHome, writeConfig, writeFile } from '../../support/carapace.js';
import { callOn, commandOn, says } from '../../support/hooks.js';
import { need } from '../../support/tools.js';
import { accessibilityFaults, HAS_BROWSER } from '../rig/browser.js';

import { open } from '../rig/dashboard.js';

/** Runs in the page. */
function faultsForAFinger() {
  scrollTo(0, document.body.scrollHeight);
  const stopTop = document.querySelector('header button.danger').getBoundingClientRect().top;
  scrollTo(0, 0);
  const small = [...document.querySelectorAll('button, select, nav a, a.button')].filter(
    ({ offsetWidth, offsetHeight }) => offsetHeight > 0 && Math.min(offsetWidth, offsetHeight) < 44,
  );
  return [...(stopTop < 0 ? ['the stop button scrolls away'] : []), ...small.map((one) => `small: ${one.outerHTML}`)];
}

test('every page fits, and has no accessibility fault, in light and dark, on a phone and a desktop', async (context) => {
  need(context, HAS_BROWSER, 'Chromium and Playwright; see .ci/run');
  writeConfig(SAMPLE_CONFIG);
  await fillSampleMonth(inProject());
  writeFile(inUserHome('.zshrc'), 'export EDITOR=vi\n');
  const write = { file_path: inUserHome('.zshrc'), content: 'export EDITOR=nano\n' };
  await says('copilot', commandOn('copilot', 'npm test', { session: 's3' }));
  await says('opencode', commandOn('opencode', 'npm test', { session: 's4' }));
  await says('gemini', callOn('gemini', 'write_file', write, { session: 's2' }));
  await says('codex', commandOn('codex', 'git push --force origin 機能/決済'));
  const { page, go, shows, click } = await open(context, 'Overview');
  const views = {
    overview: () => go('Overview').then(() => shows('host: no sandbox')),
    approvals: () =>
      go('Approvals').then(() =>
        page.getByRole('button', { name: 'Allow', exact: true }).last().click({ trial: true }),
      ),
    activity: () => go('Activity').then(() => shows('intact')),
    entry: async () => {
      await page.getByRole('button', { name: /機能/ }).click();
      await click('Always allow this…');
      await shows('would flip');
    },
    rules: async () => {
      await go('Rules');
      await page.getByLabel('Command to try').fill('terraform destroy');
      await page.getByLabel('Ask above ($)').fill('5');
      await shows('would flip');
      await shows('rule.1');
    },
    goals: () =>
      go('Goals')
        .then(() => click('Discard'))
        .then(() => shows('回复客户的邮件')),
    sessions: () => go('Sessions').then(() => shows('Score, 30 days')),
    session: () =>
      page
        .getByRole('link', { name: /claude-code/ })
        .first()
        .click()
        .then(() => shows('Its peak was')),
  };
  const faults = [];
  for (const [name, show] of Object.entries(views)) {
    await show();
    for (const [width, colorScheme] of [
      [390, 'light'],
      [390, 'dark'],
      [1280, 'dark'],
      [1280, 'light'],
    ]) {
      await page.setViewportSize({ width, height: 900 });
      await page.emulateMedia({ colorScheme });
      if (process.env.SCREENSHOTS)
        await page.screenshot({
          path: join(process.env.SCREENSHOTS, `${name}-${width}-${colorScheme}.png`),
          fullPage: true,
        });
      const isTooWide = await page.evaluate(() => document.documentElement.scrollWidth > innerWidth);
      const found = [
        ...(await accessibilityFaults(page)),
        ...(isTooWide ? ['too wide'] : []),
        ...(width < 640 ? await page.evaluate(faultsForAFinger) : []),
      ];
      faults.push(...found.map((fault) => `${name} ${width} ${colorScheme}: ${fault}`));
    }
  }
  expect(faults).toEqual([]);
});
