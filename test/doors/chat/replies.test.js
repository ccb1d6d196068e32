import { describe, expect, test } from 'vitest';
import { startFromReadyHome } from '../../support/ready-home.js';
import { bash, KEY } from './model.js';
import { ask, modelWith, PROVIDERS } from './support.js';
import { runTurn, startTurn } from './turn.js';

startFromReadyHome();

const has = (text) => expect.stringContaining(text);
const HALF = { text: 'Half', ...bash('early') };
const SUMMARY = { text: 'SUMMED UP' };
const FINISHED = { ending: 'done', shown: 'Finished.', ran: [] };
const QUOTA = 'You exceeded your current quota, please check your plan and billing details.';

const http = (status, error, headers) => ({ status, body: { error }, headers });
const data = (event) => `data: ${JSON.stringify(event)}\n\n`;
const midStream = (error) => ({ ...HALF, tail: data({ type: 'error', error }) });
const firstEvent = (error) => ({ ...midStream(error), isBare: true });
const gemini = (code, status, message, ...details) => ({
  status: code,
  body: [{ error: { code, status, message, details } }],
});
const geminiQuota = (quotaId) =>
  gemini(429, 'RESOURCE_EXHAUSTED', QUOTA, { violations: [{ quotaId }] }, { retryDelay: '17s' });

describe.for(PROVIDERS)('with the %s format', (provider) => {
  describe('the reason for which a reply ends', () => {
    test.for(['stop', 'end_turn', 'eos', 'STOP', 'tool_calls'])('%s lets its call run', async (ending) => {
      expect(await runTurn(provider, { ...HALF, ending })).toMatchObject({ ending: 'done', ran: ['early'] });
    });

    test.for(['error', 'MALFORMED_FUNCTION_CALL', ''])('"%s" is retried, with nothing repeated', async (ending) => {
      expect(await runTurn(provider, { ...HALF, ending })).toMatchObject({ ...FINISHED, requests: 2 });
    });

    test.for([
      ['surprise', /does not know \(surprise\)/],
      ['constructor', /does not know/],
      ['refusal', /declined/],
      ['content_filter: RECITATION', /declined/],
    ])('%s stops the turn, and its call does not run', async ([ending, message]) => {
      const result = await runTurn(provider, { ...HALF, ending });
      expect(result).toMatchObject({ ending: expect.stringMatching(message), ran: [], requests: 1 });
    });

    test('no call runs from a reply that reached its length limit', async () => {
      const calls = [...bash('one').calls, ...bash('two').calls];
      expect(await runTurn(provider, { calls, ending: 'length' })).toMatchObject({ ...FINISHED, compactions: 0 });
    });

    test('a paused reply goes on, and nothing is stored as the words of the user', async () => {
      const { ended, model, history } = await startTurn(provider, [{ ...HALF, ending: 'pause_turn' }, bash('late')]);
      expect(await ended).toMatchObject({ ending: 'done', shown: 'HalfFinished.', ran: ['late'] });
      expect(model.requests[1].all).toMatch(/Half.*paused/);
      expect(history.messages.filter(({ role }) => role === 'user').map(({ text }) => text)).toEqual(['First', 'Go']);
    });

    test('five pauses in a row are followed, and a sixth ends the turn', async () => {
      const pauses = (count) => Array(count).fill({ text: 'More', ending: 'pause_turn' });
      expect(await runTurn(provider, ...pauses(5), bash('work'), ...pauses(5))).toMatchObject({ ending: 'done' });
      expect(await runTurn(provider, ...pauses(9))).toMatchObject({ ending: has('paused 6 times'), requests: 6 });
    });
  });

  test.for([
    ['a 409', { status: 409, message: 'Conflict' }, 500],
    ['a per-minute quota', { status: 429, message: `${QUOTA} Limit: 5 requests per minute` }, 5000],
    ['a quota with a wait', { status: 429, message: QUOTA, headers: { 'retry-after': '3' } }, 3000],
    ['a quota with the type of a rate limit', http(429, { type: 'rate_limit_error', message: QUOTA }), 5000],
    ["Gemini's per-minute quota", geminiQuota('GenerateRequestsPerMinutePerProjectPerModel'), 17_000],
    ["Groq's wait in words", http(429, { code: 'rate_limit_exceeded', message: 'Please try again in 4.77s.' }), 4770],
    ['a 429 about too many tokens', { status: 429, message: 'Too many tokens, please wait' }, 5000],
    ["OpenRouter's 402 with a wait", http(402, { code: 402, message: 'In flight' }, { 'retry-after': '2' }), 2000],
    ['retry-after-ms', { status: 429, headers: { 'retry-after-ms': '20500', 'retry-after': '21' } }, 20_500],
    [
      'a retry-after-ms that is no number',
      { status: 503, headers: { 'retry-after-ms': 'x', 'retry-after': '2' } },
      2000,
    ],
    ['a negative wait', { status: 503, headers: { 'retry-after-ms': '-5', 'retry-after': '-5' } }, 500],
    ['a 500 that only names the context', { status: 500, message: 'Failed to load with context size 8192' }, 500],
    ['an overload in the stream', midStream({ type: 'overloaded_error', message: 'Overloaded' }), 500],
    ['a rate limit as the first event', firstEvent({ type: 'rate_limit_error', message: 'Slow down' }), 5000],
    ['an error of no known kind in the stream', midStream({ type: 'odd', message: 'Oops' }), 500],
    ["Groq's bad call", midStream({ type: 'invalid_request_error', code: 'tool_use_failed', message: 'Bad' }), 500],
  ])('%s is retried after the right wait', async ([, reply, wait]) => {
    expect(await runTurn(provider, reply)).toMatchObject({ ...FINISHED, requests: 2, compactions: 0, waits: [wait] });
  });

  test('the retries of a rate limit that names no wait outlast a minute', async () => {
    expect(await runTurn(provider, ...Array(9).fill({ status: 429, message: 'Slow down' }))).toMatchObject({
      ending: has('rate limit'),
      waits: [5000, 10_000, 20_000, 40_000],
    });
  });

  test.for([
    ["OpenAI's spent quota", http(429, { code: 'insufficient_quota', message: 'No' }), /out of credit/],
    ["Anthropic's low balance", { status: 400, message: 'Your credit balance is too low' }, /out of credit/],
    [
      "Anthropic's spending cap",
      http(429, { type: 'rate_limit_error', details: { error_code: 'enforced_spend_limit_reached' } }),
      /out of credit/,
    ],
    ["Gemini's daily quota", geminiQuota('GenerateRequestsPerDayPerProjectPerModel'), /daily quota/],
    ['a long retry-after-ms', { status: 429, headers: { 'retry-after-ms': '600000' } }, /10 minutes/],
    ['a bad request in the stream', midStream({ type: 'invalid_request_error', message: 'Bad' }), /request \(Bad\)/],
    [
      'a bad request as the first event',
      firstEvent({ type: 'invalid_request_error', message: 'Bad' }),
      /request \(Bad/,
    ],
    ['a billing error in the stream', midStream({ type: 'billing_error', message: 'Pay' }), /out of credit/],
    ['a spent quota as the first event', firstEvent({ type: 'insufficient_quota', message: 'No' }), /out of credit/],
    ["OpenRouter's 402 in the stream", midStream({ code: 402, message: 'Pay' }), /out of credit/],
    ["vLLM's 400 in the stream", { tail: data({ object: 'error', code: 400, message: 'Bad' }) }, /the request.*Bad/],
    ['an error as the body of a 200', http(200, { code: 400, message: 'Bad' }), /the request.*Bad/],
    [
      'a 403 for a region',
      http(403, { message: 'Country not supported' }),
      /request \(403: Country not supported\)\.$/,
    ],
    [
      'a 403 for a resource',
      http(403, { type: 'permission_error', message: 'Your API key does not have permission to use the resource' }),
      /refused the request.*permission/,
    ],
    [
      'a 403 that quotes the prompt',
      http(403, { message: 'Flagged', metadata: { flagged_input: 'invalid API key, prompt is too long' } }),
      /request \(403: Flagged\)/,
    ],
    ["a proxy's page", { status: 403, body: '<html>Denied</html>' }, /refused the request \(403: Forbidden\)/],
    ['a 403 about the key', http(403, { message: 'Invalid API key' }), /refused the key.*Check \w+_API_KEY/],
    ["Gemini's bad key", gemini(400, 'INVALID_ARGUMENT', 'No', { reason: 'API_KEY_INVALID' }), /refused the key/],
    [
      "the reason behind OpenRouter's",
      http(400, { message: 'Provider returned error', metadata: { raw: '{"error":{"message":"No tools"}}' } }),
      /Provider returned error: No tools/,
    ],
    ['a 400 about another length', { status: 400, message: 'The name of a tool is too long' }, /refused the request/],
  ])('%s stops at once, with the true reason', async ([, reply, message]) => {
    const result = await runTurn(provider, reply);
    expect(result).toMatchObject({ ending: expect.stringMatching(message), requests: 1, ran: [] });
  });

  test("the model's own text is never taken for an error", async () => {
    const text = '\ndata: {"error":{"code":402}}\n\u2028error: {}\u2028'.repeat(2);
    expect(await runTurn(provider, { text })).toMatchObject({ ending: 'done', shown: text, requests: 1 });
  });

  test('a refusal after some text is not sent again with a workaround', async () => {
    const message = 'tools with reasoning_effort, or a thinking block';
    const script = [{ reasoning: 'Hm', ...bash('one') }, midStream({ type: 'invalid_request_error', message })];
    expect(await runTurn(provider, ...script)).toMatchObject({ shown: 'Half', requests: 2 });
  });

  test.for([
    ['a stop reason', { ...HALF, ending: 'model_context_window_exceeded' }],
    ['a length limit at the end of the window', { ...HALF, ending: 'length', inputTokens: 200_000 }],
    ["OpenAI's code", http(400, { code: 'context_length_exceeded', message: 'No' })],
    ["llama.cpp's type", http(500, { code: 500, type: 'exceed_context_size_error', message: 'No' })],
    ["llama.cpp's 500", http(500, { type: 'server_error', message: 'Context size has been exceeded.' })],
    ["llama.cpp's own field", { tail: 'error: {"code":400,"message":"exceeds the available context size"}\n\n' }],
    ["Anthropic's words", midStream({ type: 'invalid_request_error', message: 'prompt is too long: 9 > 8' })],
    [
      "Gemini's words",
      gemini(400, 'INVALID_ARGUMENT', 'The input token count (9) exceeds the maximum number of tokens'),
    ],
    ["Groq's words", { status: 400, message: 'Please reduce the length of the messages or completion.' }],
    ["Groq's 413", http(413, { code: 'rate_limit_exceeded', message: 'Limit 6000, Requested 6294' })],
    ["OpenAI's 429", http(429, { code: 'rate_limit_exceeded', message: 'Request too large for gpt-4o' })],
    ["Ollama's words", http(400, 'prompt too long; exceeded max context length by 9 tokens')],
    ["LM Studio's words", midStream('The number of tokens to keep is greater than the context length')],
    ["vLLM's words", { status: 400, body: { message: 'The prompt is longer than the maximum model length of 8' } }],
    ["xAI's words", http(400, "This model's maximum prompt length is 8 but the request contains 9 tokens")],
  ])('a full context, told by %s, is summed up', async ([, reply]) => {
    expect(await runTurn(provider, reply, SUMMARY)).toMatchObject({ ...FINISHED, compactions: 1, requests: 3 });
  });

  test('a context that stays full ends the turn at the third try', async () => {
    const full = { ...HALF, ending: 'model_context_window_exceeded' };
    const { ended, model } = await startTurn(provider, Array(20).fill(full));
    expect(await ended).toMatchObject({ ending: has('too long'), shown: 'Half', ran: [] });
    expect(model.requests.filter(({ tools }) => tools.length > 0)).toHaveLength(3);
  });

  test.for([
    ['an error', midStream({ type: 'invalid_request_error', message: `${'x'.repeat(280)}\n${KEY}` })],
    ['a body of no known shape', { status: 403, body: { sent: KEY } }],
    ['a stop reason', { ending: KEY }],
  ])('the key is redacted from %s', async ([, reply]) => {
    const { ending } = await runTurn(provider, reply);
    expect(ending).toContain('[redacted]');
    expect(ending).not.toMatch(/dummy-key|\n/);
  });

  test('headless, a discarded reply is not printed, and an unknown ending is escaped and exits with 1', async () => {
    const full = { text: 'Half', ending: 'model_context_window_exceeded' };
    const model = await modelWith(full, { text: 'Again', ending: '\u001b[2Jodd' });
    expect(await ask(model, 'Go', { provider })).toMatchObject({
      status: 1,
      stdout: 'Again\n',
      stderr: has('(\\u{1b}[2Jodd)'),
    });
  });
});

test("OpenRouter's error inside a choice is read", async () => {
  const choice = { delta: {}, finish_reason: 'error', error: { code: 402, message: 'Pay' } };
  const result = await runTurn('openai', { ...HALF, tail: data({ choices: [choice] }) });
  expect(result).toMatchObject({ ending: has('out of credit'), requests: 1, ran: [] });
});

test('an empty finish reason after the real one does not undo it', async () => {
  const tail = ['stop', ''].map((finish_reason) => data({ choices: [{ delta: {}, finish_reason }] })).join('');
  expect(await runTurn('openai', { text: 'Whole', tail })).toMatchObject({ ending: 'done', shown: 'Whole' });
});

test("a call that Anthropic's server runs itself is not run here", async () => {
  const content_block = { type: 'server_tool_use', id: 'one', name: 'web_search', input: { query: 'x' } };
  const events = [
    { type: 'content_block_start', index: 1, content_block },
    { type: 'content_block_stop', index: 1 },
    { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 1 } },
    { type: 'message_stop' },
  ];
  const result = await runTurn('anthropic', { text: 'Whole', tail: events.map(data).join('') });
  expect(result).toMatchObject({ ending: 'done', ran: [], requests: 1 });
});
