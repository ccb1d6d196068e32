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
  const confirmed = (answer: Answer): Answer | Question =>
    level === 'danger'
      ? {
          prompt: 'This may not be reversible. Are you sure?',
          choices: [
            { ...REJECT, label: 'No, reject it' },
            { label: 'Yes, allow it', leadsTo: answer },
          ],
        }
      : answer;
  const [only] = durations.length === 1 ? durations : [];
  const forHowLong = (scope: Scope): Answer | Question =>
    only
      ? confirmed({ kind: 'always', scope, duration: only })
      : {
          prompt: `Allow ${describeScope(scope)}:`,
          choices: durations.map((duration) => ({
            label: describeDuration(duration),
            leadsTo: confirmed({ kind: 'always', scope, duration }),
          })),
        };
  const always: Question = {
    prompt: `Always allow${only ? ` ${describeDuration(only)}` : ''}, for the reasons above:`,
    choices: scopes.map((scope) => ({ label: describeScope(scope), leadsTo: forHowLong(scope) })),
  };
  return {
    prompt: 'Allow this?',
    choices: [
      { label: 'Allow', leadsTo: confirmed({ kind: 'allow' }) },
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

/** The box as lines that fit the terminal, and how far its request can be scrolled. The question is always in view. */
export function drawBox(
  request: Request,
  state: BoxState,
  { columns, rows }: { columns: number; rows: number },
): { lines: string[]; maxScrolled: number } {
  const width = Math.max(20, Math.min(columns, 120) - 3);
  const wrapped = (lines: readonly string[]): string[] =>
    lines.flatMap((line) => wrapAnsi(line, width, { hard: true, trim: false }).split('\n'));
  const { question, selected } = state;
  const foot = wrapped([
    '',
    paint('bold', printable(question.prompt)),
    ...question.choices.map(({ label }, index) =>
      index === selected ? paint(['bold', 'cyan'], `❯ ${printable(label)}`) : `  ${printable(label)}`,
    ),
    ...(state.hasIgnoredEnter ? [paint('yellow', 'You were typing, so that Enter was not taken for an answer.')] : []),
    paint('dim', '↑↓ choose · Enter confirm · Esc reject · Ctrl-C cancel'),
  ]);
  const body = wrapped(requestLines(request));
  const room = Math.max(3, rows - foot.length - 4);
  const maxScrolled = Math.max(0, body.length - room);
  const top = Math.min(state.scrolled, maxScrolled);
  const more =
    maxScrolled > 0 ? [paint('yellow', `… lines ${top + 1}-${top + room} of ${body.length}: PgUp/PgDn`)] : [];
  const edge = (text: string): string => paint('yellow', text);
  const lines = [...body.slice(top, top + room), ...more, ...foot].map((line) => `${edge('│')} ${line}`);
  return { lines: [edge(`╭${'─'.repeat(width)}`), ...lines, edge(`╰${'─'.repeat(width)}`)], maxScrolled };
}
