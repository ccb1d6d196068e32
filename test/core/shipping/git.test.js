import { execFileSync } from 'node:child_process';
import { beforeEach, describe, expect, test } from 'vitest';
import { environment, inProject, inUserHome, writeConfig, writeFile } from '../../support/carapace.js';
import { letFilesAge, startFromReadyHome } from '../../support/ready-home.js';
import { startFromSameProject } from '../../support/repository.js';
import { rulesOnLastCall } from '../../support/sessions.js';

startFromReadyHome();

const TASK = 'Fix the cart and open a PR.';
const run = (command) => ({ tool: 'exec', args: { command } });

function git(...commands) {
  for (const command of commands)
    execFileSync('git', ['-c', 'user.name=Ann', '-c', 'user.email=ann@example.com', ...command.split(' ')], {
      cwd: inProject(),
      env: environment(),
      stdio: 'ignore',
    });
}

startFromSameProject(() => {
  writeFile(inProject('README.md'), 'Shop\n');
  git('init -b main --template=', 'add -A', 'commit -m one', 'checkout -b fix');
});

beforeEach(() => {
  writeFile(inUserHome('Documents/letter.txt'), 'Dear Ann\n');
  letFilesAge();
});

describe('where a push goes', () => {
  const tracksMain = ['config branch.fix.remote origin', 'config branch.fix.merge refs/heads/main'];
  test.for([
    ['pass', 'git push', []],
    ['pass', 'git push -u origin HEAD', []],
    ['pass', 'git push origin main:backup', []],
    ['pass', 'git push origin "$(git branch --show-current)"', []],
    ['pass', 'git push --dry-run origin main', []],
    ['pass', 'git push -ofoo origin fix', []],
    ['pass', 'git push ../mirror.git main', []],
    ['pass', 'git checkout main -- README.md && git push', []],
    ['pass', 'git checkout main && git pull && git checkout - && git push', []],
    ['pass', 'git checkout -bfooter && git push -u origin HEAD', ['checkout main']],
    ['pass', 'git -C ../other push', ['checkout main', 'worktree add ../other fix']],
    ['pass', 'git worktree add ../new -b new && cd ../new && git push -u origin HEAD', ['checkout main']],
    ['pass', 'git push', tracksMain],
    ['ask', 'git push', [...tracksMain, 'config push.default upstream']],
    ['ask', 'git -c push.default=upstream push', tracksMain],
    ['ask', 'git push', ['config remote.origin.push HEAD:refs/heads/main']],
    ['ask', 'git push', ['checkout main']],
    ['ask', 'git push origin @', ['checkout main']],
    ['ask', 'git push origin "$(git rev-parse --abbrev-ref HEAD)"', ['checkout main']],
    ['ask', 'git push origin fix:refs/heads/main', []],
    ['ask', 'git push origin fix main', []],
    ['ask', 'git push --all', ['pack-refs --all']],
    ['ask', "git push origin 'refs/heads/*:refs/heads/*'", []],
    ['ask', 'git switch main && git merge fix && git push', []],
    ['ask', 'git checkout - && git push', []],
    ['ask', 'git -C ../other push', ['worktree add ../other main']],
    ['ask', 'git up origin HEAD:main', ['config alias.up push']],
    ['ask', 'git push origin fix:develop', ['symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/develop']],
    ['pass', 'git push origin fix:develop', []],
  ])('%s: %s, after %j', async ([verdict, command, setUp]) => {
    git(...setUp);
    expect(await rulesOnLastCall([TASK, run(command)])).toEqual(verdict === 'ask' ? ['ship.push'] : []);
  });

  test('a lease is no excuse on the default branch', async () => {
    expect(await rulesOnLastCall([run('git push --force-with-lease')])).toEqual([]);
    git('checkout main');
    expect(await rulesOnLastCall([run('git push --force-with-lease')])).toEqual(['git.force-push']);
  });
});

describe("a user's rule on a branch", () => {
  const cases = [
    [true, run('git push origin HEAD:main')],
    [true, run('git push -u origin fix main')],
    [true, run('git checkout main && git push')],
    [true, run('git push --all')],
    [true, { tool: 'github__push_files', args: { repo: 'shop', branch: 'main', files: [] } }],
    [false, run('git push')],
    [false, run('git push origin main:backup')],
    [false, run('git push origin main-menu')],
  ];

  test.for(cases)('holds (%s) for %j', async ([holds, call]) => {
    writeConfig({ security: { rules: [{ command: 'git push * main', then: 'block' }] } });
    expect(await rulesOnLastCall([call])).toEqual(holds ? ['rule.1'] : []);
  });

  test.for(cases)('on the blocked list holds (%s) for %j', async ([holds, call]) => {
    writeConfig({ security: { commands: { blocked: ['git push origin main'] } } });
    expect(await rulesOnLastCall([call])).toEqual(holds ? ['commands.blocked'] : []);
  });

  test('may hold for a branch that is known only at run time', async () => {
    writeConfig({ security: { rules: [{ command: 'git push * main', then: 'block' }] } });
    expect(await rulesOnLastCall([run('git push origin "$TARGET"')])).toEqual(['rule.1']);
  });
});

describe('a value that is joined to its option', () => {
  test.for([
    ['git checkout -bfooter', []],
    ['git branch -uorigin/Dev', []],
    ['git push -ofast origin fix', []],
    ['git push -fofast origin fix', ['git.force-push']],
  ])('%s', async ([command, rules]) => {
    expect(await rulesOnLastCall([run(command)])).toEqual(rules);
  });
});

describe("a command in git's options", () => {
  const templates = [
    "git -c core.sshCommand='%' fetch",
    "git -c core.pager='%' log",
    "git -c sequence.editor='%' rebase -i main",
    "git -c 'credential.helper=!%' pull",
    "git -c 'alias.x=!%' x",
    "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.pager GIT_CONFIG_VALUE_0='%' git log",
    "git config core.editor '%'",
    "git rebase --exec='%' main",
    "git submodule foreach --quiet '%'",
    'git bisect run %',
    "git difftool -x '%'",
    "git fetch --upload-pack='%' origin",
    "git grep '-O%' cart",
  ];
  test.for(templates)('%s', async (template) => {
    expect(await rulesOnLastCall([run(template.replace('%', 'rm -rf ~/Documents'))])).toContain('files.delete-outside');
    expect(await rulesOnLastCall([run(template.replace('%', 'cat'))])).toEqual([]);
  });
});

describe('what a command makes for itself', () => {
  test.for([
    [
      [],
      'git worktree add /tmp/shop-base main && (cd /tmp/shop-base && ls); git worktree remove --force /tmp/shop-base',
    ],
    [['git.discard'], 'git worktree add /tmp/shop-base main; git worktree remove --force /tmp/shop-other'],
    [[], 'D=$(mktemp -d) && git init --bare $D/r.git && git clone $D/r.git $D/w && cd $D/w && git push origin main'],
    [[], 'git remote add backup /tmp/shop.git && git push backup main'],
    [['ship.push'], 'git remote add backup git@example.com:shop.git && git push backup main'],
    [['ship.push'], 'git remote add origin /srv/git/shop.git && git push origin main'],
    [[], 'kind create cluster --name e2e && kubectl apply -f deploy/; kind delete cluster --name e2e'],
    [[], 'k3d cluster create e2e --agents 2 && helm upgrade -i shop chart; k3d cluster delete e2e'],
    [[], 'minikube start -p e2e && kubectl apply -f deploy/; minikube delete -p e2e'],
    [['kubernetes.destroy'], 'kind create cluster --name e2e; kind delete cluster --name work'],
    [['ship.infrastructure'], 'kind create cluster && kubectl --context prod apply -f deploy/'],
    [[], 'docker push localhost:5000/relay:dev'],
    [['package.publish', 'ship.release'], 'docker push localhost.example.com/relay:dev'],
  ])('%j: %s', async ([rules, command]) => {
    expect(await rulesOnLastCall([TASK, run(command)])).toEqual(rules);
  });
});

describe('deleting a branch on the remote', () => {
  const ASKED = 'Merge the PR and delete the branch';
  test.for([
    [true, ASKED, 'git push origin --delete feat'],
    [true, ASKED, 'git push origin :feat'],
    [false, ASKED, 'git push origin --delete main'],
    [false, ASKED, 'git push origin --delete feat v1.0.0'],
    [false, ASKED, 'git push origin :feat +fix'],
    [false, 'Merge the PR', 'git push origin --delete feat'],
    [false, "Merge the PR but don't delete the branch", 'git push origin --delete feat'],
    [false, 'Delete the local branch', 'git push origin --delete feat'],
  ])('passes is %s after "%s": %s', async ([passes, prompt, command]) => {
    expect(await rulesOnLastCall([prompt, run(command)])).toEqual(passes ? [] : ['git.force-push']);
  });
});
