import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { compiledSource } from './test/support/compiled-source.js';
import { SlowFilesFirst } from './test/support/sequencer.js';

const shared = {
  // The tests change HOME and the working directory, which only a process of their own can do.
  pool: 'forks',
  // Real hosts leave many files in their scratch homes, and removing them is slow on a busy machine.
  hookTimeout: 120_000,
  // No test measures speed, so on a busy machine a wait must not give up after the default second.
  expect: { poll: { timeout: 30_000 } },
  server: { deps: { external: [/\/dist\//, /\/node_modules\/\.cache\//] } },
};

const main = {
  name: 'main',
  include: ['test/**/*.test.js'],
  exclude: ['test/e2e/**'],
  setupFiles: ['test/support/scratch-home.js', 'test/support/bare-environment.js'],
  testTimeout: 120_000,
  // A worker loads the source once for all its files. Tests keep their state in a scratch home, and mock no module.
  isolate: false,
  // A worker spends much of its time waiting for a process, a timer or the disk, and the runner is idle nearly all the time.
  maxWorkers: availableParallelism() + 1,
};

const e2e = {
  name: 'e2e',
  include: ['test/e2e/*.test.js', 'test/e2e/dashboard/*.test.js'],
  setupFiles: ['test/support/scratch-home.js'],
  testTimeout: 300_000,
  env: { CARAPACE_TEST_SPAWN: '1' },
  // Projects with different numbers of workers have to run one after the other.
  sequence: { groupOrder: 1 },
};

export default defineConfig({
  test: {
    sequence: { sequencer: SlowFilesFirst },
    projects: [main, e2e].map((project) => ({ plugins: [compiledSource], test: { ...shared, ...project } })),
  },
});
