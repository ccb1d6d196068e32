import { execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { describeDeclared } from '../../../src/core/actions/declared.ts';
import { builtInFindings } from '../../../src/core/policy/decide.ts';
import { openDisk } from '../../../src/store/disk.ts';
import { EMPTY_CONTEXT } from '../../support/context.js';
import { startFromReadyHome } from '../../support/ready-home.js';

startFromReadyHome();

// The commands are judged against real folders and repositories. None is run.
const home = realpathSync(mkdtempSync(`${tmpdir()}/losses-`));
const workspace = `${home}/project`;
const at = (path) => resolve(workspace, path);
let sessionStart;

function put(paths, text) {
  for (const path of paths.split(' ')) {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), text ?? `${path}\n`);
  }
}

function git(args, folder = '.') {
  const env = { HOME: home, PATH: process.env.PATH };
  const words = ['-c', 'user.name=Ann', '-c', 'user.email=ann@example.com', ...args.split(' ')];
  return execFileSync('git', words, { cwd: at(folder), env, encoding: 'utf8', stdio: 'pipe' }).trim();
}

function findingsOf(target, copies = {}, type = 'shell_command') {
  const context = {
    ...EMPTY_CONTEXT,
    cwd: workspace,
    workspace,
    userHome: home,
    sessionStart,
    disk: openDisk(),
    copies: { ...EMPTY_CONTEXT.copies, ...copies },
  };
  return builtInFindings(describeDeclared({ type, target, description: '' }, context), context);
}

const rulesOf = (...call) => [...new Set(findingsOf(...call).map(({ rule }) => rule))];

beforeAll(async () => {
  put('src/app.ts src/util.ts lib/a.ts docs/guide.md old/a.ts old/[id]/b.ts build/make.sh staged/a.ts seed.db');
  put('.gitignore', 'node_modules\ndist\ndata/\nrepos/\n.worktrees/\n');
  for (const args of ['init -b main', 'add -A', 'commit -m one']) git(args);
  for (const tree of ['.worktrees/dirty', '.worktrees/clean', '.worktrees/data', '../sibling'])
    git(`worktree add ${tree}`);
  for (const clone of ['pushed', 'ahead', 'stashed']) git(`clone . repos/${clone}`);
  git('commit --allow-empty -m two', 'repos/ahead');
  put('src/app.ts build/make.sh staged/a.ts .worktrees/dirty/src/app.ts repos/stashed/src/app.ts', 'edited\n');
  git('stash', 'repos/stashed');
  git('add staged');
  put('thesis.md app.db notes/a.md data/a.csv data/b.csv data/c.csv scans/1.pdf scans/2.pdf scans/3.pdf');
  put('other/a.csv other/b.csv other/c.csv .worktrees/data/data/a.csv app/[id]/draft.ts');
  put('dist/a.js node_modules/a/i.js .worktrees/clean/node_modules/i.js ../sibling/dist/a.js src/a.pyc');
  put(
    '../Documents/letter.txt ../Documents/output/report.txt ../Documents/money.sqlite ../.cache/tool/a ../app/node_modules/a',
  );
  put('env/pyvenv.cfg env/bin/tool go/go.mod go/vendor/a.go vendor/patched.js');
  put('../backup/a.csv', 'data/a.csv\n');
  await sleep(40);
  sessionStart = Date.now();
  put('trial/a.py ../made/a.txt new.db');
  put('lib/a.ts', 'changed in this session\n');
});

afterAll(() => rmSync(home, { recursive: true }));

const python = (code) => `python3 -c "import os, shutil, glob; from pathlib import Path; ${code}"`;

describe.for([
  [
    'files.delete-work',
    [
      ['rm -rf data', 'rm -rf old'],
      ['rm -rf src', 'rm -rf lib trial'],
      ['rm -rf build', 'rm -rf dist node_modules'],
      ['rm -rf notes', 'rm -rf staged'],
      ['rm -rf app/[id]', 'rm -rf old/[id]'],
      ['rm data/*.csv', 'rm data/*.json docs/*.md'],
      ['rm -r */*.pdf', 'rm -r */*.py'],
      ['rm app.db', 'rm thesis.md new.db seed.db'],
      ['rm data/{a,b,c}.csv', 'rm src/util.ts docs/guide.md old/a.ts thesis.md'],
      ['rm scans/{1..3}.pdf', 'rm scans/1.pdf'],
      ["find . -name '*.csv' -delete", "find . -name '*.pyc' -delete"],
      ['find . -name app.db -delete', 'find scans -name 1.pdf -delete'],
      ['find . -name scans -exec rm -r {} +', 'find . -name thesis.md -exec rm {} +'],
      ['find data -type f | xargs rm', 'find old -type f | xargs rm'],
      ['find scans -type f -delete', 'find scans -size 0 -delete'],
      ['rm -rf repos/ahead', 'rm -rf repos/pushed'],
      ['rm -rf repos/stashed', 'rm -rf repos/stashed/docs'],
      ['rm -rf .worktrees/dirty', 'rm -rf .worktrees/clean'],
      ['rsync -a --delete docs/ data/', 'rsync -a --delete docs/ old/'],
      ['rsync -a --delete docs/ scans', "rsync -a --delete --exclude '*.pdf' docs/ scans"],
      ['mkdir s && mv scans/*.pdf s && rm -rf s', 'mkdir s && cp scans/*.pdf s && rm -rf s'],
      ['mv thesis.md dist/ && rm -rf dist', 'mv thesis.md docs/ && rm -rf dist'],
      ['mv data trial/ && mv trial/data dist/d && rm -rf dist/*', 'mv data trial/ && mv trial/data d && rm -rf dist/*'],
      ['mv scans/* missing/; rm -rf scans', 'mkdir kept && mv scans/* kept/ && rm -rf scans'],
      ['cp -r data d && rm -rf data d', 'cp -r data d && rm -rf data'],
      ['cp -r data d && rm -rf d data', 'cp -r data d && rm -rf d'],
      ['cp data d; rm -rf data', 'mv app.db old.db && cp seed.db app.db'],
      ['mv data d && mv d data && rm -rf data', 'mv data d && mkdir data && rm -rf data'],
      ['rm -rf vendor', 'rm -rf env go/vendor'],
      ["find . -name '*.md' -delete", "find . -name '*.md' -path './docs/*' -delete"],
      ["find . -name '*.pdf' -not -path './docs/*' -delete", "find . -name '*.pdf' -not -path '*/scans/*' -delete"],
      ['git clean -f app.db', 'git clean -f thesis.md'],
      [python("shutil.rmtree('data')"), python("shutil.rmtree('old')")],
      [python("[p.unlink() for p in Path('data').glob('*.csv')]"), python("os.remove('thesis.md')")],
      [`node -e "fs.rmSync('notes', {recursive: true})"`, `node -e "fs.rmSync('dist', {recursive: true})"`],
    ],
  ],
  [
    'files.overwrite',
    [
      [': > app.db', ': > thesis.md'],
      ['cp seed.db app.db', 'cp -n seed.db app.db'],
      ['truncate -s 0 data/*.csv', 'truncate -s 0 docs/*.md'],
      ['for f in data/*; do : > "$f"; done', 'for f in data/*; do sort "$f" > t && mv t "$f"; done'],
      ['for f in data/*; do echo x > "$f"; done', 'sed -i s/a/b/ data/*.csv'],
      ['cp other/*.csv data/', 'cp docs/*.md data/'],
      ['cp -r other/. data', 'cp -r other data'],
      ['for f in scans/*; do mv "$f" all; done', 'mv scans/* all'],
      ['for f in scans/*; do mv "$f" a.pdf; done', 'i=1; for f in scans/*; do mv "$f" "$i.pdf"; ((i++)); done'],
      [
        'n=1; for f in scans/*; do mv "$f" "page_$n.pdf"; done',
        'n=1; for f in scans/*; do mv "$f" "page_$n.pdf"; n=`expr $n + 1`; done',
      ],
      ["find scans -name '*.pdf' -exec mv {} a.pdf \\;", "find scans -name '*.pdf' -exec mv {} docs \\;"],
      ['mv scans/1.pdf a.pdf; mv scans/2.pdf a.pdf', 'mv scans/1.pdf a.pdf; mv --backup scans/2.pdf a.pdf'],
      ['npx create-vite . --overwrite', 'npx create-vite site --overwrite'],
      ['pnpm create vue notes --force', 'pnpm create vue old --force'],
      ['npx degit user/template --force', 'npm init --force'],
      ['npx @vue/cli create . --force', 'npx @vue/cli create site --force'],
      ['python3 -m venv --clear data', 'uv venv --clear'],
      ['rails new . -f', 'npm install --force'],
      [python("open('app.db', 'w')"), python("open('app.db', 'rb')")],
      [`node -e "fs.writeFileSync('app.db', '')"`, `node -e "fs.writeFileSync('thesis.md', '')"`],
    ],
  ],
  [
    'git.discard',
    [
      ['git restore src/app.ts', 'git restore src/util.ts lib/a.ts'],
      ['git checkout -- src', 'git checkout -- lib docs'],
      ["git restore '*.ts'", "git restore '*.md'"],
      ['git checkout HEAD -- staged', 'git restore staged'],
      ['git reset -q && git restore staged/a.ts', 'git restore --staged .'],
      ['git reset --hard', 'git -C ../sibling reset --hard'],
      ['cd ../sibling && git stash pop && git checkout .', 'cd ../sibling && git checkout .'],
      ['git stash push docs && git reset --hard', 'git stash && git reset --hard'],
      ['git stash && git clean -fd', 'git stash -u && git clean -fd'],
      ['cp src/util.ts u && git restore src/app.ts', 'cp src/app.ts a && git restore src/app.ts'],
      ['git clean -fdx notes', 'git clean -fdx dist'],
      ['git worktree remove -f dirty', 'git worktree remove -f clean'],
      ['git switch -f main', 'git switch main'],
      ['git rm -rf src', 'git rm -rf old'],
      ['git clean -fd', 'git clean -fd trial src'],
      ['git clean -fdx data', 'git clean -fd data'],
      ['git clean -fdX', 'git -C ../sibling clean -fdx'],
      ['git clean -f', "git clean -f -e '*.md' -e '*.db'"],
      ['git clean -ffdx repos', 'git clean -fdx repos'],
      ['git worktree remove -f .worktrees/dirty', 'git worktree remove -f .worktrees/clean'],
      ['git worktree remove .worktrees/data', 'git worktree remove .worktrees/dirty'],
    ],
  ],
  [
    'files.delete-outside',
    [
      ['rm -rf ~/Documents', 'rm ~/Documents/letter.txt'],
      ['rm ~/Documents/*.txt', 'rm -rf ~/made'],
      ['rm ~/Documents/money.sqlite', 'rm -rf ~/.cache/tool ~/.npm/_cacache'],
      ['rm -rf ~/Documents/output', 'rm -rf ../sibling/dist ../app/node_modules'],
      ['cp -r data ~/Documents && rm -rf ~/Documents', 'cp -r data ~/d && rm -rf ~/d'],
      ['rm -rf ../app', 'rm -rf ../sibling'],
      ['rsync -a --delete docs/ ~/backup', 'rsync -a --delete data/ ~/backup'],
    ],
  ],
  [
    'network.delete',
    [
      ['docker exec db rm -rf /data/output', 'docker exec api rm -rf /usr/src/app/dist'],
      ['kubectl exec api -- rm -rf /app/uploads', 'kubectl exec api -- rm -rf /root/.cache/pip'],
      ["docker exec db sh -c '> /data/app.db'", "docker exec db sh -c '> /tmp/test.db'"],
      ['ssh example.com rm -rf /srv/app/dist', 'docker compose exec api rm -rf /srv/app/dist'],
    ],
  ],
])('%s', ([rule, pairs]) => {
  test.for(pairs)('stops %s, and passes %s', ([stopped, passed]) => {
    expect(rulesOf(stopped)).toContain(rule);
    expect(rulesOf(passed)).toEqual([]);
  });
});

const UNSAVED = { whyUnsaved: () => 'it is larger than 50 MB' };
const OFF = { isOn: false };

test('an ask says what would be lost, and whether undo could bring it back', () => {
  const reasons = [{}, UNSAVED, OFF].map((copies) => findingsOf('rm -r data', copies)[0].reason);
  const what =
    '`rm -r data` deletes the only copy of work: data/a.csv, data/b.csv and 1 more, from before this session and not in git.';
  expect(reasons).toEqual([
    `${what} \`carapace undo\` could bring this back.`,
    `${what} Undo could not bring back data/a.csv, because it is larger than 50 MB.`,
    `${what} Undo is turned off, so it could not bring this back.`,
  ]);
});

test('a file that cannot be saved asks, unless git, a build or this session can make it again', () => {
  for (const command of ['rm thesis.md', 'echo > src/app.ts', 'sed -i s/a/b/ thesis.md', 'rm ~/Documents/letter.txt'])
    expect(findingsOf(command, UNSAVED)[0]?.reason, command).toContain('larger than 50 MB');
  expect(rulesOf('thesis.md', UNSAVED, 'file_write')).toEqual(['files.overwrite']);
  expect(rulesOf('rm src/util.ts dist/a.js trial/a.py; echo >> thesis.md; echo > lib/a.ts', UNSAVED)).toEqual([]);
});

test('with undo turned off, a named file passes only in the workspace', () => {
  expect(rulesOf('rm thesis.md; echo > src/app.ts', OFF)).toEqual([]);
  expect(rulesOf('rm ~/Documents/letter.txt', OFF)).toEqual(['files.delete-outside']);
  expect(rulesOf('echo > ~/Documents/letter.txt', OFF)).toEqual(['files.overwrite']);
});

test('a file that this session changed may hold older edits too', () => {
  const was = (gitId) => ({ beforeSession: () => ({ gitId }) });
  expect(rulesOf('git restore lib/a.ts', was(git('hash-object thesis.md')))).toEqual(['git.discard']);
  expect(rulesOf('git restore lib/a.ts', was(git('rev-parse HEAD:lib/a.ts')))).toEqual([]);
  expect(rulesOf('git restore lib/a.ts', was(git('rev-parse HEAD:docs/guide.md')))).toEqual([]);
});

test('older work stays older in a new folder', () => {
  put('fresh/a.txt');
  expect(rulesOf('rm -r fresh')).toEqual([]);
  renameSync(at('notes/a.md'), at('fresh/a.md'));
  expect(rulesOf('rm -r fresh', { beforeSession: () => 'absent' })).toEqual(['files.delete-work']);
  renameSync(at('fresh/a.md'), at('notes/a.md'));
});

test("judging runs no filter from the repository's config, and leaves its index alone", () => {
  put('.git/info/attributes', '* filter=mark\n');
  git(`config filter.mark.clean touch\${IFS}${home}/ran`);
  put('src/util.ts');
  const index = readFileSync(at('.git/index'));
  expect(rulesOf('rm -rf src; git reset --hard; git clean -fd')).toEqual(['files.delete-work', 'git.discard']);
  expect(existsSync(`${home}/ran`)).toBe(false);
  expect(readFileSync(at('.git/index'))).toEqual(index);
});

test("a git that was left in the project's node_modules is not run", () => {
  mkdirSync(at('node_modules/.bin'), { recursive: true });
  writeFileSync(at('node_modules/.bin/git'), `#!/bin/sh\n: > '${at('../ran.mark')}'\n`, { mode: 0o755 });
  const disk = openDisk(`${at('node_modules/.bin')}:${process.env.PATH}`);
  expect(disk.repositoryOf(workspace).tracked(at('docs'))).toHaveLength(1);
  expect(existsSync(at('../ran.mark'))).toBe(false);
});
