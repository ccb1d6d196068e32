import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const require = createRequire(join(import.meta.dirname, '../tools/package.json'));
export const CHROMIUM = process.env.PATH.split(':')
  .map((folder) => join(folder, 'chromium'))
  .find((path) => existsSync(path));

export const HAS_BROWSER =
  CHROMIUM !== undefined && existsSync(join(import.meta.dirname, '../tools/node_modules/playwright-core'));

/** Debian's Chromium, kept off the network. */
export function launchBrowser(home) {
  const args = ['--disable-quic', '--disable-gpu', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
  return require('playwright-core').chromium.launch({
    executablePath: CHROMIUM,
    args,
    env: { HOME: home, PATH: process.env.PATH },
  });
}

/** What axe finds on the page as it is. It is evaluated from outside, so the page's own policy stays in force. */
export async function accessibilityFaults(page) {
  await page.evaluate(`window.axe || (() => { ${readFileSync(require.resolve('axe-core/axe.min.js'), 'utf8')} })(); 0`);
  const { violations } = await page.evaluate('axe.run({ preload: false })');
  return violations.map(({ id, impact, nodes }) => `${impact} ${id}: ${nodes[0].html.slice(0, 200)}`);
}
