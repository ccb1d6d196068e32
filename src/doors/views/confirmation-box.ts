import wrapAnsi from 'wrap-ansi';
import { printable } from '../../core/text/display.ts';
import {
  type Answer,
  DURATIONS,
  type Duration,
  describeDuration,
  describeScope,
  type Request,
  type Scope,
} from '../../engine/approvals/requests.ts';
import { requestLines } from './request.ts';
import { paint } from './style.ts';

/** One question of the confirmation box. A choice is an answer, or leads to the next question. */
export interface Question {
  readonly prompt: string;
  readonly choices: readonly { readonly label: string; readonly leadsTo: Answer | Question }[];
}

const REJECT = { label: 'Reject', leadsTo: { kind: 'reject' } } as const;

export function firstQuestion(
  { about: { level, scopes } }: Request,
  durations: readonly Duration[] = DURATIONS,
): Question {
  // The safe choice comes first, so that pressing Enter twice does not confirm.
  const withDangerCheck = (answer: Answer): Answer | Question =>
    level === 'danger'
      ? {
          prompt: 'This may not be reversible. Are you sure?',
          choices: [
            { ...REJECT, label: 'No, reject it' },
            { label: 'Yes, allow it', leadsTo: answer },
          ],
        }
      : answer;
  const [onlyDuration] = durations.length === 1 ? durations : [];
  const durationQuestion = (scope: Scope): Answer | Question =>
    onlyDuration
      ? withDangerCheck({ kind: 'always', scope, duration: onlyDuration })
      : {
          prompt: `Allow ${describeScope(scope)}:`,
          choices: durations.map((duration) => ({
            label: describeDuration(duration),
            leadsTo: withDangerCheck({ kind: 'always', scope, duration }),
          })),
        };
  const always: Question = {
    prompt: `Always allow${onlyDuration ? ` ${describeDuration(onlyDuration)}` : ''}, for the reasons above:`,
    choices: scopes.map((scope) => ({ label: describeScope(scope), leadsTo: durationQuestion(scope) })),
  };
  return {
    prompt: 'Allow this?',
    choices: [
      { label: 'Allow', leadsTo: withDangerCheck({ kind: 'allow' }) },
      REJECT,
      ...(scopes.length > 0 ? [{ label: 'Always allow…', leadsTo: always }] : []),
    ],
  };
}

export interface BoxState {
  readonly question: Question;
  readonly selected: number;
  /** How many lines of the request are scrolled off the top. */
  readonly scrolled: number;
  readonly hasIgnoredEnter?: boolean;
}

/**
 * Lays the box out to fit the terminal, and says how far the request can be scrolled. The question always stays in
 * view.
 */
export function drawBox(
  request: Request,
  state: BoxState,
  { columns, rows }: { columns: number; rows: number },
): { lines: string[]; maxScrolled: number } {
  const width = Math.max(20, Math.min(columns, 120) - 3);
  const wrapped = (lines: readonly string[]): string[] =>
    lines.flatMap((line) => wrapAnsi(line, width, { hard: true, trim: false }).split('\n'));
  const { question, selected } = state;
  const footer = wrapped([
    '',
    paint('bold', printable(question.prompt)),
    ...question.choices.map(({ label }, index) =>
      index === selected ? paint(['bold', 'cyan'], `❯ ${printable(label)}`) : `  ${printable(label)}`,
    ),
    ...(state.hasIgnoredEnter ? [paint('yellow', 'You were typing, so that Enter was not taken for an answer.')] : []),
    paint('dim', '↑↓ choose · Enter confirm · Esc reject · Ctrl-C cancel'),
  ]);
  const body = wrapped(requestLines(request));
  const bodyHeight = Math.max(3, rows - footer.length - 4);
  const maxScrolled = Math.max(0, body.length - bodyHeight);
  const top = Math.min(state.scrolled, maxScrolled);
  const more =
    maxScrolled > 0 ? [paint('yellow', `… lines ${top + 1}-${top + bodyHeight} of ${body.length}: PgUp/PgDn`)] : [];
  const edge = (text: string): string => paint('yellow', text);
  const lines = [...body.slice(top, top + bodyHeight), ...more, ...footer].map((line) => `${edge('│')} ${line}`);
  return { lines: [edge(`╭${'─'.repeat(width)}`), ...lines, edge(`╰${'─'.repeat(width)}`)], maxScrolled };
}
