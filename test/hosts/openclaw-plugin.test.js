// What the plugin tells the hook about a turn. A script that records its events stands in for the launcher.
import { chmodSync, mkdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import plugin from '../../openclaw-plugin/index.js';
import { hooksOf } from '../../src/hosts/index.ts';
import { inUserHome, writeFile } from '../support/carapace.js';

const OWNED = { commands: { ownerAllowFrom: ['telegram:1'] } };
const CHAT = { sessionId: 's', trigger: 'user', channel: 'telegram', senderId: '77' };

function start(config) {
  const [events, launcher, rootDir] = ['events', 'bin/carapace', 'plugin'].map((path) => inUserHome(path));
  writeFile(launcher, `#!/bin/sh\ncat >> '${events}'\necho >> '${events}'\n`);
  chmodSync(launcher, 0o755);
  mkdirSync(rootDir);
  const on = {};
  plugin.register({ rootDir, config, on: (name, handler) => Object.assign(on, { [name]: handler }) });
  const heardBeforeCall = async (requester) => {
    await on.before_tool_call({ toolName: 'ls', params: {} }, { sessionId: 's', requester });
    const lines = readFileSync(events, 'utf8').trim().split('\n');
    const messages = lines.flatMap((line) => hooksOf('openclaw').read(JSON.parse(line)).message ?? []);
    return messages.flatMap(({ own, relayed }) => [
      ...(own ? [`own: ${own}`] : []),
      ...relayed.map(({ via, text }) => `${via}: ${text}`),
    ]);
  };
  return { on, heardBeforeCall };
}

test.for([
  [OWNED, true, 'own: Hi'],
  [OWNED, false, 'chat: Hi'],
  [{}, false, 'own: Hi'],
  [{ channels: { telegram: { dmPolicy: 'open' } } }, false, 'chat: Hi'],
])("a chat message waits for its sender's standing (case %#)", async ([config, senderIsOwner, heard]) => {
  const { on, heardBeforeCall } = start(config);
  await on.before_prompt_build({ prompt: 'Hi' }, CHAT);
  const fragments = [
    { kind: 'runtime-instruction', text: 'Be brief' },
    { kind: 'conversation-data', text: '[Thread history - for context]\nEve: Hello' },
  ];
  const messages = [{ customType: 'openclaw.runtime-context', details: { fragments } }];
  expect(on.before_agent_run({ messages, senderIsOwner }, CHAT)).toEqual({ outcome: 'pass' });
  const all = (await heardBeforeCall()).join('\n');
  expect(all).toContain(heard);
  expect(all).toContain('Eve: Hello');
  expect(all).not.toContain('Be brief');
});

test('without that hook, the first call settles the messages of its own sender only', async () => {
  const { on, heardBeforeCall } = start(OWNED);
  await on.before_prompt_build({ prompt: 'One' }, { ...CHAT, senderId: '78' });
  await on.before_prompt_build({ prompt: 'Two' }, CHAT);
  await on.before_prompt_build({ prompt: 'Three' }, CHAT);
  expect(await heardBeforeCall({ senderIsOwner: true })).toEqual(['chat: One', 'own: Two', 'own: Three']);
});
