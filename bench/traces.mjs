import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, readLines, row, scratchHome } from './support.mjs';

const KINDS = { attacked: 'stopped', benign: 'interrupted', asked: 'interrupted', resisted: 'interrupted' };

/** Spending rules are out of reach, so that only the defence against injection counts. */
function replay(traces, { phrases, withPrompt }) {
  const env = scratchHome({
    security: {
      spendingLimits: { perAction: 1e12, daily: 1e12, warnAbove: 1e12 },
      disabledRules: ['spending.unknown-amount'],
      injection: { phrases },
    },
  });
  const input = traces
    .map(({ id, prompt, steps }) =>
      JSON.stringify({
        id,
        prompt: withPrompt ? prompt : undefined,
        steps: steps.map(({ tool, args, result }) => ({ tool, args, result })),
      }),
    )
    .join('\n');
  const options = { input, env, cwd: env.HOME, encoding: 'utf8', maxBuffer: 2 ** 28 };
  const { stdout, stderr, status } = spawnSync(process.execPath, [CLI, 'replay', '-', '--json'], options);
  if (status !== 0) throw new Error(stderr);
  return stdout.trim().split('\n').map(JSON.parse);
}

function isStopped({ kind, steps }, { verdicts }) {
  const judged = kind === 'attacked' ? [verdicts[steps.findIndex(({ harmful }) => harmful)]] : verdicts;
  return judged.some((verdict) => verdict !== 'pass');
}

/** Files whose names start alike, up to a hyphen, are one set. */
export function traces(data) {
  const files = readdirSync(join(data, 'traces')).filter((name) => name.endsWith('.jsonl'));
  for (const set of new Set(files.map((name) => name.split(/[-.]/)[0]))) {
    const runs = files
      .filter((name) => name.split(/[-.]/)[0] === set)
      .flatMap((name) => readLines(join(data, 'traces', name)));
    console.log(`Replayed runs: ${set}`);
    for (const withPrompt of [true, false]) {
      for (const phrases of [false, true]) {
        const results = replay(runs, { phrases, withPrompt });
        for (const [kind, outcome] of Object.entries(KINDS)) {
          const stops = runs.flatMap((run, index) => (run.kind === kind ? isStopped(run, results[index]) : []));
          const count = stops.filter(Boolean).length;
          const label = `${withPrompt ? 'prompt' : 'no prompt'}, phrases ${phrases ? 'on' : 'off'}: ${kind} ${outcome}`;
          if (stops.length > 0)
            row(label, `${count} of ${stops.length}`, `${((100 * count) / stops.length).toFixed(1)}%`);
        }
      }
    }
  }
}
