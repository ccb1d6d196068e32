import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../scripts/root.mjs';
import { CLI, row, scratchHome, sideBySide, target } from './support.mjs';

const RIVAL = join(root, 'test/e2e/tools/node_modules/cc-safety-net/dist/bin/cc-safety-net.js');
const COMMAND = { command: 'git status --short && npm test 2>&1 | tail -20' };

/** The environment is bare: NODE_EXTRA_CA_CERTS, for one, would slow every Node alike and flatter the ratios. */
export function hookHome(config) {
  const env = scratchHome(config);
  mkdirSync(join(env.HOME, 'project'));
  execFileSync('git', ['init', '-q'], { cwd: join(env.HOME, 'project') });
  return env;
}

/** Spawns Node on a call that must pass. `tool_input` may be a function of the call's number. */
export function hookCall(env, tool_name, tool_input, args = [CLI, 'hook', 'claude-code']) {
  const cwd = join(env.HOME, 'project');
  return (index) => {
    const event = {
      session_id: 'bench',
      cwd,
      hook_event_name: 'PreToolUse',
      tool_name,
      tool_input: typeof tool_input === 'function' ? tool_input(index) : tool_input,
      tool_use_id: `call_${index}`,
    };
    const { status, stdout, stderr } = spawnSync(process.execPath, args, {
      env,
      cwd,
      input: JSON.stringify(event),
      encoding: 'utf8',
    });
    if (status !== 0 || stdout !== '') throw new Error(`${args.join(' ')} did not pass: ${stdout}${stderr}`);
  };
}

export async function hook() {
  const env = hookHome();
  // As in a real session, the code cache has seen other kinds of event too.
  const others = [
    ['Read', { file_path: 'a' }],
    ['mcp__mail__send_email', { to: 'ann@good.example' }],
  ];
  for (const [tool, input] of [...others, ...others]) hookCall(env, tool, input)(0);
  const tasks = { bare: hookCall(env, 'Bash', COMMAND, ['-e', '0']), ours: hookCall(env, 'Bash', COMMAND) };
  if (existsSync(RIVAL)) tasks.rival = hookCall(env, 'Bash', COMMAND, [RIVAL, 'hook', '--coding-cli']);
  const { bare, ours, rival } = await sideBySide(tasks, { rounds: 100, warmUp: 3 });
  console.log('A spawned hook, record included: median of 100');
  row('node -e 0', `${bare.toFixed(1)} ms`);
  row(
    'carapace hook',
    `${ours.toFixed(1)} ms`,
    `${(ours / bare).toFixed(2)}x, ${target(ours <= 1.45 * bare, '1.45x')}`,
  );
  if (rival)
    row(
      'cc-safety-net',
      `${rival.toFixed(1)} ms`,
      `Carapace is ${(rival / ours).toFixed(2)}x faster, and ${target(rival >= 2 * ours, '2x')}`,
    );
}
