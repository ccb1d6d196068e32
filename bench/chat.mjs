import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { bash, startModel } from '../test/doors/chat/model.js';
import { IMAGE, IS_PRESENT, startEngine } from '../test/e2e/rig/engines.js';
import { sleepers, uniqueSeconds } from '../test/support/sandbox.js';
import { HAS_TMUX, openTerminal } from '../test/support/terminal.js';
import { CLI, median, row, scratchHome, target } from './support.mjs';

const RUNS = 9;
const EAGERLY = { everyMs: 2 };

/** Times are what a person would see, so they include tmux's own delay in taking a key and showing the screen. */
export async function chat() {
  console.log(`The terminal agent in tmux, median and worst of ${RUNS}`);
  if (!HAS_TMUX) return row('chat', 'skipped', 'it needs tmux');
  const model = await startModel();
  report(
    'From the command to the prompt',
    await repeated(() => withChat(model, 'host', {}, ({ startMs }) => startMs)),
    1000,
  );
  await withChat(model, 'host', {}, async (terminal) => {
    const streaming = () => timeEscape(terminal, model, { text: 'Words', hang: true }, () => terminal.shows('Words'));
    report('Esc while streaming', await repeated(streaming), 200);
  });
  for (const backend of ['native', 'docker']) {
    if (!IS_PRESENT[backend]) continue;
    const engine = await startEngine(backend);
    await withChat(model, backend, engine.env, async (terminal) => {
      report(`Esc while a command runs, ${backend}`, await repeated(() => escapeCommand(terminal, model)), 200);
    }).finally(engine.stop);
  }
  await withChat(model, 'host', {}, (terminal) => memory(terminal, model));
  return model.close();
}

async function repeated(measure) {
  const times = [];
  while (times.length < RUNS) times.push(await measure());
  return times;
}

function report(label, times, mostMs) {
  const worst = Math.max(...times);
  row(label, `${median(times).toFixed(0)} ms, ${worst.toFixed(0)} ms`, target(worst < mostMs, `${mostMs} ms`));
}

async function withChat(model, backend, engineEnv, work) {
  const config = { sandbox: { backend, image: IMAGE, maxOutputMB: 1000 }, chat: { mode: 'balanced' } };
  const env = { ...scratchHome(config), ...model.env, ...engineEnv };
  const cwd = join(env.HOME, 'project');
  mkdirSync(cwd);
  const start = performance.now();
  const terminal = openTerminal(join(env.HOME, 'tmux'), [process.execPath, CLI, 'chat', ...model.flags()], {
    env,
    cwd,
  });
  try {
    await terminal.shows(/^>$/m, EAGERLY);
    return await work({ ...terminal, startMs: performance.now() - start });
  } finally {
    terminal.press('C-d');
    await terminal.shows('ended with status');
    terminal.close();
  }
}

async function send(terminal, model, reply) {
  model.script.push(reply);
  terminal.press('C-l', 'G', 'o', 'Enter');
  while (model.script.length > 0) await sleep(10);
}

async function timeEscape(terminal, model, reply, untilBusy) {
  await send(terminal, model, reply);
  await untilBusy();
  const start = performance.now();
  terminal.press('Escape');
  await terminal.shows('Cancelled', EAGERLY);
  return performance.now() - start;
}

async function escapeCommand(terminal, model) {
  const seconds = uniqueSeconds();
  const ms = await timeEscape(terminal, model, bash(`sleep ${seconds}`), async () => {
    while (sleepers(seconds) === 0) await sleep(20);
  });
  if (sleepers(seconds) > 0) throw new Error('The command outlived Esc.');
  return ms;
}

async function memory(terminal, model) {
  const shell = terminal.about('#{pane_pid}');
  const pid = readFileSync(`/proc/${shell}/task/${shell}/children`, 'utf8').trim();
  const peakAfter = async (megabytes) => {
    await send(terminal, model, bash(`yes 'a line of output' | head -c ${megabytes * 1e6}`));
    await terminal.shows('Finished.');
    const [, kilobytes] = /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'));
    return Math.round(kilobytes / 1024);
  };
  const peaks = [await peakAfter(1), await peakAfter(100), await peakAfter(400)];
  row('Peak memory after 1, 100 and 400 MB of output', `${peaks.join(', ')} MB`);
}
