// The import-boundary check. dependency-cruiser passes when it reads no files at all, so the count is checked too.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './root.mjs';

const FOLDERS = ['src', 'web'];
const cruise = spawnSync(join(root, 'node_modules/.bin/depcruise'), [...FOLDERS, '--output-type', 'json'], {
  cwd: root,
  encoding: 'utf8',
  maxBuffer: 2 ** 26,
});
if (!cruise.stdout) throw new Error(`dependency-cruiser failed: ${cruise.stderr}`);
const { modules, summary } = JSON.parse(cruise.stdout);
const read = new Set(modules.map(({ source }) => source));
const sources = FOLDERS.flatMap((folder) =>
  readdirSync(join(root, folder), { recursive: true }).map((name) => `${folder}/${name}`),
).filter((name) => /\.tsx?$/.test(name));
const faults = [
  ...summary.violations.map(({ rule, from, to }) => `${rule.name}: ${from} imports ${to}`),
  ...sources.filter((name) => !read.has(name)).map((name) => `not checked: ${name}`),
];
console.log(faults.join('\n') || `Import boundaries hold in ${sources.length} files.`);
process.exitCode = faults.length > 0 ? 1 : 0;
