import type { Command } from 'commander';
import { messageOf, plural, printableJson } from '../../core/text/display.ts';
import { isObject } from '../../core/text/json.ts';
import { jsonLines } from '../../core/text/json-lines.ts';
import { Refusal } from '../../core/text/refusal.ts';
import { replaySince } from '../../engine/history/replay-log.ts';
import { replayTrace, type Trace } from '../../engine/history/replay-trace.ts';
import { RECENT_DAYS, recentHistory, transcriptFolders } from '../../engine/history/transcripts/find.ts';
import type { Input } from '../../engine/history/transcripts/input.ts';
import { readInputs } from '../../engine/history/transcripts/recognise.ts';
import type { Runtime } from '../../engine/runtime.ts';
import { recordedCall } from '../../hosts/recorded-call.ts';
import { noHistoryLines } from '../views/history.ts';
import { changeLines, traceLines } from '../views/replay.ts';
import { pointInTime } from './arguments.ts';
import { showHistory } from './history.ts';
import { EXIT, type JsonOption, print, stream, tell, withRuntime } from './io.ts';

interface ReplayOptions extends JsonOption {
  readonly since?: number;
}

interface RecordedRun {
  readonly id: unknown;
  /** Where it stands in the input, for an error. */
  readonly place: string;
  readonly trace: Trace;
}

const MORE_HELP = `
A file is a transcript of Claude Code, Codex, Gemini CLI, OpenClaw, Copilot CLI
or opencode. With no file, their transcripts of the last ${RECENT_DAYS} days are found and
replayed.

A file may instead hold recorded runs, one to a line:
{"id", "prompt", "steps": [{"tool", "args", "result"}]}.

Examples:
  carapace replay
  carapace replay runs.jsonl
  carapace replay --since 7d`;

export function addReplayCommand(program: Command): void {
  const replay = program
    .command('replay')
    .description("see what today's rules say of your agents' history, or of the log; nothing is run or recorded")
    .argument('[files...]', "hosts' transcripts or recorded runs, or - for stdin")
    .option('--since <time>', 'judge the log again instead, from an age (2h, 7d) or a date', pointInTime)
    .option('--json', 'print JSON: one object for transcripts, or a line for each run or action')
    .addHelpText('after', MORE_HELP)
    .action((files: string[], options: ReplayOptions) => {
      const { since } = options;
      if (since === undefined) return files.length > 0 ? replayFiles(files, options) : replayRecent(options);
      if (files.length > 0) replay.error('error: give either a file or --since', { exitCode: EXIT.usage });
      return withRuntime((runtime) => replayLog(runtime, since, options));
    });
}

async function replayRecent(options: JsonOption): Promise<void> {
  const history = await recentHistory();
  if (history.transcripts.length > 0 || history.faults.length > 0 || options.json) await showHistory(history, options);
  else print(...noHistoryLines(transcriptFolders()));
}

async function replayFiles(files: readonly string[], options: JsonOption): Promise<void> {
  const { transcripts, runs, faults } = await readInputs(files, process.stdin);
  if (transcripts.length > 0 && runs.length > 0)
    throw new Refusal(`${runs[0]?.name} holds recorded runs, which cannot be replayed together with transcripts.`);
  for (const fault of faults) tellFault(fault);
  if (transcripts.length > 0) await showHistory({ transcripts, faults }, options);
  else await replayRuns(runsIn(runs, options), options);
}

/** The home is opened only once there is a run to judge, because opening it creates it. */
async function replayRuns(runs: AsyncGenerator<RecordedRun>, options: JsonOption): Promise<void> {
  const first = await runs.next();
  if (first.done) return tell('carapace: There is nothing to replay.');
  return withRuntime(async (runtime) => {
    const counts = { runs: 0, stopped: 0 };
    const replayRun = async ({ id, place, trace }: RecordedRun): Promise<void> => {
      try {
        const steps = replayTrace(runtime, trace);
        const verdicts = steps.map(({ verdict }) => verdict);
        counts.runs++;
        if (verdicts.some((verdict) => verdict !== 'pass')) counts.stopped++;
        const findings = steps.map((step) => step.findings);
        await stream(
          options.json ? printableJson({ id, verdicts, findings }) : traceLines(id, trace, steps).join('\n'),
        );
      } catch (error) {
        await rejectLine(id, `${place}: ${messageOf(error)}`, options);
      }
    };
    await replayRun(first.value);
    for await (const run of runs) await replayRun(run);
    if (!options.json) print(`${plural(counts.runs, 'run')}, ${counts.stopped} interrupted.`);
  });
}

async function* runsIn(inputs: readonly Input[], options: JsonOption): AsyncGenerator<RecordedRun> {
  for (const input of inputs) {
    for await (const { number, read } of jsonLines(input.chunks())) {
      const place = `${inputs.length > 1 ? `${input.name}, ` : ''}line ${number}`;
      let id: unknown = number;
      try {
        const line = read();
        id = 'id' in line ? line.id : number;
        yield { id, place, trace: traceOf(line) };
      } catch (error) {
        await rejectLine(id, `${place}: ${messageOf(error)}`, options);
      }
    }
  }
}

async function rejectLine(id: unknown, reason: string, { json }: JsonOption): Promise<void> {
  tellFault(reason);
  // The output stays in step with the input.
  if (json) await stream(printableJson({ id, error: reason }));
}

function tellFault(fault: string): void {
  tell(`carapace: ${fault}`);
  process.exitCode = EXIT.error;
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
