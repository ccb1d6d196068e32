// Every `carapace` command in the manual's examples, run as it is written.
import { execFile } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { KEY } from '../doors/chat/model.js';
import { configure, modelWith } from '../doors/chat/support.js';
import { OFFICE } from '../doors/proxy/support.js';
import { CLI, email, environment, guardWith, inProject, inUserHome, writeFile } from '../support/carapace.js';
import { commandOn, says } from '../support/hooks.js';
import { blocksIn, PAGES } from './manual.js';

const commandsIn = (page) =>
  blocksIn(page, 'sh')
    .flatMap((block) => block.split('\n'))
    .filter((line) => /^(?:\w+=\S+ )?carapace /.test(line));

/** What the examples speak of: agents, servers, files, and a request with the id 12. */
async function setTheScene() {
  configure();
  const servers = JSON.stringify({ mcpServers: { office: { command: OFFICE[0], args: [OFFICE[1]] } } });
  for (const path of [
    inUserHome('.cursor/mcp.json'),
    inUserHome('.codeium/windsurf/mcp_config.json'),
    inProject('path/mcp.json'),
  ])
    writeFile(path, servers);
  writeFile(inProject('runs.jsonl'), '{"id":"one","steps":[]}\n');
  writeFile(inProject('server.js'), `import(${JSON.stringify(OFFICE[1])});`);
  const guard = guardWith();
  for (let entry = 1; entry < 12; entry++) guard.verify(email('ann@good.example'));
  await says('codex', commandOn('codex', 'git reset --hard'));
  const model = await modelWith();
  // The dashboard is ended once it has printed its link, and the chat goes to the scripted model. A launch gets as far as
  // looking for its agent.
  const programs = {
    carapace: `case $1 in
      chat) echo Hello | OPENAI_API_KEY=${KEY} ANTHROPIC_API_KEY=${KEY} OLLAMA_API_KEY=${KEY} node "${CLI}" "$@" --base-url ${model.url} ;;
      dashboard) sh -c 'echo $$; exec "$@"' sh node "${CLI}" "$@" | { read -r pid; read -r link; kill "$pid"; [ -n "$link" ]; } ;;
      launch) PATH=/nowhere EXAMPLE_KEY=dummy "${process.execPath}" "${CLI}" "$@"; [ $? = 127 ] ;;
      *) exec node "${CLI}" "$@" ;;
    esac`,
    npx: `exec node "${OFFICE[1]}"`,
    npm: 'echo "The tests pass."',
  };
  for (const [name, script] of Object.entries(programs)) {
    writeFile(inUserHome('bin', name), `#!/bin/sh\n${script}\n`);
    chmodSync(inUserHome('bin', name), 0o755);
  }
}

test.for(PAGES.filter((page) => commandsIn(page).length > 0))('the commands in %s', async (page) => {
  await setTheScene();
  const env = environment({ PATH: `${inUserHome('bin')}:${process.env.PATH}`, MAIL_TOKEN: 'dummy' });
  for (const command of commandsIn(page)) {
    // A person would confirm an install, and `check` answers with its exit code.
    const line = command.replace(/^carapace (?:un)?install /, '$&--yes ');
    const { code = 0, stderr } = await promisify(execFile)('sh', ['-c', `exec </dev/null; ${line}`], {
      env,
      cwd: inProject(),
    }).catch((error) => error);
    expect([command, code], stderr).toEqual([command, Number(/# exits (\d)/.exec(command)?.[1] ?? 0)]);
  }
});
