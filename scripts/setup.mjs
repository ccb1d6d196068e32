// Takes a clone from any state to installed and built, doing only what is missing. It uses nothing but Node and npm.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './root.mjs';
import { runStep } from './run-step.mjs';
import { hasOwnSqlite, provideAddon } from './sqlite.mjs';

const changedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
const sources = () => [
  'package.json',
  'package-lock.json',
  'scripts/build.mjs',
  'scripts/precompile.mjs',
  'scripts/swap-build.mjs',
  ...['src', 'web'].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true }).map((name) => join(folder, name)),
  ),
];

// npm writes the lock file just after its own record of what is installed.
const SAME_INSTALL_MS = 2000;
const installedAt = changedAt('node_modules/.package-lock.json');

if (
  !existsSync(join(root, 'node_modules/esbuild')) ||
  (installedAt > 0 && changedAt('package-lock.json') > installedAt + SAME_INSTALL_MS)
) {
  step('Installing dependencies', 'npm', [
    'ci',
    '--ignore-scripts',
    '--include=dev',
    '--no-audit',
    '--no-fund',
    '--loglevel=error',
  ]);
}
// A package that is being packed does not run here, and `postinstall.mjs` sets SQLite up where it is installed.
if (!process.argv.includes('--only-build') && !hasOwnSqlite() && !provideAddon(root)) process.exit(1);
if (sources().some((path) => changedAt(path) > changedAt('dist/THIRD-PARTY-NOTICES.txt'))) {
  step('Building', process.execPath, ['scripts/build.mjs']);
}

function step(title, command, args) {
  if (!runStep(title, command, args)) process.exit(1);
}
