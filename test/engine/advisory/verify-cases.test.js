import { expect, test } from 'vitest';
import { fixture, guardWith, parseLines } from '../../support/carapace.js';

// The cases are model-written and model-labelled.
test.for(parseLines(fixture('verify-cases.jsonl')))('$id: $why', ({ config, input, expect: verdicts }) => {
  expect([verdicts].flat()).toContain(guardWith(config).verify(input).verdict);
});
