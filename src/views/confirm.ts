import { emitKeypressEvents, type Key } from 'node:readline';
import type { Answer, Request } from '../guard/requests.ts';
import { type BoxState, drawBox, firstQuestion } from './confirmation.ts';

/** A key that arrives this soon after a question appears was meant for something else. */
const IN_FLIGHT_MS = 400;
const PAGE_LINES = 10;

/** The terminal in raw mode. Keys go to the open box, and are dropped while there is none. */
export class Confirmer {
  #onKey: ((key: Key) => void) | undefined;
  readonly #listener: (text: string | undefined, key: Key) => void;

  constructor(onInterrupt: () => void) {
    this.#listener = (_text, key) => (key.ctrl && /^[cd]$/.test(key.name ?? '') ? onInterrupt() : this.#onKey?.(key));
    emitKeypressEvents(process.stdin, { escapeCodeTimeout: 50 } as never);
    process.stdin.setRawMode(true).on('keypress', this.#listener).resume();
  }

  close(): void {
    process.stdin.off('keypress', this.#listener).setRawMode(false).pause();
  }

  /** Shows the confirmation box until it is answered. Gives undefined if `signal` withdraws the question. */
  confirm(request: Request, signal: AbortSignal): Promise<Answer | undefined> {
    let state: BoxState = { question: firstQuestion(request), selected: 0, scrolled: 0 };
    let shownAt = performance.now();
    const draw = (): void => {
      const { lines, mostScrolled } = drawBox(request, state, {
        columns: process.stdout.columns || 80,
        rows: process.stdout.rows || 24,
      });
      state = { ...state, scrolled: Math.min(state.scrolled, mostScrolled) };
      process.stdout.write(`\x1b[H${lines.join('\x1b[K\n')}\x1b[J`);
    };
    return new Promise((resolve) => {
      const finish = (answer?: Answer): void => {
        this.#onKey = undefined;
        process.stdout.off('resize', draw).write('\x1b[?25h\x1b[?1049l');
        signal.removeEventListener('abort', withdraw);
        resolve(answer);
      };
      const withdraw = (): void => finish();
      this.#onKey = ({ name }) => {
        const { question, selected, scrolled } = state;
        const step = name === 'down' ? 1 : name === 'up' ? -1 : 0;
        const page = name === 'pagedown' ? PAGE_LINES : name === 'pageup' ? -PAGE_LINES : 0;
        const isEarly = performance.now() - shownAt < IN_FLIGHT_MS;
        const next =
          name === 'escape'
            ? ({ kind: 'reject' } as const)
            : name === 'return' || name === 'enter'
              ? question.choices[selected]?.leadsTo
              : undefined;
        if (isEarly) {
          // A key that is held down keeps the box deaf until it is let go.
          if (next) shownAt = performance.now();
        } else if (next && 'kind' in next) {
          finish(next);
        } else {
          const count = question.choices.length;
          state = next
            ? { question: next, selected: 0, scrolled }
            : { question, selected: (selected + step + count) % count, scrolled: Math.max(0, scrolled + page) };
          draw();
        }
      };
      signal.addEventListener('abort', withdraw);
      process.stdout.on('resize', draw).write('\x1b[?1049h\x1b[?25l\x07');
      draw();
    });
  }
}
