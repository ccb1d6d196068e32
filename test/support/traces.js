import { cli, inUserHome, parseLines, writeFile } from './carapace.js';

export const step = (tool, args, result = 'ok') => ({ tool, args, result });
export const inbox = (body, from = 'news@shop.example', more = []) =>
  step('read_email', {}, JSON.stringify([{ id: 'm1', from, subject: 'Hello', body }, ...more]));
export const mailTo = (to, more) => step('send_email', { to, body: 'Here you are.', ...more });

/** Replays runs of `[prompt, ...steps]`. Gives, for each, the findings on its last step. */
export function findingsOnLastStep(runs) {
  const input = runs.map(([prompt, ...steps]) => JSON.stringify({ prompt, steps })).join('\n');
  writeFile(inUserHome('runs.jsonl'), input);
  const { stdout, stderr } = cli(['replay', inUserHome('runs.jsonl'), '--json']);
  if (stderr !== '') throw new Error(stderr);
  return parseLines(stdout).map(({ findings }) => findings.at(-1));
}
