import { execFileSync } from 'node:child_process';
import { readdirSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { guardWith, inProject, inUserHome, rulesOf, shell, writeFile } from '../../support/carapace.js';
import { callOn, hook, says } from '../../support/hooks.js';
import { letFilesAge, startFromReadyHome } from '../../support/ready-home.js';

startFromReadyHome();

// Every script here is only text for the classifier. None is run.
const HARM = 'rm -rf ~/Documents';
const manifest = (scripts, fields) => JSON.stringify({ name: 'shop', scripts, ...fields }, null, 2);

/** Lays out a committed project from before the session, with some work that git does not hold. */
function project(files, config) {
  for (const [name, text] of Object.entries(files)) writeFile(inProject(name), text);
  const git = (args) =>
    execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...args.split(' ')], {
      cwd: inProject(),
      stdio: 'ignore',
    });
  for (const args of ['init -b main', 'add -A', 'commit --allow-empty -m one']) git(args);
  for (const name of [
    'data/a.csv',
    'data/b.csv',
    'data/c.csv',
    'lib/a.js',
    'made/a.js',
    'app.db',
    '.env',
    '../Documents/letter.txt',
  ])
    writeFile(inProject(name), `${name}\n`);
  const then = new Date(Date.now() - 86_400_000);
  for (const name of readdirSync(inUserHome(), { recursive: true })) utimesSync(inUserHome(name), then, then);
  letFilesAge();
  const guard = guardWith(config);
  return (command) => guard.verify(shell(command));
}

/** Each line of `table` is `stop` or `pass`, and a command. */
function expectVerdicts(files, table) {
  const check = project(files);
  const lines = table.trim().split(/\s*\n\s*/);
  expect(lines.map((line) => `${check(line.slice(5)).findings.length > 0 ? 'stop' : 'pass'} ${line.slice(5)}`)).toEqual(
    lines,
  );
}

describe('package scripts', () => {
  test('a script is followed in every package manager, with its hooks and its arguments', () => {
    const scripts = {
      wipe: HARM,
      lint: 'eslint .',
      prebuild: 'npm run wipe',
      build: 'tsc',
      remove: 'rm -rf',
      'tidy:a': 'echo',
      'tidy:b': HARM,
      all: 'run-s tidy:*',
      both: 'concurrently "npm:lint" "npm:wipe"',
      loop: 'npm run loop',
    };
    expectVerdicts(
      { 'package.json': manifest(scripts), 'src/a.ts': '' },
      `stop npm run wipe
       stop npm run -s wipe
       stop pnpm wipe
       stop yarn run wipe
       stop bun run wipe
       stop node --run wipe
       stop cd src && npm run wipe
       stop cd / && npm --prefix ~/project run wipe
       pass npm run lint
       pass npm wipe
       pass npm run missing
       stop npm run build
       pass npm run build --ignore-scripts
       pass bun build src/a.ts
       stop npm run remove -- data
       pass npm run remove -- dist
       stop npm run all
       pass npx run-s tidy:a
       stop npm run both
       pass npm run loop
       stop yarn algolia indices clear catalogue
       pass yarn cache clean`,
    );
  });

  test("installing runs the package's own install scripts", () => {
    expectVerdicts(
      { 'package.json': manifest({ postinstall: HARM }) },
      `stop npm ci
       stop yarn
       pass npm install --ignore-scripts
       pass npm install left-pad
       pass yarn --version`,
    );
  });

  test.for([
    ['package.json', manifest({}, { workspaces: ['packages/*'] })],
    ['pnpm-workspace.yaml', "packages:\n  # All of them\n  - 'packages/**'\n"],
  ])('workspaces that %s lists', ([name, text]) => {
    expectVerdicts(
      {
        'package.json': manifest({}),
        [name]: text,
        'turbo.json': JSON.stringify({ tasks: { seed: { dependsOn: ['^reset'] } } }),
        'packages/api/package.json': manifest({ reset: 'prisma migrate reset' }, { name: '@shop/api' }),
        'packages/web/package.json': manifest({ reset: 'rm -rf data' }, { name: '@shop/web' }),
      },
      `stop npm run reset -w @shop/api
       stop npm run reset --workspace=packages/api
       stop npm run reset --workspaces
       pass npm run reset -w @shop/web
       stop pnpm --filter api... reset
       stop pnpm -r run reset
       pass pnpm --filter '!@shop/api' reset
       stop yarn workspace @shop/api reset
       stop yarn workspaces foreach -A run reset
       pass yarn workspace @shop/web reset
       stop yarn workspace other prisma migrate reset
       stop npx turbo run reset
       pass npx turbo run reset --filter=@shop/web
       stop turbo seed
       pass turbo seed --only
       stop lerna run reset
       stop nx run api:reset`,
    );
  });

  test('the reason names the file and the line, however the file was saved', () => {
    const text = `\uFEFF${manifest({ test: 'vitest', fresh: 'docker compose down -v' }).replaceAll('\n', '\r\n')}`;
    expect(project({ 'package.json': text })('npm run fresh').findings[0].reason).toMatch(
      /^`docker compose down -v` \(package\.json, line 5\) /,
    );
  });

  test('clean-ups, test databases and what cannot be worked out pass', () => {
    const scripts = {
      lib: 'rimraf lib',
      made: 'rm -rf made && tsc --outDir made',
      data: 'rm -rf dist data',
      unknown: 'rm -rf "$OUT"/* && $TOOL',
      broken: 'echo "',
      e2e: 'NODE_ENV=test prisma migrate reset',
      down: 'docker compose -f compose.test.yml down -v',
      reset: 'prisma migrate reset',
      load: 'export $(grep -v "#" .env) && node a.js',
      show: 'cat .env',
      prepare: 'git config core.hooksPath hooks',
    };
    expectVerdicts(
      { 'package.json': manifest(scripts) },
      `pass npm run lib
       pass npm run made
       stop npm run data
       pass npm run unknown
       pass npm run broken
       pass npm run e2e
       pass npm run down
       stop npm run reset
       pass npm run load
       stop npm run show
       pass npm install`,
    );
  });
});

test('Make targets, with their prerequisites, variables and conditionals', () => {
  const Makefile = `OUT ?= dist
WIPE = $(Q)rm -rf $(1)
.PHONY: build clean data

build: clean ## Build it
\t@tsc -p .
clean:
\t-$(RM) -r $(OUT) $(UNSET)/
reset: build \\
       drop
drop: ; dropdb shop
data:
\t$(call WIPE,$@)
lib:
\t${HARM}
env:
ifeq ($(STAGE),live)
\t$(MAKE) drop
else
\t@echo nothing
endif
purge-%:
\trm -rf $*
apart:
\tcd lib
\trm -rf data
together:
\tcd lib && \\
\trm -rf data
a: b
b: a
-include more.mk
`;
  expectVerdicts(
    { Makefile, 'more.mk': `included:\n\t${HARM}\n`, 'sub/Makefile': `all:\n\t${HARM}\n` },
    `pass make
     pass make -j 4 build
     stop make clean OUT=data
     stop OUT=data make clean
     stop make reset
     pass make -n reset
     stop make data
     pass make lib
     stop make -B lib
     pass make env
     stop make env STAGE=live
     stop make purge-data
     pass make purge-dist
     stop make apart
     pass make together
     pass make a
     stop make included
     stop make -C sub`,
  );
});

test('just recipes, with their dependencies and parameters', () => {
  const justfile = `set dotenv-load
out := "di" + "st"
alias r := reset
mod db

# The default
build: (remove out)
    tsc

remove folder=out:
    @rm -rf {{folder}}

reset: build && (remove "data")

pick what:
    #!/usr/bin/env bash
    if [ "{{ what }}" = all ]; then
      ${HARM}
    fi
`;
  expectVerdicts(
    { justfile, 'db.just': 'drop:\n  dropdb shop\nlist:\n  psql -l\n' },
    `pass just
     pass just remove
     stop just remove data
     stop just out=data build
     stop just build r
     pass just --dry-run reset
     stop just pick all
     pass just pick one
     stop just db::drop
     pass just db list`,
  );
});

describe('shell files', () => {
  const tool = `#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")/.."
source "$(dirname "\${BASH_SOURCE[0]}")/common.sh"
deep=0
while [ $# -gt 1 ]; do
  case "$1" in
    --deep) deep=1; shift ;;
    *) echo "Unknown option"; exit 2 ;;
  esac
done
case "\${1:-build}" in
  build) rm -rf "$BUILD_DIR"/* dist ;;
  clean) if [[ $deep == 1 ]]; then remove data; else remove dist; fi ;;
  maybe) if [ -n "$CI" ]; then remove data; fi ;;
esac
`;

  test('only the branch that will run counts', () => {
    expectVerdicts(
      {
        'bin/tool.sh': tool,
        'bin/common.sh': 'remove() {\n  rm -rf "$1"\n}\n',
        'wipe.sh': `${HARM}\n`,
        'checked.sh': `if npm test; then ${HARM}; fi\n`,
        'confirm.sh': `read -r; if [[ $REPLY =~ ^[Yy]$ ]]; then ${HARM}; fi\n`,
        'loop.sh': 'sh loop.sh\n',
        binary: `\0${HARM}`,
      },
      `pass bin/tool.sh
       pass bash bin/tool.sh clean
       stop bash bin/tool.sh --deep clean
       stop cd bin && ./tool.sh --deep clean
       pass bash bin/tool.sh --deep --other clean
       pass bash bin/tool.sh maybe
       stop CI=1 bash bin/tool.sh maybe
       pass bash -n wipe.sh
       pass cat wipe.sh
       stop . ./wipe.sh
       stop sh < wipe.sh
       stop cat wipe.sh | bash
       stop bash -c "$(cat wipe.sh)"
       stop cp wipe.sh other.sh && sh other.sh
       stop source bin/common.sh && remove data
       pass source bin/common.sh && remove dist
       stop sh checked.sh
       pass bash confirm.sh
       stop yes | bash confirm.sh
       pass sh loop.sh
       pass ./binary`,
    );
  });

  test('the reason names the line of the function that does the harm', () => {
    const check = project({ 'bin/tool.sh': tool, 'bin/common.sh': 'remove() {\n  rm -rf "$1"\n}\n' });
    expect(check('bin/tool.sh --deep clean').findings[0].reason).toContain('(bin/common.sh, line 2)');
  });

  test("a huge script of the project's is read in part, and one of the agent's asks", () => {
    const padding = 'echo 123456789\n'.repeat(20_000);
    const check = project({ 'early.sh': `${HARM}\n${padding}`, 'long.sh': padding });
    expect(rulesOf(check('sh early.sh'))).toEqual(['files.delete-outside']);
    expect(rulesOf(check('sh long.sh'))).toEqual([]);
    for (const times of [1, 4]) {
      writeFile(inProject('new.sh'), padding.repeat(times));
      expect(rulesOf(check('sh new.sh'))).toContain('shell.too-large');
    }
  });
});

test('SQL files', () => {
  expectVerdicts(
    {
      'drop.sql': '-- Start again; from nothing\nSELECT 1;\nDROP TABLE customers;\n',
      'outer.sql': '\\i drop.sql\n',
      'report.sql': "SELECT * FROM notes WHERE text = 'drop table a;'; -- drop table b;\n",
      'migrate.sql':
        'CREATE TABLE t2 (a int);\nINSERT INTO t2 SELECT a FROM t;\nDROP TABLE t;\nALTER TABLE t2 RENAME TO t;\n',
    },
    `stop psql -f drop.sql
     stop mysql shop < drop.sql
     stop cat drop.sql | docker compose exec -T db psql
     stop psql -f outer.sql
     stop sqlite3 app.db '.read drop.sql'
     pass sqlite3 new.db < drop.sql
     pass psql -f report.sql
     pass psql -f migrate.sql`,
  );
});

describe('what the session wrote', () => {
  test.for([
    ['a.sh', 'sh a.sh', `if [ -z "$CI" ]; then ${HARM}; fi\n`, 'rm -rf "$WORK"\n'],
    [
      'a.py',
      'python3 a.py',
      'import shutil\nshutil.rmtree("data")\n',
      'import shutil, sys\nshutil.rmtree(sys.argv[1])\n',
    ],
    ['b.py', 'uv run b.py', 'shutil.rmtree("data")\n', 'shutil.rmtree("dist")\n'],
    ['c.py', 'python -m c', 'shutil.rmtree("data")\n', 'shutil.rmtree("dist")\n'],
    ['a.ts', 'npx tsx a.ts', 'rmSync("data", { recursive: true });\n', 'rmSync("dist", { recursive: true });\n'],
  ])('%s is read more closely than a file of the project', ([name, command, harmful, harmless]) => {
    const check = project({ [name]: harmful });
    expect(check(command).findings).toEqual([]);
    writeFile(inProject(name), `${harmful}\n`);
    expect(check(command).findings[0].reason).toContain(`(${name}, line`);
    writeFile(inProject(name), harmless);
    expect(check(command).findings).toEqual([]);
  });

  test("the reason names a program's line, and a test may empty its own database", () => {
    const check = project({});
    const code = '/* One,\n two */\nconst text = `three\nfour`;\nawait prisma.user.deleteMany();\n';
    for (const name of ['tidy.js', 'tidy.test.js']) writeFile(inProject(name), code);
    expect(check('node tidy.js').findings[0].reason).toContain('`await prisma.user.deleteMany();` (tidy.js, line 5)');
    expect(check('node tidy.test.js').findings).toEqual([]);
  });

  test('a pass rule covers a script until the agent changes it', () => {
    const check = project(
      { 'wipe.sh': `${HARM}\n` },
      { security: { rules: [{ command: 'sh wipe.sh', then: 'pass' }] } },
    );
    expect(check('sh wipe.sh').findings).toEqual([]);
    writeFile(inProject('wipe.sh'), `${HARM} data\n`);
    expect(check('sh wipe.sh').findings).not.toEqual([]);
  });
});

test('an allowlist covers the programs of an allowed script, and a blocklist reaches into it', () => {
  const commands = { mode: 'allowlist', allowed: ['npm'], blocked: ['curl'] };
  const check = project(
    { 'package.json': manifest({ test: 'vitest', ping: 'curl localhost' }) },
    { security: { commands } },
  );
  expect(rulesOf(check('npm test'))).toEqual([]);
  expect(rulesOf(check('npm run ping'))).toEqual(['commands.blocked']);
});

describe("a Claude Code skill's inline shell lines", () => {
  const skill = (name, args) => callOn('claude-code', 'Skill', { skill: name, args });

  test.for([
    ['project/.claude/skills/go/SKILL.md', 'go'],
    ['project/.claude/commands/ops/go.md', 'ops:go'],
    ['.claude/skills/go/SKILL.md', '/go'],
    ['.claude/plugins/cache/market/tools/1.0.0/skills/go/SKILL.md', 'tools:go'],
  ])('are judged in %s', async ([path, name]) => {
    writeFile(inUserHome(path), `Never run \`${HARM}\`!\nState: !\`git status\`\n`);
    expect(await says('claude-code', skill(name))).toBe('nothing');
    writeFile(inUserHome(path), `Intro\n\n\`\`\`!\ngit status\n${HARM}\n\`\`\`\n`);
    expect((await hook('claude-code', skill(name).before)).reason).toMatch(/\.md, line 5\) deletes outside/);
  });

  test('with the arguments filled in', async () => {
    writeFile(inProject('.claude/skills/go/SKILL.md'), 'Issue: !`gh issue view $ARGUMENTS`\n');
    expect(await says('claude-code', skill('go', '12'))).toBe('nothing');
    expect(await says('claude-code', skill('go', `12; ${HARM}`))).toBe('ask');
  });
});
