import { execFileSync } from 'node:child_process';
import { renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ROOT } from './carapace.js';

/** Bundles a script that many tests start, and returns the bundle's path. Node starts one file much sooner than a library's many. */
export function bundled(script) {
  const bundle = join(ROOT, 'node_modules/.cache/bundled', `${basename(script, '.js')}.cjs`);
  // Another worker may be starting the bundle at this moment.
  const draft = `${bundle}.${process.pid}`;
  const options = ['--bundle', '--platform=node', '--minify-whitespace', '--log-level=error', `--outfile=${draft}`];
  execFileSync(join(ROOT, 'node_modules/.bin/esbuild'), [script, ...options]);
  renameSync(draft, bundle);
  return bundle;
}
