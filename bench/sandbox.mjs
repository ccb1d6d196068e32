import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../scripts/root.mjs';
import { IMAGE, IS_PRESENT, startEngine } from '../test/e2e/rig/engines.js';
import { CLI, connect, row, scratchHome, sideBySide, target } from './support.mjs';

const COMMAND = 'echo hello';
const TIMES_FASTER = { docker: 10, podman: 10, native: 5 };

export async function sandbox() {
  console.log('A warm command through `sandbox mcp`, check and record included, median of 40');
  for (const [backend, wanted] of Object.entries(TIMES_FASTER)) {
    if (!IS_PRESENT[backend]) {
      row(backend, 'skipped', 'run .ci/sandboxes, as root');
      continue;
    }
    const engine = await startEngine(backend);
    try {
      const { name, held, spawned } = await measure(backend, engine);
      const ratio = spawned / held;
      const against = `${ratio.toFixed(1)}x faster than ${name} (${spawned.toFixed(0)} ms)`;
      row(backend, `${held.toFixed(1)} ms`, `${against}, ${target(ratio >= wanted, `${wanted}x`)}`);
    } finally {
      await engine.stop();
    }
  }
}

async function measure(backend, engine) {
  const env = { ...scratchHome({ sandbox: { backend, image: IMAGE } }), ...engine.env };
  const cwd = join(env.HOME, 'project');
  mkdirSync(cwd);
  const { client } = await connect([CLI, 'sandbox', 'mcp', '--cwd', cwd], env);
  const held = async () => {
    const { content } = await client.callTool({ name: 'bash', arguments: { command: COMMAND } });
    if (!content[0].text.startsWith('hello')) throw new Error(content[0].text);
  };
  await held();
  const [name, program, ...args] =
    backend === 'native'
      ? ['srt', join(root, 'node_modules/.bin/srt'), '--settings', srtSettings(env.HOME, cwd), '-c', COMMAND]
      : [`${backend} exec`, backend, 'exec', engine.ask('ps', '-q'), 'sh', '-c', COMMAND];
  const spawned = () => execFileSync(program, args, { env, cwd });
  const times = await sideBySide({ held, spawned }, { rounds: 8, run: 5, warmUp: 2 });
  await client.close();
  return { name, ...times };
}

function srtSettings(home, workspace) {
  const path = join(home, 'srt.json');
  const filesystem = { denyRead: [], allowWrite: [workspace], denyWrite: [] };
  writeFileSync(path, JSON.stringify({ network: { allowedDomains: [], deniedDomains: [] }, filesystem }));
  return path;
}
