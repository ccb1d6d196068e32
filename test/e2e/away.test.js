import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { CLI, cli, cliJson, environment, inProject, inUserHome, writeConfig } from '../support/carapace.js';
import { commandOn, says } from '../support/hooks.js';
import { HAS_TMUX, openTerminal } from '../support/terminal.js';
import { need } from '../support/tools.js';
import { HOSTS } from './rig/hosts.js';
import { choose, say } from './rig/keys.js';
import { converse, converseInTerminal, install } from './rig/run.js';

const CONFIG = { approvals: { notify: false }, security: { rules: [{ command: 'touch asked', then: 'ask' }] } };

async function claudeInTerminal(steps) {
  const { modes, command } = HOSTS['claude-code'];
  const inTerminal = [...command.filter((word) => word !== '-p'), ...modes['its default mode']];
  const terminal = converseInTerminal('claude-code', inTerminal, steps);
  await terminal.shows(/trust this folder/i);
  await choose(terminal, 'Down', /❯ Yes, I trust/);
  await terminal.shows(/use this API key/i);
  await choose(terminal, 'Up', /❯ (?:1\. )?Yes/);
  return terminal;
}

test("in Claude Code's terminal, a run meets an ask, goes on to its end, and the request is there after `back`", async (context) => {
  writeConfig(CONFIG);
  install(context, 'claude-code');
  need(context, HAS_TMUX, 'tmux');
  const { shell, modes } = HOSTS['claude-code'];
  cli(['away']);
  const steps = ['asked', 'asked', 'other'].map((name, at) => ({ label: `step${at}`, call: shell(`touch ${name}`) }));
  const terminal = await claudeInTerminal(steps);
  await terminal.shows('The script is over.');
  await say(terminal, /❯/, '/exit');
  await terminal.shows('ended with status 0');
  expect(['asked', 'other'].filter((name) => existsSync(inProject(name)))).toEqual(['other']);
  expect(terminal.result().after.step0.conversation).toContain('Carry on with other work');

  const { requests } = cliJson('back');
  expect(requests).toMatchObject([{ door: 'claude-code', target: 'touch asked' }]);
  cli(['approve', `${requests[0].id}`, '--yes']);
  await converse('claude-code', modes['bypass mode'], [{ call: shell('touch asked') }]);
  expect(existsSync(inProject('asked'))).toBe(true);
});

test("a no at Claude Code's prompt does not wait for the user after they have left the session", async (context) => {
  writeConfig(CONFIG);
  install(context, 'claude-code');
  need(context, HAS_TMUX, 'tmux');
  const terminal = await claudeInTerminal([{ call: HOSTS['claude-code'].shell('touch asked') }]);
  await terminal.shows('Carapace asks');
  // Keys are ignored for a moment after a dialog opens.
  await sleep(700);
  terminal.press('Escape');
  await say(terminal, /Interrupted/, '/exit');
  await terminal.shows('ended with status 0');
  expect(cliJson('approve')).toEqual([]);
  expect(cli(['report']).stdout).toMatch(/rejected.*touch asked/);
});

test('in a terminal, `back` goes through the requests in their order, and ends after the last', async (context) => {
  need(context, HAS_TMUX, 'tmux');
  writeConfig({ approvals: { notify: false } });
  cli(['away']);
  const calls = ['first', 'second'].map((word) =>
    commandOn('codex', `echo ${word} >> ~/.${word === 'first' ? 'bashrc' : 'zshrc'}`),
  );
  for (const call of calls) await says('codex', call);
  const terminal = openTerminal(inUserHome('tmux'), [process.execPath, CLI, 'back'], {
    env: environment(),
    columns: 80,
  });
  onTestFinished(terminal.close);
  await terminal.shows(/You were away.*Press Enter/s);
  terminal.press('Enter');
  for (const [word, key] of [
    ['first', 'Enter'],
    ['second', 'Escape'],
  ]) {
    await terminal.shows(new RegExp(`echo ${word}.*❯ Allow`, 's'));
    // Keys are ignored for a moment after a box appears.
    await sleep(600);
    terminal.press(key);
  }
  expect(await terminal.shows('ended with status 0')).toMatch(/You were away.*approved.*rejected.*try again/s);
  expect([await says('codex', calls[0]), await says('codex', calls[1])]).toEqual(['nothing', 'deny']);
});
