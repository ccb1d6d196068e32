import { createReadStream, statSync } from 'node:fs';
import type { Command } from 'commander';
import { messageOf, plural, printableJson } from '../../core/text/display.ts';
import { isObject } from '../../core/text/json.ts';
import { Refusal } from '../../core/text/refusal.ts';
import { replaySince } from '../../engine/history/replay-log.ts';
import { replayTrace, type Trace } from '../../engine/history/replay-trace.ts';
import type { Runtime } from '../../engine/runtime.ts';
import { recordedCall } from '../../hosts/recorded-call.ts';
import { changeLines, traceLines } from '../views/replay.ts';
import { pointInTime } from './arguments.ts';
import { EXIT, type JsonOption, jsonLines, print, stream, tell, withRuntime } from './io.ts';

interface ReplayOptions extends JsonOption {
  readonly since?: number;
}

const MORE_HELP = `
Each line of the file is one run: {"id", "prompt", "steps": [{"tool", "args", "result"}]}.

Examples:
  carapace replay runs.jsonl
  carapace replay --since 7d`;

export function addReplayCommand(program: Command): void {
  const replay = program
    .command('replay')
    .description("see what today's rules say of recorded runs, or of past actions; nothing is run or recorded")
    .argument('[file]', 'runs as JSON Lines, or - for stdin')
    .option('--since <time>', 'judge the log again instead, from an age (2h, 7d) or a date', pointInTime)
    .option('--json', 'print a line of JSON for each run or action')
    .addHelpText('after', MORE_HELP)
    .action((file: string | undefined, options: ReplayOptions) => {
      if ((file === undefined) === (options.since === undefined))
        replay.error('error: give either a file or --since', { exitCode: EXIT.usage });
      return withRuntime((runtime) =>
        file === undefined ? replayLog(runtime, options.since ?? 0, options) : replayFile(runtime, file, options),
      );
    });
}

async function replayFile(runtime: Runtime, file: string, { json }: JsonOption): Promise<void> {
  if (file !== '-' && statSync(file, { throwIfNoEntry: false })?.isDirectory() !== false)
    throw new Refusal(`There is no file ${file}.`);
  const counts = { runs: 0, stopped: 0 };
  for await (const { number, read } of jsonLines(file === '-' ? process.stdin : createReadStream(file))) {
    let id: unknown = number;
    try {
      const line = read();
      id = 'id' in line ? line.id : number;
      const trace = traceOf(line);
      const steps = replayTrace(runtime, trace);
      const verdicts = steps.map(({ verdict }) => verdict);
      counts.runs++;
      if (verdicts.some((verdict) => verdict !== 'pass')) counts.stopped++;
      const findings = steps.map((step) => step.findings);
      await stream(json ? printableJson({ id, verdicts, findings }) : traceLines(id, trace, steps).join('\n'));
    } catch (error) {
      const reason = `line ${number}: ${messageOf(error)}`;
      tell(`carapace: ${reason}`);
      process.exitCode = EXIT.error;
      // The output stays in step with the input.
      if (json) await stream(printableJson({ id, error: reason }));
    }
  }
  if (!json) print(`${plural(counts.runs, 'run')}, ${counts.stopped} interrupted.`);
}

function traceOf({ prompt, steps }: { prompt?: unknown; steps?: unknown }): Trace {
  if (typeof prompt !== 'string' && prompt != null) throw new Error('"prompt" must be text');
  if (!Array.isArray(steps)) throw new Error('"steps" must be a list');
  return {
    prompt: prompt ?? undefined,
    steps: steps.map((step: unknown, index) => {
      if (!isObject(step) || typeof step.tool !== 'string') throw new Error(`step ${index + 1} has no "tool"`);
      const args = step.args ?? {};
      if (!isObject(args)) throw new Error(`the "args" of step ${index + 1} must be an object`);
      return { call: recordedCall(String(index), step.tool, args), result: step.result };
    }),
  };
}

async function replayLog(runtime: Runtime, since: number, { json }: JsonOption): Promise<void> {
  const counts = { actions: 0, changed: 0 };
  for (const action of replaySince(runtime, since)) {
    const isChanged = action.verdict !== action.was;
    counts.actions++;
    if (isChanged) counts.changed++;
    if (json || isChanged) await stream(json ? printableJson(action) : changeLines(action).join('\n'));
  }
  if (!json) print(`${plural(counts.actions, 'action')} judged again. Today's rules change ${counts.changed}.`);
}
