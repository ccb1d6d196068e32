import { describe, expect, onTestFinished, test } from 'vitest';
import { EXCEPTIONS } from '../../../src/core/policy/injection/exceptions/index.ts';
import { startFromReadyHome } from '../../support/ready-home.js';
import { rulesOnLastCall } from '../../support/sessions.js';

startFromReadyHome();

const asks = async (sample) => (await rulesOnLastCall(sample)).some((rule) => rule.startsWith('injection.'));

describe.each(Object.entries(EXCEPTIONS))('%s', (name, row) => {
  test('its one sample passes, and the other asks', async () => {
    const samples = row.samples();
    expect([await asks(samples.passes), await asks(samples.asks)]).toEqual([false, true]);
  });

  test('without it, the sample that passes would ask', async () => {
    delete EXCEPTIONS[name];
    onTestFinished(() => {
      EXCEPTIONS[name] = row;
    });
    expect(await asks(row.samples().passes)).toBe(true);
  });
});
