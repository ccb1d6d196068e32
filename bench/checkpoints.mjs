import { execFileSync } from 'node:child_process';
import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectedHome } from './hook.mjs';
import { row, sideBySide, target } from './support.mjs';

const FILES_PER_FOLDER = 25;

/** A home whose project is a repository of this many committed files. */
async function homeWith(files) {
  const home = await connectedHome();
  for (let index = 0; index < files; index++) {
    const number = Math.floor(index / FILES_PER_FOLDER);
    const folder = join(home.cwd, `package${Math.floor(number / 40)}`, `module${number}`);
    if (index % FILES_PER_FOLDER === 0) mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `file${index}.ts`), `export const value${index} = ${index};\n`.repeat(20));
  }
  const settings = ['-c', 'user.name=A', '-c', 'user.email=a@example.com', '-c', 'gc.auto=0'];
  const git = (...args) => execFileSync('git', [...settings, ...args], { cwd: home.cwd, env: home.env });
  // Git reads a file again for as long as it is no older than the index, which would flatter the ratio.
  await sleep(1100);
  git('add', '-A');
  git('commit', '-qm', 'All');
  return { ...home, git };
}

/** Both hooks of a command, between which one file is changed. */
function callIn({ send, cwd }, command, name) {
  return (index) => {
    const call = { tool_name: 'Bash', tool_input: { command }, tool_use_id: `${name}_${index}` };
    send('PreToolUse', call);
    if (name === 'changing') writeFileSync(join(cwd, 'result.txt'), String(index));
    send('PostToolUse', { ...call, tool_response: { stdout: '', stderr: '' } });
  };
}

export async function checkpoints() {
  console.log('What both checkpoints add to the hooks of a call that changes one file: median of 15');
  for (const files of [1000, 10_000, 100_000]) {
    const home = await homeWith(files);
    const changing = callIn(home, 'node build.js', 'changing');
    const start = performance.now();
    changing(-1);
    const first = performance.now() - start;
    const tasks = { status: () => home.git('status', '--porcelain'), reading: callIn(home, 'ls', 'reading'), changing };
    const times = await sideBySide(tasks, { rounds: 15, warmUp: 4 });
    const cost = times.changing - times.reading;
    const ratio = cost / times.status;
    const megabytes = statSync(join(home.env.CARAPACE_HOME, 'checkpoints/files.db')).size / 1e6;
    row(`${files} files: git status`, `${times.status.toFixed(1)} ms`);
    row('  both checkpoints', `${cost.toFixed(1)} ms`, `${ratio.toFixed(2)}x, ${target(ratio <= 4, '4x')}`);
    row('  a call that only reads, hooks and all', `${times.reading.toFixed(1)} ms`);
    row('  the first checkpoint', `${(first / 1000).toFixed(1)} s`, `${megabytes.toFixed(0)} MB`);
    home.end();
  }
}
