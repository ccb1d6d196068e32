import { defineConfig } from 'vitest/config';

const shared = {
  setupFiles: ['test/support/scratch-home.js'],
  // Real hosts leave many files in their scratch homes, and removing them is slow on a busy machine.
  hookTimeout: 120_000,
  server: { deps: { external: [/\/dist\//] } },
};

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          ...shared,
          name: 'main',
          include: ['test/**/*.test.js'],
          exclude: ['test/e2e/**'],
          testTimeout: 60_000,
        },
      },
      { test: { ...shared, name: 'e2e', include: ['test/e2e/*.test.js'], testTimeout: 300_000 } },
    ],
  },
});
