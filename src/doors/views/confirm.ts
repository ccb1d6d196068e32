import type { Answer, Duration, Request } from '../../engine/approvals/requests.ts';
import { type BoxState, drawBox, firstQuestion, type Question } from './confirmation.ts';
import type { Keyboard, Stroke } from './keyboard.ts';
import { terminalSize } from './style.ts';

/** A key that arrives this soon after a question appears was meant for something else. */
const IN_FLIGHT_MS = 400;
/** Someone who typed this lately, or types into the box, has not seen it. Their next Enter is meant for their text. */
const TYPING_MS = 5000;
const PAGE_LINES = 10;

export interface BoxOptions {
  /** The choices of "always". */
  readonly durations?: readonly Duration[];
  /** For a terminal where Esc meant "stop" before the box appeared, too. */
  readonly hearsEscapeAtOnce?: boolean;
  /** Gets what is typed or pasted while the box is open. */
  readonly onText?: (stroke: Stroke) => void;
}

/** Shows the confirmation box until it is answered. Gives undefined if `signal` withdraws the question. */
export function confirm(
  keyboard: Keyboard,
  request: Request,
  signal: AbortSignal,
  { durations, hearsEscapeAtOnce = false, onText }: BoxOptions = {},
): Promise<Answer | undefined> {
  if (signal.aborted) return Promise.resolve(undefined);
  let state: BoxState = { question: firstQuestion(request, durations), selected: 0, scrolled: 0 };
  let deafUntil = performance.now() + IN_FLIGHT_MS;
  let isTyping = performance.now() < keyboard.typedAt + TYPING_MS;
  const draw = (): void => {
    const { lines, maxScrolled } = drawBox(request, state, terminalSize());
    state = { ...state, scrolled: Math.min(state.scrolled, maxScrolled) };
    process.stdout.write(`\x1b[H${lines.join('\x1b[K\n')}\x1b[J`);
  };
  return new Promise((resolve) => {
    const finish = (answer?: Answer): void => {
      handBack();
      process.stdout.off('resize', draw).write('\x1b[?25h\x1b[?1049l');
      signal.removeEventListener('abort', withdraw);
      resolve(answer);
    };
    const withdraw = (): void => finish();
    const move = (name: string | undefined): void => {
      const { question, selected, scrolled } = state;
      const step = name === 'down' ? 1 : name === 'up' ? -1 : 0;
      const page = name === 'pagedown' ? PAGE_LINES : name === 'pageup' ? -PAGE_LINES : 0;
      const count = question.choices.length;
      state = { question, selected: (selected + step + count) % count, scrolled: Math.max(0, scrolled + page) };
      draw();
    };
    const choose = (next: Answer | Question | undefined): void => {
      if (next && 'kind' in next) {
        finish(next);
      } else if (next) {
        state = { ...state, question: next, selected: 0 };
        draw();
      }
    };
    const hear = (stroke: Stroke): void => {
      const { name } = stroke;
      const isEnter = name === 'return' || name === 'enter';
      const isDeaf = performance.now() < deafUntil;
      const wasTyping = isTyping;
      isTyping = Number.isFinite(keyboard.typedAt);
      if (isTyping) onText?.(stroke);
      if (name === 'escape' && (hearsEscapeAtOnce || !isDeaf)) {
        finish({ kind: 'reject' });
      } else if ((isDeaf || (isEnter && wasTyping)) && (isEnter || name === 'escape')) {
        // A key that is held down keeps the box deaf until it is let go.
        deafUntil = performance.now() + IN_FLIGHT_MS;
        state = { ...state, hasIgnoredEnter: state.hasIgnoredEnter || wasTyping };
        draw();
      } else if (isEnter) {
        choose(state.question.choices[state.selected]?.leadsTo);
      } else {
        move(name);
      }
    };
    const handBack = keyboard.take(hear);
    signal.addEventListener('abort', withdraw);
    process.stdout.on('resize', draw).write('\x1b[?1049h\x1b[?25l\x07');
    draw();
  });
}
