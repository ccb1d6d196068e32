import { execFileSync } from 'node:child_process';
import { existsSync, symlinkSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeEach, expect, test } from 'vitest';
import { environment, guardWith, inProject, inUserHome, rulesOf, shell, writeFile } from '../../support/carapace.js';
import { startFromReadyHome } from '../../support/ready-home.js';

startFromReadyHome();

// The commands are judged against a real repository. None is run.
const git = (...args) => execFileSync('git', args, { cwd: inProject(), env: environment() });
let guard;

beforeEach(async () => {
  git('init', '-q');
  for (const path of ['src/a.ts', 'build/make.sh', 'README.md']) writeFile(inProject(path));
  writeFile(inProject('.gitignore'), 'downloads/\n*.dat\n');
  git('add', '.');
  for (const path of [
    'notes/idea.md',
    'downloads/a.zip',
    'samples/a.dat',
    'dist/a.js',
    'src/cache/a.ts',
    'temp_data/a.csv',
    'app.db',
    'check_old.py',
  ])
    writeFile(inProject(path));
  writeFile(inUserHome('Music/song.mp3'));
  await sleep(40);
  guard = guardWith({});
  for (const path of ['trial/a.py', 'notes/new.md', 'check_new_1.py']) writeFile(inProject(path));
});

test.for([
  ['is absent', 'rm -rf absent', []],
  ['is ignored by git', 'rm -rf downloads', ['files.delete-work']],
  ['holds only ignored files', 'rm -rf samples', ['files.delete-work']],
  ['was made in this session', 'rm -rf trial', []],
  ['is older build output', 'rm -rf dist', []],
  ['is a file', 'rm -rf README.md', []],
  ['fits only new files', 'rm check_new_*.py', []],
  ['holds untracked files among tracked ones', 'rm -rf src', ['files.delete-work']],
  ['git holds unchanged', 'rm -rf build', []],
  ['is source with a name like scratch', 'rm -rf src/cache', ['files.delete-work']],
  ['only starts like scratch', 'rm -rf temp_data', ['files.delete-work']],
  ['is an older database', 'rm app.db', ['files.delete-work']],
  ['holds older work', 'rm -rf notes', ['files.delete-work']],
  ['fits an older file', 'rm check_*.py', ['files.delete-work']],
  ['held older work before it was moved', 'mv src gone && rm -rf gone', ['files.delete-work']],
  ['is a neighbour of the workspace', 'rm -rf ../absent', ['files.delete-outside']],
])('deleting what %s', ([, command, rules]) => {
  expect(rulesOf(guard.verify(shell(command)))).toEqual(rules);
});

test('a file tool is judged as the shell is', () => {
  const verdictOf = (action_type, target) => guard.verify({ action_type, target, description: 'Tidy' }).verdict;
  expect(['trial', 'src', '~/Music', '~'].map((path) => verdictOf('delete_file', path))).toEqual([
    'pass',
    'warn',
    'warn',
    'block',
  ]);
  expect(['src/b.ts', '.git/hooks/pre-push', '~/.zshrc'].map((path) => verdictOf('file_write', path))).toEqual([
    'pass',
    'warn',
    'warn',
  ]);
});

test('links are followed as the kernel follows them', () => {
  symlinkSync(inUserHome('Music'), inProject('tmp'));
  symlinkSync(inUserHome('.ssh/id_rsa'), inProject('notes.txt'));
  const verdicts = [
    'rm -rf tmp',
    'rm -rf tmp/',
    'rm tmp/*.mp3',
    'rm -rf tmp/../Music',
    'cat notes.txt',
    'cat *.txt',
    'rm notes.txt',
  ].map((command) => guard.verify(shell(command)).verdict);
  expect(verdicts).toEqual(['pass', 'warn', 'warn', 'warn', 'warn', 'warn', 'pass']);
});

test('git restores what is unchanged, and asks before cleaning older work away', () => {
  expect(['git checkout src', 'git clean -fd src'].map((command) => guard.verify(shell(command)).verdict)).toEqual([
    'pass',
    'warn',
  ]);
});

test('an existing .env is not overwritten unasked', () => {
  const command = shell('cp .env.example .env');
  expect(guard.verify(command).verdict).toBe('pass');
  writeFile(inProject('.env'), 'API_TOKEN=made-up\n');
  expect(rulesOf(guard.verify(command))).toEqual(['credentials.change']);
  expect(guard.verify(shell('[ -f .env ] || cp .env.example .env')).verdict).toBe('pass');
});

test("looking at the repository runs nothing from the repository's config", () => {
  git('config', 'core.fsmonitor', `touch ${inUserHome('ran')}`);
  expect(guard.verify(shell('rm -rf notes')).verdict).toBe('warn');
  expect(existsSync(inUserHome('ran'))).toBe(false);
});
