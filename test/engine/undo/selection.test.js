import { chmodSync, existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cli, cliJson, inProject, writeFile } from '../../support/carapace.js';
import { startFromReadyHome } from '../../support/ready-home.js';
import { during, snapshotOf, undo } from '../../support/undo.js';

startFromReadyHome();

const put = (name) => writeFile(inProject(name), `${name}\n`);

test('one file of a deleted folder comes back with the folders above it, as private as they were', async () => {
  for (const name of ['a/b/c.txt', 'a/d.txt']) put(name);
  chmodSync(inProject('a'), 0o700);
  const before = snapshotOf();
  await during(() => rmSync(inProject('a'), { recursive: true }));
  undo(inProject('a/b/c.txt'));
  expect(statSync(inProject('a')).mode & 0o777).toBe(0o700);
  expect([existsSync(inProject('a/b/c.txt')), existsSync(inProject('a/d.txt'))]).toEqual([true, false]);
  undo();
  expect(snapshotOf()).toEqual(before);
});

test("the plan removes a folder that the agent made, unless it holds the user's files", async () => {
  await during(() => [put('new/deep/a'), put('other/b')]);
  put('new/deep/mine');
  const { stdout } = cli(['undo', '--dry-run']);
  expect(stdout).toMatch(/remove +other\/$/m);
  expect(stdout).not.toMatch(/remove +new\/(?:deep\/)?$/m);
  expect(stdout).toMatch(/new\/deep.*it holds other files/);
  undo();
  expect(Object.keys(snapshotOf()).sort()).toEqual(['.', './new', './new/deep', './new/deep/mine']);
});

test.skipIf(process.platform === 'darwin')('a name that is not text is undone by the path that is shown', async () => {
  const file = Buffer.concat([Buffer.from(inProject('n')), Buffer.from([0xff])]);
  writeFileSync(file, 'old');
  await during(() => writeFileSync(file, 'new'));
  undo(cliJson('changes').files[0].path);
  expect(readFileSync(file, 'utf8')).toBe('old');
});
