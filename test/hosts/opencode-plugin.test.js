// What the plugin does when the hook fails, and whom it takes for the user. A shell script stands in for the launcher.
import { chmodSync, readFileSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { copyPlugin } from '../../src/setup/plugin-copy.ts';
import { inHome, inUserHome, parseLines, writeFile } from '../support/carapace.js';

const PARENTS = { mine: undefined, other: undefined, child: 'mine' };
const CALL = { tool: 'bash', sessionID: 'mine', callID: 'c1' };

function answerWith(script) {
  writeFile(inHome('bin/carapace'), `#!/bin/sh\n{ cat; echo; } >> '${inUserHome('events')}'\n${script}\n`);
  chmodSync(inHome('bin/carapace'), 0o755);
}

async function start() {
  copyPlugin('opencode-plugin', inHome());
  answerWith('');
  const client = {
    session: { get: async ({ path: { id } }) => ({ data: id in PARENTS ? { parentID: PARENTS[id] } : undefined }) },
    mcp: { status: async () => ({ data: {} }) },
  };
  const { default: plugin } = await import(inHome('opencode-plugin/carapace.js'));
  return plugin.server({ client, directory: '/p', worktree: '/p' });
}

const sent = (name) =>
  parseLines(readFileSync(inUserHome('events'), 'utf8')).filter(({ hook_event_name }) => hook_event_name === name);

test('a call runs only if the hook ends well and says nothing', async () => {
  const hooks = await start();
  const gate = () => hooks['tool.execute.before'](CALL, { args: { command: 'ls' } });
  await expect(gate()).resolves.toBeUndefined();
  for (const [script, reason] of [
    ['echo garbage', 'could not be read'],
    ['echo null', 'could not be read'],
    ['echo \'{"decision": "allow"}\'', 'could not be read'],
    ['echo broken >&2; exit 1', 'broken'],
    ['echo Carapace could not record this >&2; exit 1', 'could not record'],
    ['kill -9 $$', 'did not answer'],
  ]) {
    answerWith(script);
    await expect(gate(), script).rejects.toThrow(reason);
  }
  rmSync(inHome('bin/carapace'));
  await expect(gate()).rejects.toThrow('ENOENT');
});

test('a result that could not be checked is withheld, and one that only could not be logged is shown', async () => {
  const hooks = await start();
  const shown = async (output) => {
    await hooks['tool.execute.after']({ ...CALL, args: {} }, output);
    return JSON.stringify(output);
  };
  answerWith('exit 1');
  for (const output of [{ output: 'planted' }, { content: [{ text: 'planted' }], structuredContent: 'planted' }])
    expect(await shown(output)).toMatch(/^(?!.*planted).*is withheld/);
  answerWith('echo Carapace could not record this >&2; exit 1');
  expect(await shown({ output: 'planted' })).toBe('{"output":"planted"}');
});

test("a prompt is the user's only in their own session, and not when a `task` call has continued it", async () => {
  const hooks = await start();
  const say = (sessionID) => hooks['chat.message']({ sessionID }, { message: {}, parts: [] });
  for (const session of ['mine', 'child', 'unknown']) await say(session);
  await hooks['tool.execute.before']({ ...CALL, tool: 'task' }, { args: { task_id: 'other' } });
  await say('other');
  await say('other');
  expect(sent('prompt').map((event) => [event.session_id, event.is_from_agent])).toEqual([
    ['mine', false],
    ['mine', true],
    ['mine', true],
    ['other', false],
  ]);
});

test("a tool's error is reported once and replaced each time, and a refusal is not reported", async () => {
  const hooks = await start();
  await hooks['tool.execute.before'](CALL, { args: {} });
  answerWith('echo \'{"reason": "No", "result": "masked"}\'');
  await expect(hooks['tool.execute.before']({ ...CALL, callID: 'c2' }, { args: {} })).rejects.toThrow('No');
  for (let request = 0; request < 2; request++) {
    const parts = ['c1', 'c2'].map((id) => ({
      ...CALL,
      id,
      callID: id,
      type: 'tool',
      state: { status: 'error', error: id },
    }));
    await hooks['experimental.chat.messages.transform']({}, { messages: [{ info: {}, parts }] });
    expect(parts.map(({ state }) => state.error)).toEqual(['masked', 'c2']);
  }
  expect(sent('tool_error')).toMatchObject([{ call_id: 'c1' }]);
});

test('the reminder after a compaction stays in the conversation', async () => {
  const hooks = await start();
  answerWith('echo \'{"context": "Feed the okapi"}\'');
  await hooks.event({ event: { type: 'session.compacted', properties: { sessionID: 'mine' } } });
  for (let request = 0; request < 2; request++) {
    const parts = [];
    const messages = [{ info: { id: 'm1', role: 'user', sessionID: 'mine' }, parts }];
    await hooks['experimental.chat.messages.transform']({}, { messages });
    expect(parts).toMatchObject([{ text: 'Feed the okapi', synthetic: true }]);
  }
});
