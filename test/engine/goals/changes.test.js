import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLI, cli, connect, email, guardWith, inUserHome, ROOT, writeConfig } from '../../support/carapace.js';
import { callOn, HOSTS, hook } from '../../support/hooks.js';
import { startFromReadyHome } from '../../support/ready-home.js';

startFromReadyHome();

const ANCHOR = { goals: ['Clear the support inbox'] };
const addConstraint = () => cli(['goals', 'add', '--constraint', 'Be polite']);
const WITH_CONSTRAINT = expect.stringMatching(/just changed.*support inbox.*Be polite$/s);

/** Acts, and returns what the agent is told with the result. */
async function act(host = 'claude-code', session = 's1') {
  const call = callOn(host, 'mail/read_email', { id: 1 }, { session });
  await hook(host, call.before);
  return (await hook(host, call.returns('A mail'))).told;
}

async function expectChangeOnce(next) {
  for (const _ of [1, 2]) await next();
  addConstraint();
  expect([await next(), await next()]).toEqual([WITH_CONSTRAINT, undefined]);
}

describe('a new constraint arrives with the next action, once', () => {
  test.for(HOSTS)('through the hook of %s', async (host) => {
    writeConfig({ anchor: ANCHOR });
    await expectChangeOnce(() => act(host));
  });

  test('through the MCP server', async () => {
    writeConfig({ anchor: ANCHOR });
    const { call } = await connect();
    await expectChangeOnce(async () => (await call('verify', email('a@example.com'))).reminder);
  });

  test('through the proxy', async () => {
    writeConfig({ anchor: ANCHOR });
    const { client } = await connect({
      args: [CLI, 'proxy', '--', process.execPath, join(ROOT, 'bench/proxy-server.mjs')],
    });
    await expectChangeOnce(
      async () => (await client.callTool({ name: 'read_email', arguments: { id: 1 } })).content[1]?.text,
    );
  });

  test('through the library, as a refresh that is due', () => {
    const guard = guardWith({ anchor: ANCHOR });
    const isDueAfter = (step) => {
      step();
      return guard.status().anchor.refresh_due;
    };
    const anchor = () => guard.anchor();
    expect([anchor, addConstraint, anchor].map(isDueAfter)).toEqual([false, true, false]);
  });
});

test.for([
  ['a priority', { ...ANCHOR, priorities: ['Care'] }, /just changed.*1\. Care$/s],
  ['the context', { ...ANCHOR, context: 'A busy week' }, /just changed.*busy week$/s],
  ['the removal of everything', {}, /^Carapace: the user has removed/],
])('%s, edited by hand, reaches every session', async ([, anchor, told]) => {
  writeConfig({ anchor: ANCHOR });
  const both = async () => [await act('codex', 'a'), await act('gemini', 'b')];
  await both();
  writeConfig({ anchor });
  expect(await both()).toEqual([expect.stringMatching(told), expect.stringMatching(told)]);
  expect(await both()).toEqual([undefined, undefined]);
});

test('the first constraint reaches a session that began with no goals', async () => {
  expect(await act()).toBeUndefined();
  addConstraint();
  expect(await act()).toMatch(/Be polite$/);
});

test("nothing is said for another setting, another folder's goals, or a broken config", async () => {
  writeConfig({ anchor: ANCHOR });
  await act();
  const projects = [{ folder: inUserHome('other'), constraints: ['Be brief'] }];
  for (const config of [{ anchor: { ...ANCHOR, onDrift: 'ask' } }, { anchor: { ...ANCHOR, projects } }, '{ oops']) {
    writeConfig(config);
    expect((await act()) ?? '').not.toContain('standing notes');
  }
});
