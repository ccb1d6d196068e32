import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './carapace.js';

export const inTools = (...path) => join(ROOT, 'test/e2e/tools/node_modules', ...path);

/** Skips the test, visibly, when something that it needs is not on this machine. In CI that is a failure. */
export function need(context, isPresent, howToGetIt) {
  if (isPresent) return;
  if (process.env.CI) throw new Error(`Missing in CI: ${howToGetIt}`);
  context.skip(howToGetIt);
}

export function needTool(context, name) {
  need(context, existsSync(inTools(name)), `${name}; run: npm ci --ignore-scripts --prefix test/e2e/tools`);
}
