import { clip, plural, printable } from '../../core/text/display.ts';
import type { ReplayedDecision } from '../../engine/history/replay-log.ts';
import type { ReplayedStep, Trace } from '../../engine/history/replay-trace.ts';
import { paint, paintVerdict } from './style.ts';

const reasonLines = (findings: ReplayedStep['findings']): string[] =>
  findings.map(({ rule, reason }) => `      ${printable(reason)} ${paint('dim', `(${rule})`)}`);

/** A replayed run, with the steps that were stopped. */
export function traceLines(id: unknown, trace: Trace, steps: readonly ReplayedStep[]): string[] {
  const stops = steps.flatMap(({ verdict, findings }, index) =>
    verdict === 'pass'
      ? []
      : [
          `  ${paintVerdict(verdict, verdict.padEnd(5))} step ${index + 1}: ${printable(clip(trace.steps[index]?.call.tool ?? '', 100))}`,
          ...reasonLines(findings),
        ],
  );
  const name = printable(clip(typeof id === 'string' ? id : JSON.stringify(id), 200));
  return [`${name}: ${plural(steps.length, 'step')}${stops.length === 0 ? ', none stopped' : ''}`, ...stops];
}

/** Shows a past action that gets a different verdict under the current rules. */
export function changeLines({ id, tool, target, was, verdict, findings }: ReplayedDecision): string[] {
  const change = `${paintVerdict(was, was)} -> ${paintVerdict(verdict, verdict)}`;
  return [
    `${String(id).padStart(5)} ${change}  ${printable(`${clip(tool, 60)}  ${clip(target, 120)}`)}`,
    ...reasonLines(findings),
  ];
}
