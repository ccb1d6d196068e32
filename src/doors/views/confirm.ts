import type { Answer, Duration, Request } from '../../engine/approvals/requests.ts';
import { type BoxState, drawBox, firstQuestion, type Question } from './confirmation-box.ts';
import type { Keyboard, Keypress } from './keyboard.ts';
import { terminalSize } from './style.ts';

/** A key that arrives this soon after a question appears was meant for something else, so it does not answer it. */
const INPUT_GUARD_MS = 400;
/**
 * A user who typed this recently, or who goes on typing, has not noticed the box. Their next Enter is meant for their
 * text.
 */
const TYPING_MS = 5000;
const PAGE_LINES = 10;

export interface ConfirmOptions {
  /** The durations offered for "Always allow". */
  readonly durations?: readonly Duration[];
  /** Skips the initial delay for Esc. This suits the chat, where Esc already meant "stop" before the box appeared. */
  readonly acceptsEscapeImmediately?: boolean;
  /** Receives the text that is typed or pasted while the box is open. */
  readonly onText?: (keypress: Keypress) => void;
}

/** Shows the confirmation box until it is answered. Resolves to undefined if `signal` aborts first. */
export function confirm(
  keyboard: Keyboard,
  request: Request,
  signal: AbortSignal,
  { durations, acceptsEscapeImmediately = false, onText }: ConfirmOptions = {},
): Promise<Answer | undefined> {
  if (signal.aborted) return Promise.resolve(undefined);
  let state: BoxState = { question: firstQuestion(request, durations), selected: 0, scrolled: 0 };
  let ignoreKeysUntil = performance.now() + INPUT_GUARD_MS;
  let isTyping = performance.now() < keyboard.typedAt + TYPING_MS;
  const draw = (): void => {
    const { lines, maxScrolled } = drawBox(request, state, terminalSize());
    state = { ...state, scrolled: Math.min(state.scrolled, maxScrolled) };
    process.stdout.write(`\x1b[H${lines.join('\x1b[K\n')}\x1b[J`);
  };
  return new Promise((resolve) => {
    const finish = (answer?: Answer): void => {
      releaseKeyboard();
      process.stdout.off('resize', draw).write('\x1b[?25h\x1b[?1049l');
      signal.removeEventListener('abort', onAbort);
      resolve(answer);
    };
    const onAbort = (): void => finish();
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
    const onKey = (keypress: Keypress): void => {
      const { name } = keypress;
      const isEnter = name === 'return' || name === 'enter';
      const isIgnoringKeys = performance.now() < ignoreKeysUntil;
      const wasTyping = isTyping;
      isTyping = Number.isFinite(keyboard.typedAt);
      if (isTyping) onText?.(keypress);
      if (name === 'escape' && (acceptsEscapeImmediately || !isIgnoringKeys)) {
        finish({ kind: 'reject' });
      } else if ((isIgnoringKeys || (isEnter && wasTyping)) && (isEnter || name === 'escape')) {
        // Each repeat extends the delay, so a key that is held down never answers the question.
        ignoreKeysUntil = performance.now() + INPUT_GUARD_MS;
        state = { ...state, hasIgnoredEnter: state.hasIgnoredEnter || wasTyping };
        draw();
      } else if (isEnter) {
        choose(state.question.choices[state.selected]?.leadsTo);
      } else {
        move(name);
      }
    };
    const releaseKeyboard = keyboard.capture(onKey);
    signal.addEventListener('abort', onAbort);
    process.stdout.on('resize', draw).write('\x1b[?1049h\x1b[?25l\x07');
    draw();
  });
}
