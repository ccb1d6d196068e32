import { emitKeypressEvents, type Key } from 'node:readline';

/**
 * One key, or a whole paste. A paste is named `paste` and triggers no key binding. `text` is the text that it types.
 */
export interface Keypress extends Key {
  readonly text: string;
}

type Listener = (keypress: Keypress) => void;

/** How long to wait after Esc to see whether it starts an escape sequence. */
const ESCAPE_TIMEOUT_MS = 30;
/** A paste with no end marker is ended after this pause, so that it cannot swallow all later keys. */
const PASTE_TIMEOUT_MS = 1000;

/**
 * Reads the terminal in raw mode. Keys go to the listener that captured them last, and are dropped if there is none.
 */
export class Keyboard {
  /** When text was last typed. Any other key resets it to negative infinity. */
  typedAt = Number.NEGATIVE_INFINITY;
  readonly #listeners: Listener[] = [];
  readonly #onInterrupt: (key: 'c' | 'd') => void;
  #paste: { pieces: string[]; timer: NodeJS.Timeout } | undefined;

  constructor(onInterrupt: (key: 'c' | 'd') => void) {
    this.#onInterrupt = onInterrupt;
    emitKeypressEvents(process.stdin, { escapeCodeTimeout: ESCAPE_TIMEOUT_MS } as never);
    this.open();
  }

  open(): void {
    process.stdin.setRawMode(true).on('keypress', this.#onKeypress).resume();
    process.stdout.write('\x1b[?2004h');
  }

  close(): void {
    process.stdout.write('\x1b[?2004l');
    process.stdin.off('keypress', this.#onKeypress).setRawMode(false).pause();
  }

  /** Sends keys to `listener` until the returned function is called. */
  capture(listener: Listener): () => void {
    this.#listeners.push(listener);
    return () => void this.#listeners.splice(this.#listeners.indexOf(listener), 1);
  }

  readonly #onKeypress = (text: string | undefined, key: Key): void => {
    if (key.name === 'paste-start') {
      this.#paste ??= { pieces: [], timer: setTimeout(() => this.#endPaste(), PASTE_TIMEOUT_MS) };
    } else if (key.name === 'paste-end') {
      this.#endPaste();
    } else if (this.#paste) {
      this.#paste.pieces.push(text ?? '');
      this.#paste.timer.refresh();
    } else if (key.ctrl && (key.name === 'c' || key.name === 'd')) {
      this.#onInterrupt(key.name);
    } else {
      this.#dispatch({ ...key, text: text ?? '' });
    }
  };

  #endPaste(): void {
    if (!this.#paste) return;
    const { pieces, timer } = this.#paste;
    clearTimeout(timer);
    this.#paste = undefined;
    this.#dispatch({ name: 'paste', text: pieces.join('') });
  }

  #dispatch(keypress: Keypress): void {
    const isText = keypress.name === 'paste' || /^[^\r\n]/.test(keypress.text);
    this.typedAt = isText ? performance.now() : Number.NEGATIVE_INFINITY;
    this.#listeners.at(-1)?.(keypress);
  }
}
