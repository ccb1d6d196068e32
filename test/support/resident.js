import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, vi } from 'vitest';
import { runningResident } from '../../src/resident/control.ts';
import { CLI, cli, cliJson, environment, inHome, inProject, openDatabase, writeConfig } from './carapace.js';
import { callOn, promptOn, readAnswer } from './hooks.js';

/** Sends an event through the installed launcher, as a host does. */
export async function launch(host, event, { env, cwd = inProject(), shell } = {}) {
  const [command, ...args] = [...(shell ? [shell] : []), inHome('bin/carapace'), 'hook', host];
  const child = spawn(command, args, { env: environment(env), cwd });
  child.stdin.on('error', () => {}).end(typeof event === 'string' ? event : JSON.stringify(event));
  const [stdout, stderr, [exitCode]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return readAnswer({ stdout, stderr, exitCode });
}

export const residentPid = () => runningResident(inHome())?.pid;

/** Connects Codex, and sends a first event. Returns the id of the resident that this starts. */
export async function startResident(entry = CLI, config = {}) {
  writeConfig({ approvals: { notify: false }, sandbox: { backend: 'host' }, ...config });
  const install = ['install', 'codex', '--yes'];
  if (entry === CLI) cli(install);
  else spawnSync(process.execPath, [entry, ...install], { env: environment(), cwd: inProject() });
  await launch('codex', promptOn('codex', 'Buy pens', { session: 'first' }));
  return vi.waitUntil(residentPid, { timeout: 20_000, interval: 20 });
}

/** A process that has exited counts as gone, even if nobody has reaped it. */
export function isAlive(pid) {
  const { stdout } = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' });
  return /^\s*[^Z\s]/.test(stdout);
}

/** The log's decisions. Those that the resident made have a `ticket`. */
export function decisions() {
  const db = openDatabase();
  const rows = db.prepare("SELECT id, verdict, detail FROM events WHERE kind = 'decision' ORDER BY id").all();
  db.close();
  return rows.map(({ id, verdict, detail }) => ({ id, verdict, ...JSON.parse(detail) }));
}

/** Agents buy things for $1 at once, while the resident is killed again and again. Returns what happened, once it has checked it. */
export async function stormOfKills({ agents, kills, seed }) {
  const daily = 5 * kills;
  await startResident(CLI, { security: { spendingLimits: { daily, warnAbove: 1000 } } });
  let state = seed;
  const random = () => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return state / 2 ** 32;
  };
  const answers = new Map();
  let isOver = false;
  const work = async (agent) => {
    for (let n = 0; !isOver; n++) {
      const args =
        n % 2 === 0 ? ['shop/buy_item', { item: `pen ${agent}-${n}`, amount: 1 }] : ['Bash', { command: `touch ${n}` }];
      const { before } = callOn('codex', ...args, { session: `agent-${agent}` });
      const { says, status, stderr } = await launch('codex', before);
      answers.set(before.tool_use_id, { says, status, stderr, isPurchase: n % 2 === 0 });
    }
  };
  const working = Promise.all(Array.from({ length: agents }, (_, agent) => work(agent)));
  try {
    for (let killed = 0; killed < kills; killed++) {
      const pid = await vi.waitUntil(residentPid, { timeout: 60_000, interval: 10 });
      const served = decisions().length;
      // A resident that has had no call yet cannot be caught in the middle of one.
      await vi.waitUntil(
        () =>
          residentPid() !== pid ||
          decisions()
            .slice(served)
            .some(({ ticket }) => ticket),
        { timeout: 60_000, interval: 20 },
      );
      await sleep(random() * 200);
      if (residentPid() === pid) process.kill(pid, 'SIGKILL');
      await vi.waitUntil(() => residentPid() !== pid, { timeout: 10_000, interval: 5 });
    }
  } finally {
    isOver = true;
    await working;
  }
  const recorded = decisions();
  const byId = (a, b) => a[0].localeCompare(b[0]);
  expect(recorded.map(({ call, verdict }) => [call, verdict === 'pass', 0, '']).sort(byId)).toEqual(
    [...answers].map(([id, { says, status, stderr }]) => [id, says === 'nothing', status, stderr]).sort(byId),
  );
  const purchases = [...answers.values()].filter(({ isPurchase }) => isPurchase);
  const bought = purchases.filter(({ says }) => says === 'nothing').length;
  expect([bought, cliJson('spending').used]).toEqual([1, 2].map(() => Math.min(daily, purchases.length)));
  expect(cliJson('audit', 'verify')).toMatchObject({ ok: true });
  return { calls: answers.size, byResident: recorded.filter(({ ticket }) => ticket).length, bought };
}
