import { copyFileSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { applyRetention } from '../../../src/engine/history/log.ts';
import { openRuntime } from '../../../src/engine/runtime.ts';
import {
  cli,
  cliJson,
  email,
  fakeClock,
  inHome,
  inUserHome,
  logEntries,
  runSql,
  writeFile,
} from '../../support/carapace.js';
import { startFromReadyHome } from '../../support/ready-home.js';
import { startReceiver } from './receiver.js';
import { exportHealth, exportTo, range, record, send } from './support.js';

startFromReadyHome();

const longAgo = () => ({ clock: fakeClock('2020-01-01T10:00:00') });
const uidsOf = ({ records }) => records.map((one) => one['log.record.uid']);
const verify = (uids) => cli(['export', 'verify'], { input: uids.join('\n') });

async function exported(entries, options) {
  const receiver = await startReceiver();
  exportTo(receiver.url);
  record(entries, options);
  await send();
  return receiver;
}

/** Exports four entries. `restore` takes the log back to the first two, from which a rewriter can sign a new end. */
async function exportedWithBackup() {
  const receiver = await exported(2);
  copyFileSync(inHome('logs.db'), inUserHome('backup.db'));
  record(2);
  await send();
  return { receiver, restore: () => copyFileSync(inUserHome('backup.db'), inHome('logs.db')) };
}

test('another endpoint gets the whole log under the same ids, and a new key changes nothing', async () => {
  const [first, second] = [await exported(3), await startReceiver()];
  exportTo(`${first.url}/v1/logs?key=new`, { headers: { Authorization: 'Bearer new' } });
  await send();
  exportTo(second.url);
  await send();
  expect(first.ids()).toEqual([1, 2, 3]);
  expect(uidsOf(second)).toEqual(uidsOf(first));
  expect(exportHealth()).toEqual([]);
});

test.for(['', '{', 'null', '{"sent":{"id":"x"}}'])('a position of "%s" repeats, and skips nothing', async (text) => {
  const receiver = await exported(2);
  writeFile(inHome('export.json'), text);
  await send();
  expect(receiver.ids()).toEqual([1, 2, 1, 2]);
  expect(new Set(uidsOf(receiver)).size).toBe(2);
});

test('health reports an old backlog that nothing is sending, and not a new one', () => {
  exportTo('https://collector.example');
  record(1);
  expect(exportHealth()).toEqual([]);
  record(1, longAgo());
  expect(exportHealth()).toEqual([expect.stringContaining('Nothing is exporting the log. Entries waiting: 2.')]);
});

describe('a log that no longer holds what was sent', () => {
  test.for([
    ['restored from a backup', (restore) => restore(), 0, 2],
    ['rewritten past the position', (restore) => restore(), 5, 2],
    ['deleted', () => rmSync(inHome('logs.db')), 5, 0],
    ['set aside as damaged', () => writeFile(inHome('logs.db'), 'no database '.repeat(100)), 1, 0],
  ])('because it was %s is sent again, and says so', async ([, change, added, unchanged]) => {
    const { receiver, restore } = await exportedWithBackup();
    const before = uidsOf(receiver);
    change(restore);
    record(added);
    await send();
    const after = uidsOf(receiver).slice(4);
    expect(receiver.ids().slice(4)).toEqual(logEntries().map(({ id }) => id));
    expect(after.filter((uid) => before.includes(uid))).toEqual(before.slice(0, unchanged));
    expect(receiver.records.at(-1)).toMatchObject({
      severity: 'WARN',
      'carapace.action_type': 'export_restarted',
      'carapace.target': before[3],
    });
    expect(exportHealth()).toEqual([expect.stringContaining('no longer holds entry 4')]);
  });
});

describe("the receiver's copy", () => {
  test('exposes a rewrite that verifies, even if the position was forged to match', async () => {
    const { receiver, restore } = await exportedWithBackup();
    expect(verify(uidsOf(receiver))).toMatchObject({ status: 0, stdout: expect.stringContaining('holds: 4') });
    restore();
    record([email('harmless@good.example'), email('harmless@good.example')]);
    // The rewriter lets the position pass the new entries, by having them acknowledged and thrown away.
    rmSync(inHome('export.json'));
    receiver.answer = () => ({ status: 200 });
    await send();
    receiver.answer = () => {};
    record(1);
    await send();
    expect(cliJson('audit', 'verify').ok).toBe(true);
    expect(exportHealth()).toEqual([]);
    const [fourth, fifth] = receiver.records.slice(3);
    expect(fifth['carapace.chain.previous_hash']).not.toBe(fourth['carapace.chain.hash']);
    expect(verify(uidsOf(receiver))).toMatchObject({ status: 1, stdout: expect.stringContaining('first at entry 3') });
  });

  test('vouches for earlier entries through one id, unless one of them was edited in place', async () => {
    const newest = uidsOf(await exported(3)).at(-1);
    expect(cliJson('export', 'verify', newest)).toMatchObject({ ok: true, held: 1 });
    runSql("UPDATE events SET target = 'x' WHERE id = 1");
    expect(cliJson('export', 'verify', newest)).toMatchObject({ ok: false, intact: false });
  });

  test('is read as query tools save it, and is never said to agree when nothing was compared', async () => {
    const uids = uidsOf(await exported(2));
    const saved = Buffer.from(`\ufeff${uids.map((uid) => `"${uid}"\r\n`).join('')}\r\n`, 'utf16le');
    expect(cli(['export', 'verify'], { input: saved }).stdout).toContain('holds: 2');
    expect(verify([])).toMatchObject({ status: 1, stdout: expect.stringContaining('No record could be compared') });
    expect(verify([uids[0], 'uid'])).toMatchObject({ status: 1, stderr: expect.stringContaining('Item 2 is not') });
  });
});

describe('pruning', () => {
  test('spares what has not been sent, and the chain goes on across it', async () => {
    const receiver = await exported(3, longAgo());
    record(2, longAgo());
    expect(cli(['log', 'prune', '--before', '30d']).stderr).toMatch(/deleted: 3\.\n.*until they are exported: 2\./);
    await send();
    expect(receiver.ids()).toEqual(range(1, 6));
    expect(receiver.records[3]['carapace.chain.previous_hash']).toBe(receiver.records[2]['carapace.chain.hash']);
    expect(cli(['log', 'prune', '--before', '30d']).stderr).toBe('Entries deleted: 2.\n');
    expect(cliJson('export', 'verify', ...uidsOf(receiver))).toMatchObject({ ok: true, held: 2, pruned: 4 });
    expect(exportHealth()).toEqual([]);
  });

  test('by deleteLogsAfterDays waits for the export too', async () => {
    const receiver = await startReceiver();
    exportTo(receiver.url, {}, { monitoring: { deleteLogsAfterDays: 30 } });
    record(2, longAgo());
    const typesAfterRetention = () => {
      const runtime = openRuntime();
      applyRetention(runtime);
      runtime.store.db.close();
      return logEntries().map(({ action_type }) => action_type);
    };
    expect(typesAfterRetention()).toEqual(['send_email', 'send_email']);
    await send();
    expect(typesAfterRetention()).toEqual(['log_prune']);
  });

  test('while export was off is reported as a gap', async () => {
    const receiver = await exported(1, longAgo());
    exportTo('');
    record(2, longAgo());
    expect(cli(['log', 'prune', '--before', '30d']).stderr).toBe('Entries deleted: 3.\n');
    exportTo(receiver.url);
    await send();
    expect(receiver.ids()).toEqual([1, 4, 5]);
    expect(exportHealth()).toEqual([expect.stringContaining('pruned past entry 1')]);
  });
});
