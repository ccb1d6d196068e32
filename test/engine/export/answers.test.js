import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { email, inHome, runSql } from '../../support/carapace.js';
import { startFromReadyHome } from '../../support/ready-home.js';
import { partialSuccess, refusal, startReceiver } from './receiver.js';
import { exportHealth, exportTo, range, record, send } from './support.js';

startFromReadyHome();

async function withEntries(entries, answer) {
  const receiver = await startReceiver(answer);
  exportTo(receiver.url);
  record(entries);
  return receiver;
}

const typed = (type, body) => ({ status: 200, headers: { 'content-type': type }, body });

test('each entry is sent once, in order, and a later round sends only what is new', async () => {
  const receiver = await withEntries(520);
  await send();
  await send();
  record(2);
  await send();
  expect(receiver.requests.map(({ records }) => records.length)).toEqual([500, 20, 2]);
  expect(receiver.ids()).toEqual(range(1, 522));
  expect(exportHealth()).toEqual([]);
});

test('long entries make smaller batches', async () => {
  const receiver = await withEntries(range(1, 60).map((n) => email(`p${n}@good.example`, 'word '.repeat(3000))));
  await send();
  expect(receiver.ids()).toEqual(range(1, 60));
  expect(Math.max(...receiver.requests.map(({ bytes }) => bytes.length))).toBeLessThan(600_000);
});

test.for([
  ...[400, 401, 403, 404, 413, 429, 500, 503].map((status) => [status, { status }, `it answered ${status}`]),
  ['a login page', typed('text/html', '<p>Welcome</p>'), 'not as an OTLP receiver does'],
  ['plain text', typed('text/plain', 'hi'), 'not as an OTLP receiver does'],
  ['broken JSON', typed('application/json', '{'), 'not as an OTLP receiver does'],
])('after %s the position stays, health says why, and nothing is lost', async ([, reply, reason]) => {
  const receiver = await withEntries(10, () => reply);
  await send();
  expect(receiver.requests.length).toBeLessThanOrEqual(4);
  expect(exportHealth()).toEqual([expect.stringMatching(new RegExp(`${reason}.*Entries waiting: 10`))]);
  receiver.answer = () => {};
  await send();
  expect(receiver.ids()).toEqual(range(1, 10));
  expect(exportHealth()).toEqual([]);
});

test.for([
  ['204', { status: 204 }],
  ['JSON', typed('application/json', '{"partialSuccess":{}}')],
  ['a warning with nothing rejected', partialSuccess(0, 'Please upgrade.')],
])('%s is an acknowledgement', async ([, reply]) => {
  const receiver = await withEntries(2, () => reply);
  await send();
  await send();
  expect(receiver.requests).toHaveLength(1);
  expect(exportHealth()).toEqual([]);
});

test.for([
  ['never answers', () => {}, /did not answer/],
  ['stops halfway', (response) => response.writeHead(200, { 'content-length': 9 }).write('\n'), /did not answer/],
  ['hangs up', (response) => response.destroy(), /hang up|did not answer/],
])('a receiver that %s gets the same ids again', async ([, act, reason]) => {
  const receiver = await withEntries(2, ({ response }) => {
    act(response);
    return 'hang';
  });
  expect((await send({ timeoutMs: 200 })).problem).toMatch(reason);
  receiver.answer = () => {};
  await send();
  const uids = ({ records }) => records.map((one) => one['log.record.uid']).join();
  expect(new Set(receiver.requests.map(uids)).size).toBe(1);
  expect(new Set(receiver.ids())).toEqual(new Set([1, 2]));
});

test('a receiver that is not there is named as the reason', async () => {
  const receiver = await withEntries(1);
  receiver.stop();
  await send();
  expect(exportHealth()).toEqual([expect.stringContaining('ECONNREFUSED')]);
});

test('a redirect is not followed', async () => {
  const elsewhere = await startReceiver();
  await withEntries(1, () => ({ status: 307, headers: { location: `${elsewhere.url}/v1/logs` } }));
  await send();
  expect(elsewhere.requests).toEqual([]);
  expect(exportHealth()).toEqual([expect.stringContaining('Redirects are not followed')]);
});

test('a partial success is not sent again, and health reports it without quoting the receiver', async () => {
  const receiver = await withEntries(5, () => partialSuccess(2, 'too old'));
  await send();
  await send();
  expect(receiver.requests).toHaveLength(1);
  expect(exportHealth()).toEqual([expect.stringContaining('rejected 2 of the entries 1 to 5')]);
  expect(exportHealth()[0]).not.toContain('too old');
});

test('a receiver with a size limit gets every entry whole, in smaller requests', async () => {
  const receiver = await withEntries(40, ({ bytes }) => (bytes.length > 6000 ? { status: 413 } : undefined));
  await send();
  expect(receiver.ids()).toEqual(range(1, 40));
  expect(exportHealth()).toEqual([]);
});

test.for([400, 403, 413])('an entry that always gets %i leaves a placeholder, and the rest go on', async (status) => {
  const receiver = await withEntries(20, ({ bytes }) => bytes.includes('person7@') && refusal(status, 'Not this.'));
  await send();
  const [before, placeholder, after] = receiver.records.slice(5);
  expect(receiver.ids()).toEqual(range(1, 20));
  expect(receiver.records.filter(({ event }) => event === 'carapace.placeholder')).toEqual([placeholder]);
  expect(placeholder['carapace.chain.previous_hash']).toBe(before['carapace.chain.hash']);
  expect(placeholder['log.record.uid']).toBe(`7-${after['carapace.chain.previous_hash']}-placeholder`);
  expect(exportHealth()).toEqual([expect.stringContaining(`placeholder for entry 7: it answered ${status}`)]);
  expect(JSON.parse(readFileSync(inHome('export.json'), 'utf8')).loss.said).toBe('Not this.');
});

test.for([`detail = '{"findings":7}'`, "detail = '[1'", "target = x'ff00'", 'at = 9e18', 'at = -5'])(
  'a row that was damaged with %s does not hold the others up',
  async (damage) => {
    const receiver = await withEntries(3);
    runSql(`UPDATE events SET ${damage} WHERE id = 2`);
    await send();
    expect(receiver.records.map((one) => one['carapace.chain.intact'])).toEqual([true, false, true]);
  },
);
