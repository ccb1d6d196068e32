import { execFileSync } from 'node:child_process';
import { readFileSync, renameSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { cli, cliJson, environment, inProject, inUserHome, writeFile } from '../../support/carapace.js';
import { commandOn, hook } from '../../support/hooks.js';
import { startFromReadyHome } from '../../support/ready-home.js';
import { changed, during, snapshotOf, undo } from '../../support/undo.js';

startFromReadyHome();

const put = (name, text = `${name}\n`) => writeFile(inProject(name), text);
const read = (name) => readFileSync(inProject(name), 'utf8');
const git = (...args) => execFileSync('git', args, { cwd: inProject(), env: environment() });

test('a folder that looks built is covered if it holds sources, and left out if not', async () => {
  put('.gitignore', 'build\ndist\n');
  const names = ['build/release.sh', 'dist/app.js', 'native/main.c', 'native/out/main.o'];
  for (const name of [...names, 'native/CMakeLists.txt', 'native/CMakeCache.txt', 'native/out/CMakeCache.txt'])
    put(name);
  git('init', '-q');
  git('add', '-f', 'build');
  await during(() => names.map((name) => put(name, 'spoilt')));
  expect(changed()).toEqual(['changed build/release.sh', 'changed native/main.c']);
});

test('a file in a folder that is left out is saved when a command names it', async () => {
  put('node_modules/left/patched.js');
  const before = snapshotOf();
  await during(() => rmSync(inProject('node_modules/left/patched.js')), { command: 'rm node_modules/left/patched.js' });
  undo();
  expect(snapshotOf()).toEqual(before);
});

test('an older file that a program moved in from elsewhere is kept, and one that it moved within is sent back', async () => {
  writeFile(inUserHome('downloads/only.csv'), 'the only copy');
  put('inside.txt');
  await sleep(30);
  await during(() => {
    renameSync(inUserHome('downloads/only.csv'), inProject('first.csv'));
    renameSync(inProject('inside.txt'), inProject('moved.txt'));
    put('moved.txt', 'and edited');
  });
  await during(() => [renameSync(inProject('first.csv'), inProject('second.csv')), put('new.txt')]);
  expect(undo().stdout).toMatch(/second\.csv.*may be its only copy/);
  expect(Object.keys(snapshotOf()).sort()).toEqual(['.', './inside.txt', './second.csv']);
  expect(read('second.csv')).toBe('the only copy');
  undo('--force');
  expect(Object.keys(snapshotOf()).sort()).toEqual(['.', './inside.txt']);
});

test('a running call makes its session the latest only once it has changed something', async () => {
  await during(() => put('a'));
  const { session } = cliJson('changes');
  await hook('claude-code', commandOn('claude-code', 'node tidy.js', { session: 'other' }).before);
  expect(cliJson('changes').session).toBe(session);
  put('b');
  expect(changed()).toEqual(['created b']);
});

test("a forced plan says where it discards someone else's change, and a path that did not change is an error", async () => {
  await during(() => [put('a'), put('b')]);
  put('a', 'mine');
  const lines = cli(['undo', '--force', '--dry-run']).stdout.split('\n');
  expect(lines.filter((line) => line.includes('someone else'))).toEqual([expect.stringMatching(/remove +a\b/)]);
  expect(undo('typo')).toMatchObject({ status: 1, stderr: expect.stringContaining('did not change') });
});
