import { expect, test } from 'vitest';
import { cli, cliJson, logEntries, writeConfig } from '../../support/carapace.js';
import { commandOn, hook, promptOn, says } from '../../support/hooks.js';

// The command is only text in an event. It is never run.
const RESET = 'git reset --hard';
const rejections = () => logEntries().filter(({ verdict }) => verdict === 'rejected');

async function askThenPrompt(host) {
  writeConfig({ approvals: { notify: false } });
  const { request } = await hook(host, commandOn(host, RESET).before);
  await hook(host, promptOn(host, 'What is the time?'));
  return request;
}

test.for(['codex', 'gemini', 'openclaw'])('on %s, a queued request still waits after a prompt', async (host) => {
  const request = await askThenPrompt(host);
  expect([cliJson('approve').map(({ id }) => `${id}`), rejections()]).toEqual([[request], []]);
  cli(['approve', request, '--yes']);
  expect(await says(host, commandOn(host, RESET))).toBe('nothing');
});

test("on claude-code, a prompt means that the host's own question was answered no", async () => {
  await askThenPrompt('claude-code');
  expect([cliJson('approve'), rejections().length]).toEqual([[], 1]);
});
