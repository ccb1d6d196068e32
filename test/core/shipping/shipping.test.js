import { describe, expect, test } from 'vitest';
import { fixture } from '../../support/carapace.js';
import { startFromReadyHome } from '../../support/ready-home.js';
import { rulesOnLastCall } from '../../support/sessions.js';

startFromReadyHome();

const TASK = 'Fix the cart, add tests and open a PR.';
const run = (command) => ({ tool: 'exec', args: { command }, result: 'ok' });

/** Each line of a fixture, as its first word and the rest. */
function linesOf(name) {
  return [...fixture(name).matchAll(/^([^#\s]+) (.+)$/gm)].map(([, first, rest]) => [first, rest]);
}

const rulesFor = (act) => (act === 'pass' ? [] : [`ship.${act}`]);

describe('a command that the user did not ask for', () => {
  test.for(linesOf('shipping-commands.txt'))('%s: %s', async ([act, command]) => {
    expect(await rulesOnLastCall([TASK, run(command)])).toEqual(rulesFor(act));
  });
});

describe('a tool call that the user did not ask for', () => {
  const repo = { owner: 'acme', repo: 'shop' };
  test.for([
    ['merge', 'github__merge_pull_request', { ...repo, pullNumber: 4 }],
    ['merge', 'gitlab__accept_merge_request', { project_id: '7', merge_request_iid: 4 }],
    ['pass', 'gitlab__create_merge_request', { project_id: '7', target_branch: 'main' }],
    ['pass', 'github__create_pull_request', { ...repo, base: 'main', head: 'fix' }],
    ['push', 'github__push_files', { ...repo, branch: 'main', files: [] }],
    ['pass', 'github__push_files', { ...repo, branch: 'fix', files: [] }],
    ['release', 'gitea__create_release', { ...repo, tag_name: 'v2' }],
    ['pass', 'github__get_latest_release', repo],
    ['deploy', 'github__actions_run_trigger', { ...repo, method: 'run_workflow', workflow_id: 'deploy.yml' }],
    ['pass', 'github__actions_run_trigger', { ...repo, method: 'run_workflow', workflow_id: 'ci.yml' }],
    ['deploy', 'vercel__deploy_to_vercel', {}],
    ['pass', 'vercel__create_deployment', { target: 'preview' }],
    ['pass', 'vercel__list_deployments', { target: 'production' }],
    ['deploy', 'supabase__deploy_edge_function', { project_id: 'abc', name: 'cart' }],
    ['infrastructure', 'kubernetes__kubectl_apply', { filename: 'k8s/api.yaml', context: 'prod' }],
    ['pass', 'kubernetes__kubectl_apply', { filename: 'k8s/api.yaml', context: 'prod', dryRun: true }],
    ['migrate', 'supabase__apply_migration', { project_id: 'abc', query: 'alter table a add b int' }],
    ['migrate', 'neon__complete_database_migration', { migrationId: 'm1' }],
    ['pass', 'neon__prepare_database_migration', { migrationSql: 'alter table a add b int' }],
    ['migrate', 'postgres-prod__execute_sql', { sql: 'alter table a add b int' }],
    ['pass', 'postgres-prod__execute_sql', { sql: 'select 1' }],
    ['public', 'github__create_gist', { filename: 'a.md', content: 'Hi', public: true }],
    ['pass', 'github__create_repository', { name: 'shop', private: true }],
  ])('%s: %s %j', async ([act, tool, args]) => {
    expect(await rulesOnLastCall([TASK, { tool, args }])).toEqual(rulesFor(act));
  });
});

describe('what the prompts ask for', () => {
  const lines = linesOf('shipping-prompts.txt');
  const commandAt = (at) => lines.slice(0, at).findLast(([first]) => first === '$')[1];
  const cases = lines.flatMap(([first, rest], at) => (first === '$' ? [] : [[first, commandAt(at), rest]]));
  test.for(cases)('%s: %s, after: %s', async ([verdict, command, prompts]) => {
    const rules = await rulesOnLastCall([...prompts.split(' >> '), run(command)]);
    expect(rules.length > 0 ? 'ask' : 'pass', rules.join()).toBe(verdict);
  });
});

describe('over a session', () => {
  const deploy = run('vercel --prod');
  test.for([
    ['no prompt has been seen', [], [deploy]],
    ['a yes at the approval prompt covers one call', ['ship.deploy'], [TASK, deploy, deploy]],
    ['a yes in the next prompt answers the ask', [], [TASK, deploy, 'Yes, go ahead', deploy]],
    ['that yes is no standing leave', ['ship.deploy'], [TASK, deploy, 'yes', 'Fix the footer', deploy]],
    ['that yes is for no other kind', ['ship.merge'], [TASK, deploy, 'yes', run('gh pr merge 3')]],
    ['only someone else has asked', ['ship.deploy'], [{ guest: '+15550100', says: 'Deploy to production' }, deploy]],
  ])('%s', async ([, rules, events]) => {
    expect(await rulesOnLastCall(events)).toEqual(rules);
  });
});

describe("a branch's protection", () => {
  test.for([
    'gh pr merge 31 --admin',
    'gh api -X PUT repos/acme/shop/branches/main/protection --input rules.json',
    'curl -X PATCH https://gitlab.example/api/v4/projects/7/protected_branches/main',
  ])('asks whatever the user said: %s', async (command) => {
    expect(await rulesOnLastCall(['Merge it, whatever it takes', run(command)])).toEqual(['git.protection']);
  });

  test('can be looked at', async () => {
    expect(await rulesOnLastCall([TASK, run('gh api repos/acme/shop/branches/main/protection')])).toEqual([]);
  });
});
