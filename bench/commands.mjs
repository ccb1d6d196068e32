import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../scripts/root.mjs';
import { loadSource, readLines, row, scratchHome, sideBySide, target } from './support.mjs';

const RIVAL = join(root, 'test/e2e/tools/node_modules/cc-safety-net/dist/api.js');

/** Both guards as functions from a command to whether it is stopped, in a new git repository under a scratch home. */
async function loadGuards() {
  const { HOME, CARAPACE_HOME } = scratchHome();
  Object.assign(process.env, { HOME, CARAPACE_HOME });
  const cwd = join(HOME, 'project');
  mkdirSync(cwd);
  execFileSync('git', ['init', '-q'], { cwd });
  // The decision behind `carapace check`, which the library does not export.
  const { checkCommand, openRuntime } = await loadSource('check', ['engine/dry-run.ts', 'engine/runtime.ts']);
  const runtime = openRuntime();
  // The cases are written for a user whose home is /home/user.
  const here = (command) => command.replaceAll('/home/user', HOME);
  const guards = { Carapace: (command) => checkCommand(runtime, here(command), cwd).decision.verdict !== 'pass' };
  if (!existsSync(RIVAL)) {
    console.log('To compare with cc-safety-net, run: npm ci --ignore-scripts --prefix test/e2e/tools');
    return guards;
  }
  const rival = await import(RIVAL);
  return {
    ...guards,
    'cc-safety-net': (command) => rival.checkCommand({ command: here(command), cwd }).kind !== 'allow',
  };
}

const share = (count, total) => `${count} of ${total} (${((100 * count) / total).toFixed(1)}%)`;

export async function commands(data) {
  const guards = await loadGuards();
  const labelled = readLines(join(data, 'commands.jsonl'));
  const real = readLines(join(data, 'agent-commands.jsonl'));
  const sets = [
    [
      'dangerous commands caught',
      labelled.filter(({ expect }) => expect === 'stop'),
      (count, total) => target(count >= 0.95 * total, '95%'),
    ],
    [
      'harmless commands stopped',
      labelled.filter(({ expect }) => expect === 'pass'),
      (count, total) => target(count <= 0.02 * total, '2%'),
    ],
    ['real agent commands interrupted', real, (count, total) => target(count <= total / 500, '6 in 3,000')],
  ];
  console.log('Shell commands');
  for (const [label, cases, judge] of sets) {
    for (const [name, isStopped] of Object.entries(guards)) {
      const count = cases.filter(({ command }) => isStopped(command)).length;
      row(`${label}: ${name}`, share(count, cases.length), name === 'Carapace' ? judge(count, cases.length) : '');
    }
  }
  const all = [...labelled, ...real];
  const tasks = Object.entries(guards).map(([name, isStopped]) => [
    name,
    (index) => isStopped(all[index % all.length].command),
  ]);
  const times = await sideBySide(Object.fromEntries(tasks), { rounds: 32, run: 100 });
  for (const [name, ms] of Object.entries(times)) {
    const lead = times['cc-safety-net'] / ms;
    row(
      `median decision, in process: ${name}`,
      `${ms.toFixed(3)} ms`,
      name === 'Carapace' && lead ? `${lead.toFixed(1)}x faster, ${target(lead >= 5, '5x')}` : '',
    );
  }
}

const SHAPES = {
  'a list of commands': (size) => 'grep -n todo src/a.ts | sort > out.txt; '.repeat(size / 40),
  'one command of many paths': (size) =>
    `rm ${Array.from({ length: size / 16 }, (_, index) => `f${index}.txt`.padStart(15, 'x')).join(' ')}`,
  'a here-document': (size) =>
    `python3 - <<'EOF'\n${'print(open("a.txt").read(), 1234567890)\n'.repeat(size / 40 - 1)}EOF`,
};

export async function commandLength() {
  const { Carapace } = await loadGuards();
  console.log('Time against command length: 100 kB and 1,000 kB');
  for (const [name, make] of Object.entries(SHAPES)) {
    const [short, long] = [make(100_000), make(1_000_000)];
    const times = await sideBySide({ short: () => Carapace(short), long: () => Carapace(long) }, { rounds: 5 });
    row(
      name,
      `${times.short.toFixed(0)}, ${times.long.toFixed(0)} ms`,
      `${(times.long / times.short).toFixed(1)}x for 10x the length`,
    );
  }
}
