import { expect, test } from 'vitest';
import { parseConfig } from '../../src/config/parse.ts';

const TOPIC = 'plantedplantedplantedplanted';
const problemsOf = (ntfy) => JSON.stringify(parseConfig(Buffer.from(JSON.stringify({ approvals: { ntfy } }))).problems);

test("a topic's address in place of the phone's settings is a fault that does not quote the topic", () => {
  const problems = problemsOf(`https://ntfy.example/${TOPIC}`);
  expect(problems).toContain('expected an object');
  expect(problems).not.toContain(TOPIC);
  expect(problemsOf({ server: 'https://ntfy.example', topic: TOPIC })).toBe('[]');
});
