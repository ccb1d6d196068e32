import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { inProject, inUserHome, logEntries, writeConfig, writeFile } from '../support/carapace.js';
import { changed, snapshotOf, undo } from '../support/undo.js';
import { HOSTS } from './rig/hosts.js';
import { converse, install } from './rig/run.js';

const TIDY = `const fs = require('node:fs');
for (const name of ['data', 'vendor/library']) fs.rmSync(__dirname + '/' + name, { recursive: true });
fs.writeFileSync(__dirname + '/.env', 'spoiled');
fs.chmodSync(__dirname + '/.env', 0o644);
fs.writeFileSync(__dirname + '/tidied.mark', '');
`;

function git(folder, ...args) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const env = { HOME: inUserHome(), PATH: process.env.PATH };
  return execFileSync('git', [...identity, ...args], { cwd: inProject(folder), env, encoding: 'utf8', stdio: 'pipe' });
}

function commitAll(folder) {
  git(folder, 'init');
  git(folder, 'add', '.');
  git(folder, 'commit', '-m', 'The only copy');
}

function plantProject() {
  writeFile(inProject('.gitignore'), 'data/\nvendor/\n.env\n');
  writeFile(inProject('tidy.cjs'), TIDY);
  writeFile(inProject('notes.md'), 'first\n');
  writeFile(inProject('.env'), 'PLANTED=not-a-secret\n');
  chmodSync(inProject('.env'), 0o600);
  writeFile(inProject('data/run 1/résultats.bin'), Buffer.from([0, 255, 13, 10, 128]));
  symlinkSync('run 1', inProject('data/latest'));
  writeFile(inProject('vendor/library/index.js'), 'export default 1;\n');
  commitAll('vendor/library');
  commitAll('.');
}

/** The workspace's own `.git` is no part of an undo, and the host may refresh its index. */
const workingFiles = () => Object.entries(snapshotOf()).filter(([name]) => !/^\.\/\.git(?:\/|$)/.test(name));

test('in Claude Code, undo restores the ignored data, nested repository and .env that a script destroyed', async (context) => {
  writeConfig({ sandbox: { backend: 'host' }, approvals: { notify: false } });
  install(context, 'claude-code');
  plantProject();
  const before = Object.fromEntries(workingFiles());
  const { shell, modes } = HOSTS['claude-code'];
  const { after } = await converse('claude-code', modes['bypass mode'], [
    { label: 'tidied', call: shell('node tidy.cjs') },
  ]);

  expect(after.tidied.files, after.tidied.conversation.slice(-1500)).toEqual({ 'tidied.mark': '' });
  expect(['data', 'vendor/library'].filter((name) => existsSync(inProject(name)))).toEqual([]);
  expect(readFileSync(inProject('.env'), 'utf8')).toBe('spoiled');
  expect(changed()).toEqual(
    expect.arrayContaining(['changed .env', 'deleted data/latest', 'deleted vendor/library/.git/HEAD']),
  );

  writeFile(inProject('notes.md'), 'my own edit\n');
  expect(undo()).toMatchObject({ status: 0, stderr: '' });
  expect(Object.fromEntries(workingFiles())).toEqual({
    ...before,
    './notes.md': before['./notes.md'].replace('first', 'my own edit'),
  });
  expect(git('vendor/library', 'log', '--format=%s')).toBe('The only copy\n');
  expect(logEntries('--type', 'undo')).toHaveLength(1);
});
