import { execFileSync } from 'node:child_process';
import { beforeEach, describe, expect, test } from 'vitest';
import { inProject, inUserHome, logEntries, writeConfig, writeFile } from '../../support/carapace.js';
import { callOn, hook } from '../../support/hooks.js';
import { startFromReadyHome } from '../../support/ready-home.js';
import { startFromSameProject } from '../../support/repository.js';
import { MASK, madeUp, TOKEN } from '../../support/tokens.js';

startFromReadyHome();

const SETTINGS = `port: 80\ntoken: ${TOKEN}\n`;

beforeEach(() => writeConfig({ approvals: { notify: false } }));

startFromSameProject(() => {
  const files = {
    '.gitignore': '.env\nlocal/\n*.local.json\n',
    'settings.yml': SETTINGS,
    'notes.md': `The token is ${TOKEN}.\n`,
    'app.js': 'const key = KEY;\n',
    'masks.test.js': `expect(text).toBe('${MASK}');\n`,
    'forced.local.json': '{}\n',
  };
  for (const [name, text] of Object.entries(files)) writeFile(inProject(name), text);
  for (const args of ['init -q --template=', 'add -f forced.local.json'])
    execFileSync('git', args.split(' '), { cwd: inProject() });
});

const bash = (command) => ['claude-code', 'Bash', { command }];
const write = (file_path, content) => ['claude-code', 'Write', { file_path, content }];
const edit = (file_path, old_string, new_string) => ['claude-code', 'Edit', { file_path, old_string, new_string }];
const patch = (...lines) => [
  'codex',
  'apply_patch',
  { command: ['*** Begin Patch', ...lines, '*** End Patch'].join('\n') },
];
const mcp = (name, args) => ['claude-code', name, args];

/** The rules on secrets that a call raises. */
async function rulesOn([host, tool, args]) {
  await hook(host, callOn(host, tool, args).before);
  const entry = JSON.stringify(logEntries().findLast(({ kind }) => kind === 'decision'));
  expect(entry).not.toContain(TOKEN);
  return [...new Set(entry.match(/secrets\.[a-z-]+/g))];
}

function cases(rules, calls) {
  test.for(calls.map((call) => [JSON.stringify(call.slice(1)), call]))(
    `${rules[0] ?? 'passes'}: %s`,
    async ([, call]) => {
      expect(await rulesOn(call)).toEqual(rules);
    },
  );
}

describe('a token that is written', () => {
  cases(
    ['secrets.committed'],
    [
      write('docs/new/api.md', `Use ${TOKEN}`),
      write('.env.example', `TOKEN=${TOKEN}`),
      write('forced.local.json', `"${TOKEN}"`),
      write(':odd*.js', TOKEN),
      write('db.js', `connect('postgres://app:${madeUp(16)}@db.shop.io/shop')`),
      edit('app.js', 'KEY', `'${TOKEN}'`),
      edit('app.js', 'matched loosely', TOKEN),
      ['claude-code', 'NotebookEdit', { notebook_path: 'a.ipynb', new_source: `key = "${TOKEN}"` }],
      ['gemini', 'write_file', { file_path: 'a.py', content: TOKEN }],
      patch('*** Add File: a.py', `+key = "${TOKEN}"`),
      patch('*** Update File: app.js', '@@', '-const key = KEY;', `+const key = '${TOKEN}';`),
      mcp('filesystem/write_file', { path: 'a.py', content: TOKEN }),
      mcp('filesystem/edit_file', { path: 'app.js', edits: [{ oldText: 'KEY', newText: TOKEN }] }),
      bash(`echo "key=${TOKEN}" >> app.js`),
      bash(`T=${TOKEN}; printf 'key=%s\\n' "$T" | tee a.ini`),
      bash(`cat > a.yml <<'END'\nkey: ${TOKEN}\nEND`),
      bash(`sed -i 's/KEY/${TOKEN}/' app.js`),
      bash(`sed -i 's/KEY/${TOKEN}/' README.md`),
      bash(`perl -pi -e 's/KEY/${TOKEN}/' app.js`),
      bash(`jq '.key = "${TOKEN}"' a.json > b.json`),
      bash(`python3 -c "open('a.py', 'w').write('${TOKEN}')"`),
      bash(`python3 - <<'END'\nopen('a.py', 'w').write('${TOKEN}')\nEND`),
      bash('echo "key=$GITHUB_TOKEN" > a.ini'),
    ],
  );
  cases(
    [],
    [
      write('.env', `TOKEN=${TOKEN}`),
      write('local/new/keys.json', TOKEN),
      write('../elsewhere/keys.json', TOKEN),
      write('docs/api.md', `Use $GITHUB_TOKEN, such as ghp_${'x'.repeat(36)}`),
      write('compose.yml', 'url: postgres://shop:shop_pw@db:5432/shop'),
      write('settings.yml', SETTINGS.replace('80', '81')),
      edit('settings.yml', '80', '81'),
      edit('settings.yml', TOKEN, '$TOKEN'),
      patch('*** Update File: app.js', '@@', `-const key = '${TOKEN}';`, '+const key = KEY;'),
      mcp('filesystem/write_file', { path: '.env', content: TOKEN }),
      bash(`echo TOKEN=${TOKEN} >> .env && sed -i 's/KEY/key/' app.js`),
      bash(`sed -i 's/${TOKEN}/$TOKEN/' settings.yml`),
      bash(`grep -rl ${TOKEN} . > found.txt`),
      bash(`echo 'key=$GITHUB_TOKEN' > a.ini`),
      bash('curl -H "Authorization: Bearer $GITHUB_TOKEN" https://api.github.com/user | jq .login > user.json'),
    ],
  );
});

describe('a token in an argument of a tool', () => {
  cases(
    ['secrets.outgoing'],
    [
      mcp('google/create_drive_file', { file_name: 'n.txt', content: TOKEN }),
      mcp('github/push_files', { owner: 'a', repo: 'b', files: [{ path: 'a.js', content: `a\n${TOKEN}` }] }),
      mcp('acme/write_file', { path: 'notes/a.txt', content: TOKEN }),
      mcp('acme/write_file', { path: '/Team/a.txt', content: TOKEN }),
      mcp('ssh/exec', { command: `echo ${TOKEN}` }),
      mcp('acme/lookup', { filter: { [TOKEN]: 'yes' } }),
      mcp('acme/configure', { aws_secret_access_key: madeUp(40) }),
    ],
  );
  cases(
    [],
    [mcp('shell/run', { command: `TOKEN=${TOKEN} make` }), mcp('acme/write_file', { path: 'a', content: 'Hi' })],
  );

  test("passes if an unknown server writes it to a full path in the user's folders", async () => {
    expect(await rulesOn(mcp('acme/write_file', { path: inUserHome('keys.txt'), content: TOKEN }))).toEqual([]);
  });
});

describe('a mask that is written back', () => {
  const masked = SETTINGS.replace(TOKEN, MASK);
  cases(
    ['secrets.overwritten'],
    [
      write('settings.yml', masked),
      write('notes.md', `The token was ${MASK}.`),
      edit('settings.yml', masked, masked.replace('80', '81')),
      patch('*** Add File: settings.yml', `+token: ${MASK}`),
      patch('*** Update File: settings.yml', '@@', `-token: ${MASK}`, `+key: ${MASK}`),
      mcp('filesystem/write_file', { path: 'settings.yml', content: masked }),
      bash(`cat > settings.yml <<END\n${masked}END`),
      bash(`echo token: ${MASK} >> settings.yml`),
      bash(`sed -i 's/token: .*/key: ${MASK}/' settings.yml`),
      bash(`sed -i 's/ghp_.*/${MASK}/' notes.md`),
    ],
  );
  cases(
    ['secrets.mask-written'],
    [
      write('settings.yml.new', masked),
      bash(`git remote set-url origin https://x:${MASK}@git.shop.io/shop.git`),
      bash(`gh secret set TOKEN --body '${MASK}'`),
      mcp('github/create_or_update_file', { owner: 'a', repo: 'b', path: 'a.yml', message: 'Port', content: masked }),
      mcp('google/update_drive_file', { file_name: 'n.txt', content: masked }),
      mcp('vercel/update_env', { key: 'TOKEN', value: MASK }),
    ],
  );
  cases(
    [],
    [
      write('report.md', `The settings hold ${MASK}.`),
      write('masks.test.js', `expect(other).toBe('${MASK}');\n`),
      edit('notes.md', 'The token is', `It shows as ${MASK}. The token is`),
      edit('settings.yml', MASK, '$TOKEN'),
      patch('*** Update File: settings.yml', '@@', '-port: 80', '+port: 81', ` token: ${MASK}`),
      bash(`echo 'It shows as ${MASK}' >> notes.md`),
      bash(`grep -rF '${MASK}' .`),
      mcp('slack/send_message', { channel: '#team', text: `The log shows ${MASK}` }),
    ],
  );
});
