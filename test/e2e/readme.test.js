// A new user's first commands, run as the manual writes them, in a fresh copy of the repository.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { blocksIn } from '../docs/manual.js';
import { inProject, inUserHome, ROOT } from '../support/carapace.js';
import { need } from '../support/tools.js';
import { NODE_24 } from './rig/hosts.js';

const linesOf = (page) => blocksIn(page, 'sh').flatMap((block) => block.trim().split('\n'));
const withoutComment = (line) => line.replace(/ +#.*/, '');
/** These run the test suites, one of which holds this test. */
const RUNS_TESTS = /^npm (?:test|run (\S+))/;

function freshCopy() {
  const copy = inUserHome('carapace');
  const listed = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  for (const file of execFileSync('git', listed, { cwd: ROOT, encoding: 'utf8' }).split('\0'))
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(copy, file));
  return copy;
}

test('the commands of the README and of the getting-started page work on a fresh clone', (context) => {
  // On Node 20, the first command would compile SQLite for minutes.
  need(context, existsSync(NODE_24), 'Node 24; run: .ci/hosts');
  const clone = freshCopy();
  const prefix = inUserHome('global');
  const PATH = `${prefix}/bin:${dirname(NODE_24)}:${process.env.PATH}`;
  const env = { ...process.env, PATH, npm_config_prefix: prefix, npm_config_prefer_offline: 'true' };
  const lines = [...new Set(['README.md', 'docs/getting-started.md'].flatMap(linesOf))];
  const { scripts } = JSON.parse(readFileSync(join(clone, 'package.json'), 'utf8'));
  const ran = [];
  for (const line of lines) {
    const [isSuite, script = 'test'] = RUNS_TESTS.exec(line) ?? [];
    if (isSuite) {
      expect(scripts).toHaveProperty([script]);
      continue;
    }
    const cwd = line.startsWith('npm ') ? clone : inProject();
    const { status, stderr } = spawnSync('sh', ['-c', line], { cwd, env, input: '', encoding: 'utf8' });
    expect([line, status], stderr).toEqual([line, Number(/# exits (\d)/.exec(line)?.[1] ?? 0)]);
    ran.push(withoutComment(line));
  }
  expect(ran).toEqual(expect.arrayContaining(['npm start', 'npm link', 'carapace replay', 'carapace undo']));
});
