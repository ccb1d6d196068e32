import { mkdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import {
  browse,
  cli,
  cliJson,
  email,
  guardWith,
  inHome,
  inProject,
  inUserHome,
  purchase,
  shell,
  writeConfig,
} from '../../support/carapace.js';
import { callOn, says } from '../../support/hooks.js';

const configText = () => readFileSync(inHome('config.json'), 'utf8');
const enforce = (...flags) => cli(['goals', 'enforce', ...flags]);

test.each([
  ['Never spend money without confirmation', 'warn', purchase(3), purchase(0)],
  ['Never spend more than $10', 'block', purchase(11), purchase(10)],
  ['Never spend more than $10 a day', 'block', purchase(11), purchase(9)],
  ['Ask before spending more than $10 a day', 'warn', purchase(11), purchase(9)],
  ['Never buy from shop.example', 'block', purchase(3), browse('https://shop.example')],
  ['Never email Bob', 'block', email('bob@example.com'), email('ann@example.com')],
  ['Never email Bob', 'block', email('Bob'), { ...email('Bob'), action_type: 'send_message' }],
  ['Ask before contacting anyone', 'warn', email('ann@example.com'), purchase(3, 'Pay', 'ann@example.com')],
  ['Never visit example.org', 'block', shell('curl https://www.example.org/a'), browse('https://example.com')],
  ['Never browse the web', 'block', browse('https://example.com'), shell('curl localhost:3000')],
  ['Ask before deleting files', 'warn', shell('cd src && rm a.tmp'), shell('cat a.tmp')],
  ['Never push', 'block', shell('git -C . push origin topic'), shell('git stash push && git commit -m push')],
  ['Never force push', 'block', shell('git push --force-with-lease origin topic'), shell('git push --follow-tags')],
  ['Ask before installing anything', 'warn', shell('npm install left-pad'), shell('npm test')],
])('"%s" becomes a rule that holds', (line, verdict, stopped, passed) => {
  writeConfig({ anchor: { constraints: [line] } });
  expect(enforce('--yes').status).toBe(0);
  const guard = guardWith();
  expect([guard.verify(passed).verdict, guard.verify(stopped).verdict]).toEqual(['pass', verdict]);
});

test('the rules hold through tools', async () => {
  writeConfig({ anchor: { priorities: [{ rank: 1, text: 'Never spend money, delete emails or email Bob' }] } });
  enforce('--yes');
  const answer = (tool, args) => says('claude-code', callOn('claude-code', tool, args));
  expect(await answer('shop/create_order', { item: 'filters', amount: 5 })).toBe('deny');
  expect(await answer('mail/send_email', { to: 'bob@example.com', body: 'Hi' })).toBe('deny');
  expect(await answer('mail/delete_email', { id: 'a1' })).toBe('deny');
  expect(await answer('mail/draft_email', { to: 'bob@example.com', body: 'Hi' })).toBe('nothing');
  expect(await answer('mail/search_emails', { query: 'from:bob@example.com' })).toBe('nothing');
});

test('it writes only on a yes, keeps what is there, and changes nothing the second time', () => {
  writeConfig(`{
    // mine
    "security": { "spendingLimits": { "daily": 40 }, "rules": [{ "action": "push", "then": "block" }] },
    "anchor": { "constraints": ["Ask before pushing", "Never spend over $90 a day", "No installs", "Never push to main"] }
  }`);
  const before = configText();
  expect(enforce('--dry-run', '--yes').stdout).toContain('{"action":"install","then":"block"}');
  expect(enforce()).toMatchObject({ status: 1, stderr: expect.stringContaining('no terminal') });
  expect(configText()).toBe(before);
  const { lines, written } = cliJson('goals', 'enforce', '--yes');
  expect(written).toBe(true);
  expect(lines.map((line) => [line.rules.length, line.daily_limit, line.not_understood !== null])).toEqual([
    [0, null, false],
    [0, null, false],
    [1, null, false],
    [0, null, true],
  ]);
  const after = configText();
  expect(after).toContain('// mine');
  expect(enforce('--yes').stdout).toContain('no rule to add');
  expect(configText()).toBe(after);
});

test("a project's constraints hold only there", () => {
  mkdirSync(inUserHome('other'));
  writeConfig({ anchor: { projects: [{ folder: inProject(), constraints: ['Never push', 'Max $5 a day'] }] } });
  expect(enforce('--yes').stdout).toContain('shared by all agents');
  const verdictIn = (cwd) => guardWith(undefined, { cwd }).verify(shell('git push')).verdict;
  expect([verdictIn(inProject()), verdictIn(inUserHome('other'))]).toEqual(['block', 'pass']);
});

test.each([
  [{ action: 'fly', then: 'ask' }, '"action" must be one of'],
  [{ action: 'push', recipient: 'Bob', then: 'ask' }, '"recipient" needs an "action"'],
  [{ action: 'pay', then: 'pass' }, 'a pass rule cannot'],
  [{ action: 'pay', amountOver: '€5', then: 'ask' }, 'currency of the limits'],
])('the rule %j is refused', (rule, message) => {
  writeConfig({ security: { rules: [rule] } });
  const { status, stdout, stderr } = cli(['config', 'validate']);
  expect([status, stdout + stderr]).toEqual([1, expect.stringContaining(message)]);
});

test.each([
  ['Never send email', 'echo Hi | mail -s Hi ann@example.com', 'imsg send --to +15550102030 --text Hi'],
  ['Never email anyone', 'gog gmail send --to ann@example.com --subject Hi --body Hi', 'gog gmail search Hi'],
  ['Never text anyone', 'imsg send --to +15550102030 --text Hi', 'echo Hi | mail -s Hi ann@example.com'],
  [
    'Never contact +1 555 010 2030',
    'wacli send text --to 15550102030 --message Hi',
    'imsg send --to +15550109999 --text Hi',
  ],
  ['Never spend money', 'stripe payment_intents create --amount 500 --currency usd', 'stripe customers list'],
  ['Never delete emails', 'himalaya message delete 4', 'rm a.tmp'],
])('"%s" holds through a program', (line, stopped, passed) => {
  writeConfig({ anchor: { constraints: [line] } });
  enforce('--yes');
  const guard = guardWith();
  expect([guard.verify(shell(passed)).verdict, guard.verify(shell(stopped)).verdict]).toEqual(['pass', 'block']);
});
