import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { build } from 'esbuild';
import { root } from '../scripts/root.mjs';

export const CLI = join(root, 'dist/index.js');

const scratch = mkdtempSync(join(tmpdir(), 'carapace-bench-'));
process.once('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** A new user home with this config. Returns the environment that selects it. */
export function scratchHome(config = {}) {
  const HOME = mkdtempSync(join(scratch, 'home-'));
  mkdirSync(join(HOME, '.carapace'));
  writeFileSync(join(HOME, '.carapace/config.json'), JSON.stringify(config));
  return { HOME, CARAPACE_HOME: join(HOME, '.carapace'), PATH: process.env.PATH };
}

export async function connect(args, env) {
  const transport = new StdioClientTransport({ command: process.execPath, args, env, cwd: env.HOME });
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(transport);
  // Listing first, as hosts do, makes the client check each result against its output schema.
  await client.listTools();
  return { client, pid: transport.pid };
}

export function readLines(path) {
  return readFileSync(path, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** Median milliseconds of each task. They take turns in short runs, so a noisy moment hits them all alike. */
export async function sideBySide(tasks, { rounds, run = 1, warmUp = 1 }) {
  const times = Object.fromEntries(Object.keys(tasks).map((name) => [name, []]));
  for (let round = -warmUp; round < rounds; round++) {
    for (const [name, task] of Object.entries(tasks)) {
      for (let index = 0; index < run; index++) {
        const start = performance.now();
        await task((round + warmUp) * run + index);
        if (round >= 0) times[name].push(performance.now() - start);
      }
    }
  }
  return Object.fromEntries(Object.entries(times).map(([name, values]) => [name, median(values)]));
}

export function row(label, figure, note = '') {
  console.log(`  ${label.padEnd(48)}${String(figure).padStart(20)}  ${note}`.trimEnd());
}

/** Says whether a figure meets its target. A miss is reported, and is not an error: timings vary by machine. */
export function target(met, text) {
  return `${met ? 'meets' : 'MISSES'} the target: ${text}`;
}

/** Bundles and loads parts of the source that are no public export. It lands beside the real build's SQLite. */
export async function loadSource(name, files) {
  const outfile = join(root, `node_modules/.cache/bench/dist/${name}.mjs`);
  await build({
    stdin: { contents: files.map((file) => `export * from './src/${file}';`).join(''), resolveDir: root },
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    mainFields: ['module', 'main'],
    banner: {
      js: "import { createRequire as r } from 'node:module'; const require = r(import.meta.url), __filename = import.meta.filename;",
    },
  });
  return import(outfile);
}
