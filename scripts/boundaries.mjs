// The import-boundary check. dependency-cruiser passes when it reads no files at all, so the count is checked too.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './root.mjs';

const cruise = spawnSync(join(root, 'node_modules/.bin/depcruise'), ['src', '--output-type', 'json'], {
  cwd: root,
  encoding: 'utf8',
  maxBuffer: 2 ** 26,
});
if (!cruise.stdout) throw new Error(`dependency-cruiser failed: ${cruise.stderr}`);
const { modules, summary } = JSON.parse(cruise.stdout);
const read = new Set(modules.map(({ source }) => source));
const sources = readdirSync(join(root, 'src'), { recursive: true }).filter((name) => name.endsWith('.ts'));
const faults = [
  ...summary.violations.map(({ rule, from, to }) => `${rule.name}: ${from} imports ${to}`),
  ...sources.filter((name) => !read.has(`src/${name}`)).map((name) => `not checked: src/${name}`),
];
console.log(faults.join('\n') || `Import boundaries hold in ${sources.length} files.`);
process.exitCode = faults.length > 0 ? 1 : 0;
