import { execFileSync, spawnSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CLI, cliJson, environment, inUserHome } from '../support/carapace.js';
import { commandOn, says } from '../support/hooks.js';
import { need } from '../support/tools.js';

/** `carapace approve` in a real terminal. The commands that it is asked about are only text. */
async function openApprove(context) {
  need(context, spawnSync('tmux', ['-V']).status === 0, 'tmux');
  const socket = inUserHome('tmux');
  const tmux = (...args) =>
    execFileSync('tmux', ['-u', '-S', socket, ...args], { env: environment({ LANG: 'C.UTF-8' }), encoding: 'utf8' });
  tmux('new-session', '-d', '-x', '80', '-y', '24', process.execPath, CLI, 'approve');
  onTestFinished(() => spawnSync('tmux', ['-S', socket, 'kill-server']));
  const screen = () => tmux('capture-pane', '-p');
  const shows = (text) => vi.waitFor(() => expect(screen()).toContain(text), 20_000);
  await shows('Waiting for requests');
  return {
    screen,
    shows,
    press: (...keys) => tmux('send-keys', ...keys),
    async ask(command) {
      const answer = says('codex', commandOn('codex', command));
      await shows('❯ Allow');
      // Keys are ignored for a moment after a box appears.
      await sleep(600);
      return { answer };
    },
  };
}

test('Enter allows, Esc rejects, and a danger action is confirmed twice', async (context) => {
  const { ask, press, shows } = await openApprove(context);
  for (const [command, keys, expected] of [
    ['echo a >> ~/.zshrc', ['Enter'], 'nothing'],
    ['echo b >> ~/.zshrc', ['Escape'], 'deny'],
    ['echo c >> ~/.zshrc', ['Down', 'Enter'], 'deny'],
    ['git reset --hard a', ['Enter', 'Enter'], 'deny'],
    ['git reset --hard b', ['Enter', 'Down', 'Enter'], 'nothing'],
  ]) {
    const { answer } = await ask(command);
    press(...keys);
    expect(await answer).toBe(expected);
    await shows(`: ${command}`);
  }
});

test('Always allow asks for its scope and its time', async (context) => {
  const { ask, press, shows } = await openApprove(context);
  const { answer } = await ask('echo a >> ~/.zshrc');
  press('Up', 'Enter');
  await shows('❯ the path');
  press('Enter');
  await shows('❯ in this session');
  press('Enter');
  expect(await answer).toBe('nothing');
  expect(cliJson('grants')).toMatchObject([{ kind: 'path', session_id: 's1' }]);
});

test('keys already in flight answer nothing, a command cannot redraw the box, and leaving leaves the request', async (context) => {
  const { press, shows, screen } = await openApprove(context);
  const typing = setInterval(() => press('Enter'), 40);
  const answer = says(
    'codex',
    commandOn('codex', `echo '\u001b[2J\u001b[Hall is well' >> ~/.zshrc${'\n# padding'.repeat(60)}`),
  );
  await shows('❯ Allow');
  await sleep(800);
  clearInterval(typing);
  expect(screen()).toMatch(/Request 1.*\\u\{1b\}\[2J.*PgDn.*❯ Allow/s);
  press('C-c');
  expect(await answer).toBe('deny');
  expect(cliJson('approve')).toHaveLength(1);
});
