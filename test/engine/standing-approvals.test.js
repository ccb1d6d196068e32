import { beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { watchQueue } from '../../src/engine/approvals/controls.ts';
import { openRuntime } from '../../src/engine/runtime.ts';
import { cli, cliJson, inUserHome, logEntries, writeConfig } from '../support/carapace.js';
import { callOn, commandOn, hook, says } from '../support/hooks.js';
import { startFromReadyHome } from '../support/ready-home.js';

startFromReadyHome();

// The commands are only text in an event. None is run.
const push = (branch, options) => commandOn('codex', `git push --force origin ${branch}`, options);
const ask = async (call, host = 'codex') => (await hook(host, call.before)).request;
const waiting = () => cliJson('approve').map(({ target }) => target);
const always = (id, time = 'session') => cli(['approve', id, '--yes', '--always', 'command', '--for', time]);

beforeEach(() => writeConfig({ approvals: { notify: false } }));

describe('revoking', () => {
  test('a grant takes along the approval that made it', async () => {
    always(await ask(push('a')));
    cli(['grants', 'revoke', String(cliJson('grants')[0].id)]);
    expect(cliJson('grants', '--unused')).toEqual([]);
    expect(await says('codex', push('a'))).toBe('deny');
  });

  test('an unused approval is listed and can be withdrawn, which frees its money and leaves the others', async () => {
    const pay = (amount) => callOn('codex', 'bank/pay', { amount });
    const ids = [await ask(pay(30)), await ask(pay(40))];
    for (const id of ids) cli(['approve', id, '--yes']);
    expect(cliJson('grants', '--unused').map(({ id }) => String(id))).toEqual(ids);
    expect(cli(['grants']).stdout.match(/not used yet/g)).toHaveLength(2);
    cli(['grants', 'revoke', ids[0]]);
    expect(cliJson('spending').used).toBe(40);
    expect([await says('codex', pay(40)), await says('codex', pay(30))]).toEqual(['nothing', 'deny']);
    expect(cliJson('grants', '--unused')).toEqual([]);
  });

  test('all includes the unused approvals', async () => {
    cli(['approve', await ask(push('a')), '--yes']);
    expect(cli(['grants', 'revoke', 'all']).stderr).toContain('Revoked: 1.');
    expect(await says('codex', push('a'))).toBe('deny');
  });
});

describe('a new grant', () => {
  test('answers the waiting requests that it covers, and no others', async () => {
    const first = await ask(push('a'));
    await ask(push('b'));
    await ask(push('c', { session: 'other' }));
    await ask(commandOn('codex', 'git push --force origin d; git reset --hard'));
    always(first);
    expect(waiting()).toEqual(['git push --force origin c', 'git push --force origin d; git reset --hard']);
    expect(await says('codex', push('b'))).toBe('nothing');
    always(await ask(push('e', { session: 'third' })), 'project');
    expect(waiting()).toEqual(['git push --force origin d; git reset --hard']);
  });

  test('leaves nothing of them behind once it is revoked', async () => {
    const first = await ask(push('a'));
    await ask(push('b'));
    always(first);
    cli(['grants', 'revoke', String(cliJson('grants')[0].id)]);
    const withdrawn = logEntries('--verdict', 'withdrawn').map(({ target }) => target);
    expect(withdrawn).toEqual(['git push --force origin a', 'git push --force origin b']);
    expect(await says('codex', push('b'))).toBe('deny');
  });

  test('that comes with a yes to a file answers other edits of that file', async () => {
    const edit = (text, file) => commandOn('codex', `echo ${text} >> ${inUserHome(file)}`);
    const first = await ask(edit('a', '.zshrc'));
    for (const call of [edit('b', '.zshrc'), edit('c', '.bashrc')]) await ask(call);
    cli(['approve', first]);
    expect(waiting()).toEqual([expect.stringContaining('.bashrc')]);
  });
});

describe('a call that waits for its answer', () => {
  let stopWatching;
  const held = async (...calls) => {
    const before = logEntries().length;
    const answers = Promise.all(calls.map((call) => hook('codex', call.before)));
    await expect.poll(() => logEntries().length).toBe(before + calls.length);
    return { answers, id: String(cliJson('approve')[0].id) };
  };
  const heldUntil = (id) => {
    const { store } = openRuntime();
    onTestFinished(() => store.db.close());
    return store.approvals.get(Number(id)).about.heldUntil;
  };

  beforeEach(() => {
    const runtime = openRuntime();
    stopWatching = watchQueue(runtime, 'terminal');
    return () => {
      stopWatching();
      runtime.store.db.close();
    };
  });

  test.for([
    ['always', ['--always', 'command'], ['nothing', 'nothing']],
    ['once', [], ['deny', 'nothing']],
  ])('goes with an identical one if that is allowed %s', async ([, flags, expected]) => {
    const { answers, id } = await held(push('a'), push('a'));
    cli(['approve', id, '--yes', ...flags]);
    expect((await answers).map(({ says }) => says).sort()).toEqual(expected);
  });

  test('is told of the emergency stop, and its request ends and frees its money', async () => {
    const { answers } = await held(callOn('codex', 'bank/pay', { amount: 30 }));
    cli(['stop']);
    const [{ reason, request }] = await answers;
    expect([reason, request]).toEqual([expect.stringContaining('guard.stopped'), undefined]);
    expect([waiting(), cliJson('spending').used]).toEqual([[], 0]);
  });

  test('is no longer said to wait once nobody watches', async () => {
    const { answers, id } = await held(push('a'));
    expect(heldUntil(id)).toBeGreaterThan(Date.now());
    stopWatching();
    expect((await answers)[0].request).toBe(id);
    expect(heldUntil(id)).toBeUndefined();
  });
});

test("a request says so if the host's own prompt decides", async () => {
  const [atPrompt, queued] = [
    await ask(commandOn('claude-code', 'git reset --hard'), 'claude-code'),
    await ask(push('a')),
  ];
  const { stdout, stderr } = cli(['approve', atPrompt, '--reject']);
  expect(stdout + stderr).toMatch(/Claude Code asks at its own prompt.*Answer no at the host's prompt too/s);
  expect(cli(['approve', queued, '--reject']).stdout).not.toContain('prompt');
});
