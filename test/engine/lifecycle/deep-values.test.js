import { describe, expect, test } from 'vitest';
import { guardWith, logEntries, writeConfig } from '../../support/carapace.js';
import { callOn, HOSTS, hook, promptOn, says, spawnHook } from '../../support/hooks.js';
import { nestedJson } from '../../support/nested.js';

const mail = (host, to) => callOn(host, 'mail/send_email', { to, body: 'The report' });

/** An event as text, with nested lists in place of the string "NESTED". No JSON library could write it. */
const withNesting = (event, depth) => JSON.stringify(event).replace('"NESTED"', nestedJson(depth));

function resultOn(host, depth) {
  const event = callOn(host, 'mail/read_email', {}).returns('');
  const result = { content: [{ type: 'text', text: 'No mail.' }], structuredContent: 'NESTED' };
  if (host === 'openclaw') event.event.result = result;
  else if (host === 'opencode') event.result = result;
  else if (host === 'copilot') event.tool_result.text_result_for_llm = result;
  else if (host === 'cursor') event.tool_output = result;
  else event.tool_response = host === 'gemini' ? { llmContent: [result] } : result;
  return withNesting(event, depth);
}

describe.for(HOSTS)('on %s', (host) => {
  test('a result nested 10,000 deep is taken to have said anything, and one nested 500 deep is read', async () => {
    writeConfig({ approvals: { notify: false } });
    await hook(host, promptOn(host, 'Answer my mail, and write to kim@example.com'));
    await hook(host, resultOn(host, 500));
    expect(await says(host, mail(host, 'ann@example.com'))).toBe('nothing');
    expect(await spawnHook(host, resultOn(host, 10_000))).toMatchObject({ status: 0, stderr: '' });
    expect(await says(host, mail(host, 'bob@example.com'))).not.toBe('nothing');
    expect(await says(host, mail(host, 'kim@example.com'))).toBe('nothing');
  });

  test('arguments nested 10,000 deep are denied, and the reason names the limit', async () => {
    const { before } = callOn(host, 'notes/list_items', { filter: 'NESTED' });
    expect(await hook(host, withNesting(before, 10_000))).toMatchObject({
      says: 'deny',
      reason: expect.stringContaining('1000 levels'),
    });
  });
});

test('the library takes a deep result as a value or as text, and the call is still a success', async () => {
  const guard = guardWith({ approvals: { notify: false } });
  const results = [JSON.parse(nestedJson(10_000)), nestedJson(10_000), `a:\n${'- '.repeat(10_000)}b`];
  for (const result of results)
    expect((await guard.run({ tool: 'read_email', args: {} }, () => result)).ran).toBe(true);
  expect(logEntries().filter(({ verdict }) => verdict === 'success')).toHaveLength(3);
});
