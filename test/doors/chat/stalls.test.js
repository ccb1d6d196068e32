import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { describe, expect, onTestFinished, test } from 'vitest';
import { resolveEndpoint } from '../../../src/doors/chat/model/endpoint.ts';
import { startFromReadyHome } from '../../support/ready-home.js';
import { bash } from './model.js';
import { PROVIDERS } from './support.js';
import { MINUTE, runTurn, startTurn } from './turn.js';

startFromReadyHome();

const has = (text) => expect.stringContaining(text);
const until = (read) => expect.poll(read, { interval: 5 });
const STALL = { text: 'Half', ...bash('early'), hang: true };
const HOSTED = { endpoint: { isLocal: false } };
const never = () => new Promise(() => {});

/** Any long wait sees a collection, after which Node 20's fetch may no longer hear its abort signal. */
function collectGarbage() {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
}

describe.for(PROVIDERS)('with the %s format', (provider) => {
  test('a reply that stalls is closed and asked for again, and its call never runs', async () => {
    const turn = await startTurn(provider, [STALL]);
    await until(() => turn.shown).toBe('Half');
    collectGarbage();
    await turn.clock.pass(2 * MINUTE);
    expect(await turn.ended).toMatchObject({ ending: 'done', shown: 'Finished.', ran: [], requests: 2 });
    await until(() => turn.model.hangUps).toBe(1);
    expect(turn.clock.pending()).toEqual([]);
  });

  test('the second try gets longer, and is the last', async () => {
    const turn = await startTurn(provider, [STALL, STALL]);
    await turn.clock.pass(2 * MINUTE);
    await turn.clock.pass(15 * MINUTE);
    expect(await turn.ended).toMatchObject({ ending: has('sent nothing for 15 minutes'), ran: [], requests: 2 });
  });

  test('a keep-alive starts the silence afresh, but not the wait for more of the reply', async () => {
    const timers = [];
    const clock = {
      after(ms, action) {
        const timer = { ms, action, isLive: true };
        timers.push(timer);
        if (ms < MINUTE) queueMicrotask(action);
        return () => Object.assign(timer, { isLive: false });
      },
    };
    const live = (minutes) => timers.find(({ ms, isLive }) => isLive && ms === minutes * MINUTE);
    const turn = await startTurn(provider, [{ text: 'Half', hang: true }], { clock });
    await until(() => turn.shown).toBe('Half');
    const [silence, progress] = [live(2), live(30)];
    turn.model.open.write(': keep-alive\n\n');
    await until(() => silence.isLive).toBe(false);
    expect(progress.isLive).toBe(true);
    progress.action();
    expect(await turn.ended).toMatchObject({ ending: 'done', shown: 'Finished.' });
  });

  test('a local model has no limit while it reads the prompt', async () => {
    const limitsBeforeText = [];
    const clock = {
      after(ms) {
        limitsBeforeText.push(ms);
        return () => {};
      },
    };
    const turn = await startTurn(provider, [{ ending: 'stop' }], { clock });
    expect([(await turn.ended).ending, limitsBeforeText]).toEqual([has('empty reply'), []]);
  });

  test('a hosted model that never starts meets a limit', async () => {
    const turn = await startTurn(provider, [never], HOSTED);
    await until(() => turn.model.requests).toHaveLength(1);
    await turn.clock.pass(10 * MINUTE);
    expect(await turn.ended).toMatchObject({ ending: 'done', requests: 2 });
  });

  test.for([
    ['the headers', never, ({ model }) => model.requests.length > 0],
    ['the first word', { hang: true }, ({ model }) => model.open !== undefined],
    ['the next word', STALL, ({ shown }) => shown === 'Half'],
    ['a retry', { status: 429, headers: { 'retry-after-ms': '50000' } }, ({ events }) => events.includes('retry')],
  ])('cancelling ends the wait for %s, and leaves no timer', async ([, reply, isWaiting]) => {
    const timers = new Set();
    const clock = {
      after(ms) {
        const timer = { ms };
        timers.add(timer);
        return () => timers.delete(timer);
      },
    };
    const turn = await startTurn(provider, [reply], { clock });
    await until(() => isWaiting(turn)).toBe(true);
    collectGarbage();
    turn.cancel.abort();
    expect(await turn.ended).toMatchObject({ ending: 'Cancelled.', ran: [], requests: 1 });
    expect([...timers]).toEqual([]);
  });
});

test("the five-minute limits of Node's fetch are lifted", async () => {
  await runTurn('openai');
  const slots = [2, 1].map((version) => globalThis[Symbol.for(`undici.globalDispatcher.${version}`)]);
  const dispatcher = slots.find(Boolean);
  const limits = [];
  dispatcher.dispatch = (options, handler) => {
    limits.push([options.headersTimeout, options.bodyTimeout]);
    return Object.getPrototypeOf(dispatcher).dispatch.call(dispatcher, options, handler);
  };
  onTestFinished(() => delete dispatcher.dispatch);
  expect([(await runTurn('openai')).ending, limits]).toEqual(['done', [[0, 0]]]);
});

test.for([
  ['http://localhost:1234', true],
  ['http://[::1]:8080', true],
  ['http://192.168.1.5:8000', true],
  ['https://172.20.0.2', true],
  ['https://box.local', true],
  ['https://box.tail1234.ts.net', true],
  ['http://models.example:8000', true],
  ['https://172.32.0.2', false],
  ['https://10.models.example', false],
  ['https://openrouter.ai/api/v1', false],
])('whether %s counts as local is %s', ([baseUrl, isLocal]) => {
  const config = { provider: 'openai', model: 'x', baseUrl, apiKeyEnv: '', contextWindow: 0, reasoning: 'default' };
  expect(resolveEndpoint({}, config, {}).isLocal).toBe(isLocal);
});
