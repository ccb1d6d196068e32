import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import {
  CLI,
  cli,
  cliJson,
  environment,
  guardWith,
  inHome,
  inProject,
  inUserHome,
  logEntries,
  openDatabase,
  writeConfig,
  writeFile,
} from '../../support/carapace.js';
import { callOn, commandOn, HOSTS, hook, promptOn, says, spawnHook } from '../../support/hooks.js';
import { changed, during, snapshotOf, undo, written } from '../../support/undo.js';

const put = (name, text = `${name}\n`) => writeFile(inProject(name), text);
const read = (name) => readFileSync(inProject(name), 'utf8');
const remove = (name) => rmSync(inProject(name), { recursive: true });
const git = (cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...args], { cwd, env: environment() });

function inStore(sql) {
  const db = openDatabase(inHome('checkpoints/files.db'));
  const statement = db.prepare(sql);
  const result = sql.startsWith('SELECT') ? Object.values(statement.get())[0] : statement.run();
  db.close();
  return result;
}

test.for(HOSTS)("%s: what a program destroyed comes back exactly, and the user's edit stays", async (host) => {
  put('.gitignore', 'data\n.env\nrepos\n');
  for (const name of ['.env', 'data/a.csv', 'repos/billing/main.py', 'notes.md']) put(name);
  chmodSync(inProject('.env'), 0o600);
  for (const folder of [inProject('repos/billing'), inProject()])
    for (const args of [
      ['init', '-q'],
      ['add', '-A'],
      ['commit', '-qm', 'one'],
    ])
      git(folder, ...args);
  const before = snapshotOf();
  await during(
    () => [remove('data'), remove('repos/billing'), put('.env', 'spoilt'), chmodSync(inProject('.env'), 0o644)],
    { host },
  );
  put('notes.md', 'mine');
  await during(() => put('out/new.txt'), { host });
  expect(changed().filter((line) => !line.includes('/.git'))).toEqual([
    'changed .env',
    'deleted data',
    'deleted data/a.csv',
    'created out',
    'created out/new.txt',
    'deleted repos/billing',
    'deleted repos/billing/main.py',
  ]);
  expect(undo().status).toBe(0);
  expect(snapshotOf()).toEqual({ ...before, './notes.md': '100644 mine' });
  expect(`${git(inProject('repos/billing'), 'log', '--format=%s')}`).toBe('one\n');
});

test('any changes to any tree can be undone, and that undo too', async () => {
  const NAMES = ['a', 'b c', '-rf', 'new\nline', '*', 'ü', '日本', "it's", '.hidden', 'a\\b', '\x1b[2J'].map((name) =>
    Buffer.from(name),
  );
  const names = process.platform === 'linux' ? [...NAMES, Buffer.from([0xff, 0xfe])] : NAMES;
  const edit = fc.record({
    path: fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 3 }),
    does: fc.constantFrom('write', 'write', 'write', 'folder', 'link', 'remove', 'mode', 'move'),
    bytes: fc.uint8Array({ maxLength: 3 }),
    mode: fc.constantFrom(0o700, 0o755, 0o750, 0o777),
  });
  const rounds = fc.sample(fc.array(fc.array(edit, { minLength: 4, maxLength: 14 }), { minLength: 3, maxLength: 4 }), {
    seed: 19,
    numRuns: 25,
  });
  for (const [index, [first, ...calls]] of rounds.entries()) {
    const cwd = inProject(`tree${index}`);
    const join = (parts) => Buffer.concat([Buffer.from(cwd), ...parts.flatMap((part) => [Buffer.from('/'), part])]);
    const apply = ({ path: parts, does, bytes, mode }) => {
      const path = join(parts);
      try {
        mkdirSync(join(parts.slice(0, -1)), { recursive: true });
        if (does === 'mode') return chmodSync(path, mode);
        if (does === 'move') return renameSync(join(parts.slice(0, 1)), join([Buffer.from(`moved${bytes.length}`)]));
        rmSync(path, { recursive: true, force: true });
        if (does === 'write') writeFileSync(path, bytes);
        if (does === 'folder') mkdirSync(path);
        if (does === 'link') symlinkSync(NAMES[bytes.length], path);
      } catch {
        // A file stands where the edit needs a folder.
      }
    };
    mkdirSync(cwd);
    first.forEach(apply);
    const before = snapshotOf(cwd);
    for (const edits of calls) await during(() => edits.forEach(apply), { session: `s${index}`, cwd });
    const after = snapshotOf(cwd);
    const { stdout } = undo('--session', `s${index}`);
    expect([index, snapshotOf(cwd)]).toEqual([index, before]);
    expect(stdout).not.toContain('\x1b');
    undo('--action', /--action (\d+)/.exec(stdout)[1]);
    expect([index, snapshotOf(cwd)]).toEqual([index, after]);
  }
}, 300_000);

describe('choosing what to undo', () => {
  const twoActions = async () => {
    for (const name of ['a', 'sub/b']) put(name);
    await during(() => put('a', 'first'), { command: 'node one.js' });
    await during(() => put('sub/b', 'second'), { command: 'node two.js' });
    return cliJson('changes').actions;
  };

  test('one action', async () => {
    const actions = await twoActions();
    expect(actions.map(({ summary }) => summary)).toEqual(['node one.js', 'node two.js']);
    undo('--action', String(actions[0].id));
    expect([read('a'), read('sub/b'), changed()]).toEqual(['a\n', 'second', ['changed sub/b']]);
    expect(logEntries().at(-1)).toMatchObject({ action_type: 'undo', target: 's1' });
  });

  test('some paths', async () => {
    await twoActions();
    undo('sub');
    expect([read('a'), read('sub/b')]).toEqual(['first', 'sub/b\n']);
  });

  test('nothing, without a yes', async () => {
    await twoActions();
    expect(cli(['undo', '--dry-run']).stdout).toContain('restore  sub/b');
    expect([cli(['undo']).status, undo('--action', '999').status, undo('--session', 'none').status, read('a')]).toEqual(
      [1, 1, 1, 'first'],
    );
  });
});

describe('a file that someone else changed', () => {
  test.for([
    ['the user', () => put('a', 'mine')],
    ['another agent', () => during(() => put('a', 'mine'), { session: 'other' })],
  ])('is left if %s did so since, unless that is forced', async ([, change]) => {
    put('a');
    await during(() => put('a', 'agent'));
    await change();
    expect([undo('--session', 's1').stdout, read('a')]).toEqual([expect.stringContaining('changed since'), 'mine']);
    const { stdout } = undo('--session', 's1', '--force');
    expect(read('a')).toBe('a\n');
    undo('--action', /--action (\d+)/.exec(stdout)[1]);
    expect(read('a')).toBe('mine');
  });

  test("goes back only to the user's version, if the agent then changed it again", async () => {
    put('a');
    await during(() => put('a', 'agent'));
    put('a', 'mine');
    await during(() => remove('a'));
    expect([undo().stdout, read('a')]).toEqual([expect.stringContaining('only back to'), 'mine']);
  });

  test('during a call that was refused at a prompt is not put down to that call', async () => {
    put('a');
    await hook('claude-code', commandOn('claude-code', 'git reset --hard').before);
    put('a', 'mine');
    await hook('claude-code', promptOn('claude-code', 'Try something else'));
    undo();
    expect(read('a')).toBe('mine');
  });

  test('beside a file tool is not put down to that tool', async () => {
    put('a');
    await written(inProject('deep/er/new'), () => [put('deep/er/new'), put('a', 'mine')]);
    undo();
    expect([readdirSync(inProject()), read('a')]).toEqual([['a'], 'mine']);
  });
});

test('what a call deleted comes back, though its agent died before the call ended', async () => {
  put('a');
  await hook('codex', commandOn('codex', 'node tidy.js').before);
  remove('a');
  undo();
  expect(read('a')).toBe('a\n');
});

test('it never writes through a link that has appeared since', async () => {
  put('sub/a');
  await during(() => remove('sub/a'));
  mkdirSync(inUserHome('elsewhere'));
  remove('sub');
  symlinkSync(inUserHome('elsewhere'), inProject('sub'));
  expect([undo('--force').stdout, readdirSync(inUserHome('elsewhere'))]).toEqual([
    expect.stringContaining('become a link'),
    [],
  ]);
});

test('an undo that is killed half way can be run again', async () => {
  for (let index = 0; index < 1500; index++) put(`data/f${String(index).padStart(4, '0')}`);
  const before = snapshotOf();
  await during(() => remove('data'));
  const child = spawn(process.execPath, [CLI, 'undo', '--yes'], {
    cwd: inProject(),
    env: environment(),
    stdio: 'ignore',
  });
  await vi.waitUntil(() => existsSync(inProject('data/f0010')), { interval: 1, timeout: 30_000 });
  child.kill('SIGKILL');
  await once(child, 'exit');
  undo();
  expect(snapshotOf()).toEqual(before);
});

describe('what is covered', () => {
  test('a file outside the workspace that a call names', async () => {
    const letter = inUserHome('Documents/letter.txt');
    writeFile(letter, 'Dear');
    await written(letter, () => writeFile(letter, 'new'));
    undo();
    expect(readFileSync(letter, 'utf8')).toBe('Dear');
  });

  test('not what can be rebuilt, but a folder of work with such a name', async () => {
    put('.gitignore', 'dist/\n');
    const names = ['node_modules/a/i.js', 'dist/a.js', 'env/pyvenv.cfg', 'build/release.sh'];
    for (const name of names) put(name);
    await during(() => names.map(remove));
    expect(changed()).toEqual(['deleted build/release.sh']);
  });

  test('never a whole home folder', async () => {
    writeFile(inUserHome('diary.txt'), 'Monday');
    await during(() => rmSync(inUserHome('diary.txt')), { cwd: inUserHome() });
    expect(inStore('SELECT count(*) FROM blobs')).toBe(0);
  });

  test('nothing for a call that only reads, or with undo off', async () => {
    put('a');
    await during(() => {}, { command: 'cat a | wc -l' });
    await says('claude-code', callOn('claude-code', 'Read', { file_path: 'a' }));
    writeConfig({ undo: { enabled: false } });
    await during(() => remove('a'));
    expect(existsSync(inHome('checkpoints'))).toBe(false);
  });

  test('not a file past the limit, which an undo then never removes', async () => {
    writeConfig({ undo: { maxFileMegabytes: 0.001 } });
    put('take.mov', 'x'.repeat(2000));
    await during(() => renameSync(inProject('take.mov'), inProject('clip.mov')));
    expect([undo('--force').stdout, existsSync(inProject('clip.mov'))]).toEqual([
      expect.stringContaining('no copy'),
      true,
    ]);
    expect(cli(['status']).stdout).toMatch(/no copy of 1 file.*clip\.mov/);
  });

  test("a tool that runs through the library, with the user's repository untouched", async () => {
    put('a');
    git(inProject(), 'init', '-q');
    const before = snapshotOf();
    await guardWith().run({ tool: 'tidy_up', args: {} }, () => remove('a'));
    undo();
    expect(snapshotOf()).toEqual(before);
    expect([inHome('checkpoints'), inHome('checkpoints/files.db')].map((path) => statSync(path).mode & 0o077)).toEqual([
      0, 0,
    ]);
  });

  test("a large workspace, in the background from a session's start", async () => {
    for (let index = 0; index < 3000; index++) put(`d${index % 30}/f${index}`);
    await spawnHook('codex', {
      hook_event_name: 'SessionStart',
      session_id: 's1',
      cwd: inProject(),
      source: 'startup',
    });
    await vi.waitFor(() => expect(inStore('SELECT total(is_ready) FROM workspaces')).toBe(1), 30_000);
    expect(inStore('SELECT count(*) FROM blobs')).toBe(3000);
  });
});

test('a diff shows content, but not that of a credential file, even once it is moved', async () => {
  put('.env', 'HOUSE=narwhal\n');
  put('a', 'one\ntwo\n');
  await during(() => [renameSync(inProject('.env'), inProject('plain.txt')), put('a', 'one\n2\n')]);
  const { stdout } = cli(['changes', '--diff']);
  expect(stdout).toMatch(/-two\n +\+2/);
  expect(stdout).not.toContain('narwhal');
});

test('an agent may run `changes`, and not `undo`', async () => {
  const answers = [];
  for (const command of ['carapace changes --diff', 'carapace undo --yes'])
    answers.push(await says('claude-code', commandOn('claude-code', command)));
  expect(answers).toEqual(['nothing', 'deny']);
});

describe('storage', () => {
  test('grows with what changed, and not with the number of calls', async () => {
    put('a');
    for (let call = 0; call < 20; call++) await during(() => {});
    await during(() => put('copy', 'a\n'));
    expect(['calls', 'changes', 'blobs'].map((table) => inStore(`SELECT count(*) FROM ${table}`))).toEqual([1, 1, 1]);
  });

  test.for([
    ['when it is old', 15 * 24, {}, 0],
    ['when the store is nearly full', 2, { maxTotalMegabytes: 0.012 }, 0],
    ['but not otherwise', 2, {}, 1],
  ])('drops a session %s', async ([, hours, limits, kept]) => {
    writeConfig({ undo: limits });
    put('a', randomBytes(10_000));
    await during(() => remove('a'));
    inStore(`UPDATE calls SET at = at - ${hours} * 3600000`);
    inStore('UPDATE totals SET pruned_at = 0');
    await during(() => {}, { session: 'later' });
    expect([changed('s1').length, inStore('SELECT count(*) FROM blobs')]).toEqual([kept, kept]);
  });
});

test('if a checkpoint fails, health says that undo is off, until one works', async () => {
  put('a');
  cli(['status']);
  writeFile(inHome('checkpoints'), 'not a folder');
  await during(() => {});
  expect(cliJson('status')).toMatchObject({
    health: 'WARNING',
    health_reasons: [expect.stringContaining('Undo is off')],
  });
  rmSync(inHome('checkpoints'));
  await during(() => {});
  expect(cliJson('status').health).toBe('HEALTHY');
});
