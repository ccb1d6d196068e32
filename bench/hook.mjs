import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../scripts/root.mjs';
import { CLI, row, scratchHome, sideBySide, target } from './support.mjs';

const RIVAL = join(root, 'test/e2e/tools/node_modules/cc-safety-net/dist/bin/cc-safety-net.js');

export async function hook() {
  // The environment is bare: NODE_EXTRA_CA_CERTS, for one, would slow every Node alike and flatter the ratios.
  const env = scratchHome();
  const cwd = join(env.HOME, 'project');
  mkdirSync(cwd);
  execFileSync('git', ['init', '-q'], { cwd });
  const event = (index) => ({
    session_id: 'bench',
    cwd,
    hook_event_name: 'PreToolUse',
    tool_name: 'Bash',
    tool_input: { command: 'git status --short && npm test 2>&1 | tail -20' },
    tool_use_id: `call_${index}`,
  });
  const spawning =
    (command, ...args) =>
    (index) => {
      const { status, stdout, stderr } = spawnSync(command, args, {
        env,
        cwd,
        input: JSON.stringify(event(index)),
        encoding: 'utf8',
      });
      if (status !== 0 || stdout !== '') throw new Error(`${args.join(' ')} did not pass: ${stdout}${stderr}`);
    };
  const tasks = {
    'node -e 0': spawning(process.execPath, '-e', '0'),
    'carapace hook': spawning(process.execPath, CLI, 'hook', 'claude-code'),
  };
  if (existsSync(RIVAL)) tasks['cc-safety-net'] = spawning(process.execPath, RIVAL, 'hook', '--coding-cli');
  const times = await sideBySide(tasks, { rounds: 100, warmUp: 3 });
  console.log('A spawned hook, record included: median of 100');
  for (const [name, ms] of Object.entries(times)) {
    const ratio = ms / times['node -e 0'];
    row(
      name,
      `${ms.toFixed(1)} ms`,
      `${ratio.toFixed(2)}x${name.startsWith('carapace') ? `, ${target(ratio <= 1.45, '1.45x')}` : ''}`,
    );
  }
}
