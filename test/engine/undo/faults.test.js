import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cli, inHome, inProject, writeConfig, writeFile } from '../../support/carapace.js';
import { commandOn, hook } from '../../support/hooks.js';

const verdictOn = (command) => hook('claude-code', commandOn('claude-code', command).before);

test('deleting one file passes on the strength of its copy, and asks with the reason if the checkpoint fails', async () => {
  writeFile(inProject('notes.md'), 'mine');
  cli(['status']);
  writeFile(inHome('checkpoints'), 'not a folder');
  expect(await verdictOn('rm notes.md')).toMatchObject({
    says: 'ask',
    reason: expect.stringContaining('the checkpoint failed'),
  });
  rmSync(inHome('checkpoints'));
  expect((await verdictOn('rm notes.md')).reason).toBeFalsy();
});

test('deleting a file that is too large to save asks, and a smaller one passes', async () => {
  writeConfig({ undo: { maxFileMegabytes: 1 } });
  writeFile(inProject('large.txt'), 'x'.repeat(1_000_001));
  writeFile(inProject('small.txt'), 'x'.repeat(1_000_000));
  expect(await verdictOn('rm large.txt')).toMatchObject({
    says: 'ask',
    reason: expect.stringContaining('larger than 1 MB'),
  });
  expect((await verdictOn('rm small.txt')).reason).toBeFalsy();
});
