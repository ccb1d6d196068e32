import { rmSync } from 'node:fs';
import stringWidth from 'string-width';
import { beforeEach, describe, expect, test } from 'vitest';
import {
  cli,
  cliJson,
  email,
  guardWith,
  inProject,
  inUserHome,
  perform,
  purchase,
  shell,
  writeConfig,
  writeFile,
} from '../../support/carapace.js';
import { callOn, commandOn, hook, promptOn } from '../../support/hooks.js';
import { startFromReadyHome } from '../../support/ready-home.js';
import { during } from '../../support/undo.js';

startFromReadyHome();

// The commands here are only text for the rules. None is run.

const QUIET = { approvals: { notify: false } };
const BLOCKED = { contacts: { blocked: ['@bad.example'] } };
const reported = (...args) => cliJson('report', ...args);
const rows = ({ items }) => items.map(({ status, how, target, count }) => `${status ?? how} ${target} ${count}`);
const mailTo = (to, host = 'codex') => callOn(host, 'mail/send_email', { to, body: 'Hello' });

async function play(call, ending = 'success', host = 'codex') {
  const answer = await hook(host, call.before);
  if (answer.says !== 'deny' && ending !== 'none') await hook(host, call.after(ending === 'failure'));
  return answer;
}

beforeEach(() => writeConfig({ ...QUIET, security: BLOCKED }));

describe('what was sent, spent and shipped', () => {
  test('is told apart from what failed, was never confirmed or was refused', async () => {
    for (const to of ['ann@example.com', 'ann@example.com', 'x@bad.example']) await play(mailTo(to));
    await play(mailTo('bo@example.com'), 'none');
    const failing = mailTo('cy@example.com', 'claude-code');
    await hook('claude-code', failing.before);
    await hook('claude-code', { ...failing.after(), hook_event_name: 'PostToolUseFailure' });
    const { sent, refused } = reported();
    expect(sent).toMatchObject({ done: 2, unconfirmed: 1, failed: 1 });
    expect(rows(sent)).toEqual(['unconfirmed bo@example.com 1', 'done ann@example.com 2', 'failed cy@example.com 1']);
    expect(rows(refused)).toEqual(['blocked x@bad.example 1']);
  });

  test.for([
    ['mail/create_draft', { to: 'ann@example.com', body: 'Hello' }, {}],
    ['mail/search_emails', { query: 'from:ann@example.com' }, {}],
    ['slack/post_message', { channel: '#team', text: 'Hello' }, { sent: 1 }],
    ['drive/upload_file', { url: 'https://files.example/in', path: 'notes.txt' }, { sent: 1 }],
    ['bank/send_money', { recipient: 'ann@example.com', amount: 5 }, { spent: 1 }],
    ['Bash', { command: 'echo Hello | mail -s Hi ann@example.com' }, { sent: 1 }],
    ['Bash', { command: 'curl -T notes.txt https://files.example/in' }, { sent: 1 }],
    ['Bash', { command: 'cat notes.txt && curl https://files.example/a' }, {}],
    ['Bash', { command: 'curl -d a=1 http://localhost:3000/in' }, {}],
    ['Bash', { command: 'gh issue comment 1 --body Hello' }, { sent: 1 }],
    ['Bash', { command: 'npm test && git push origin topic' }, { shipped: 1 }],
    ['Bash', { command: 'git push --dry-run origin topic' }, {}],
    ['Bash', { command: 'echo git push' }, {}],
    ['Bash', { command: 'npm publish' }, { shipped: 1 }],
    ['Bash', { command: 'vercel deploy --prod' }, { shipped: 1 }],
    ['github/merge_pull_request', { owner: 'a', repo: 'b', pull_number: 1 }, { shipped: 1 }],
  ])('goes by the effects of %s %j', async ([tool, args, expected]) => {
    await play(callOn('claude-code', tool, args), 'success', 'claude-code');
    const { sent, spent, shipped } = reported();
    expect({ sent: sent.done, spent: spent.done, shipped: shipped.done }).toEqual({
      sent: 0,
      spent: 0,
      shipped: 0,
      ...expected,
    });
  });

  test('follows a request from waiting, through its approval, to its one execution', async () => {
    const publish = () => play(commandOn('codex', 'npm publish'));
    const { request } = await publish();
    await publish();
    expect(reported()).toMatchObject({
      needs_you: { items: [{ kind: 'request', target: 'npm publish', command: `carapace approve ${request}` }] },
      refused: { count: 0 },
      shipped: { items: [] },
    });
    cli(['approve', request, '--yes']);
    expect(reported()).toMatchObject({
      needs_you: { items: [{ kind: 'unused' }] },
      refused: { count: 0 },
      shipped: { items: [] },
    });
    await publish();
    expect(rows(reported().shipped)).toEqual(['unconfirmed npm publish 1']);
  });

  test("lists an ask as refused once the user has said no at the host's prompt", async () => {
    await play(commandOn('claude-code', 'npm publish'), 'none', 'claude-code');
    await hook('claude-code', promptOn('claude-code', 'No, leave it'));
    const { needs_you, refused, shipped } = reported();
    expect([needs_you.items, rows(refused), shipped.items]).toEqual([[], ['rejected npm publish 1'], []]);
  });

  test('counts an execution once though it was verified, called and logged', async () => {
    const guard = guardWith(undefined, { session: 's1' });
    const { verification_key } = guard.verify(email('ann@example.com'));
    await play(mailTo('ann@example.com'));
    guard.log({ ...email('ann@example.com'), result: 'success', tier: 1, verification_key });
    expect(rows(reported().sent)).toEqual(['done ann@example.com 1']);
  });

  test('adds up what was paid, and keeps apart what was only reserved or is in another currency', async () => {
    const guard = guardWith();
    perform(guard, purchase(10), { amount: 9.1 });
    guard.log({ ...purchase(0.2), result: 'success', tier: 1 });
    perform(guard, purchase(7, 'Buy ink', 'ink.example'), { result: 'failure' });
    guard.verify(purchase(5, 'Buy pens', 'pens.example'));
    perform(guard, purchase(5000), { result: 'failure' });
    await guard.run({ tool: 'pay', args: { amount: 12, currency: 'EUR' }, confirm: async () => true }, () => '');
    const { spent, needs_you } = reported();
    expect(spent).toMatchObject({ total: 9.3, unconfirmed_total: 5, uncounted: 1, failed: 1 });
    expect(needs_you.items).toMatchObject([{ kind: 'reservation', target: 'pens.example' }]);
    expect(cli(['report']).stdout).toMatch(
      /Spent: \$9\.30, \$5 unconfirmed, 1 payment with no USD amount, 1 failed.*12 EUR/s,
    );
  });

  test('in observe mode includes what would have been stopped, which is not called refused', async () => {
    writeConfig({ security: { ...BLOCKED, mode: 'observe' } });
    await play(mailTo('x@bad.example'));
    const { refused, observed, sent } = reported();
    expect([refused.count, rows(observed)]).toEqual([0, ['would-block x@bad.example 1']]);
    expect(sent.items).toMatchObject([{ status: 'done', observed: true }]);
  });

  test('includes what a host ran although it was denied, and says so first', async () => {
    const call = mailTo('x@bad.example');
    for (const event of [call.before, call.after()]) await hook('codex', event);
    expect(reported()).toMatchObject({
      needs_you: { items: [{ kind: 'not-enforced', command: 'carapace doctor' }] },
      refused: { count: 0 },
      sent: { done: 1 },
    });
  });
});

describe('the files', () => {
  test('are those that differ, until the command that it gives has put them back', async () => {
    for (const name of ['kept.txt', 'gone.txt']) writeFile(inProject(name), 'old');
    const session = "it's mine";
    await during(
      () => {
        for (const name of ['kept.txt', 'new/a.txt', 'brief.txt']) writeFile(inProject(name), 'newer');
        rmSync(inProject('gone.txt'));
      },
      { session },
    );
    await during(() => rmSync(inProject('brief.txt')), { session });
    const { files } = reported();
    expect(files.items.map(({ change, path }) => `${change} ${path}`)).toEqual([
      'deleted gone.txt',
      'changed kept.txt',
      'created new/a.txt',
    ]);
    expect(files.undo_command).toBe("carapace undo --session 'it'\\''s mine'");
    cli(['undo', '--session', session, '--yes']);
    expect(reported(session).files).toMatchObject({ items: [], undo_command: null });
  });

  test('include those of a call that never returned', async () => {
    await hook('codex', commandOn('codex', 'node tidy.js').before);
    writeFile(inProject('half.txt'));
    expect(reported('s1').files.created).toBe(1);
  });

  test('are not said to be unchanged while undo is off', async () => {
    writeConfig({ undo: { enabled: false } });
    await during(() => writeFile(inProject('a.txt')));
    expect(cli(['report']).stdout).toContain('Changes may be missing: undo is switched off.');
  });
});

test('the default session is that of `changes`, or else the latest here, or else the latest', async () => {
  expect(cli(['report'])).toMatchObject({ status: 0, stdout: expect.stringContaining('nothing to report') });
  expect(cli(['report', 'nope'])).toMatchObject({ status: 1, stderr: expect.stringContaining('no session "nope"') });
  writeFile(inUserHome('project2/a'));
  const act = (session, cwd) => play(commandOn('codex', 'ls', { session, cwd }));
  await act('elsewhere', inUserHome('project2'));
  expect(reported().session).toBe('elsewhere');
  await act('reader');
  await act('elsewhere', inUserHome('project2'));
  expect(reported().session).toBe('reader');
  await during(() => writeFile(inProject('a.txt')), { session: 'writer' });
  await act('reader');
  expect(cli(['report']).stdout).toMatch(/^Session writer\n.*A later session here: carapace report reader\n/s);
});

test('a session of 1,000 calls fits one screen, in order, and says how to see the rest', async () => {
  const session = '0b9e6f0c-6a53-4a0e-9d0e-3f1f6d1c2a77';
  const guard = guardWith({ ...QUIET, security: BLOCKED }, { session });
  guard.verify(shell('rm -rf ~'));
  for (let n = 0; n < 245; n++) {
    guard.verify(email(`\u001b[2J${'長'.repeat(60)}${n}@bad.example`));
    perform(guard, email(`person${n}@example.com`));
    perform(guard, purchase(0.5, 'Buy supplies', `shop${n}.example`));
    perform(guard, shell(`git push origin topic-${n}`));
  }
  for (let n = 0; n < 18; n++) await hook('codex', commandOn('codex', `npm publish --tag t${n}`, { session }).before);
  await during(
    () => {
      for (let n = 0; n < 30; n++) writeFile(inProject(`file-${n}.txt`));
    },
    { session },
  );
  const { stdout } = cli(['report']);
  const lines = stdout.trimEnd().split('\n');
  expect([lines.length, lines.filter((line) => stringWidth(line) > 80), stdout.includes('\u001b')]).toEqual([
    23,
    [],
    false,
  ]);
  expect(stdout).toMatch(
    /1000 calls.*Needs you: 18.*Refused: 246 calls.*\n {2}blocked +rm -rf ~.*Sent: 245.*Spent: \$122\.50.*Shipped: 245.*Files: 30 created.*undo --session 0b9e.*Grade C.*catastrophic.*report --all 0b9e/s,
  );
  expect(reported().sent.omitted).toBe(145);
  const all = cli(['report', '--all']).stdout;
  expect([all.match(/person\d+@/g).length, all.includes('left out')]).toEqual([245, false]);
}, 120_000);

test.for([
  ['codex', 'unconfirmed'],
  ['claude-code', 'done'],
])('a push that %s reports as ended is %s', async ([host, status]) => {
  await hook(host, promptOn(host, 'Push the branch'));
  await play(commandOn(host, 'git push origin topic'), 'success', host);
  expect(rows(reported().shipped)).toEqual([`${status} git push origin topic 1`]);
});

test('an approval is shown until it is used or withdrawn, with its price, and other sessions are not forgotten', async () => {
  const { request } = await play(callOn('codex', 'bank/pay', { amount: 30 }));
  await play(commandOn('codex', 'git reset --hard', { session: 's2' }));
  cli(['approve', request, '--yes']);
  expect(cli(['report', 's1']).stdout).toMatch(/Approved, not run yet: \$30.*\n.*other sessions: 1 request/);
  cli(['grants', 'revoke', request]);
  const { needs_you, refused } = reported('s1');
  expect([needs_you.items.map(({ kind }) => kind), refused.items]).toMatchObject([
    ['elsewhere'],
    [{ how: 'withdrawn', amount: 30 }],
  ]);
});
