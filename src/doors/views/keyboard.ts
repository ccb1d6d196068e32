import { emitKeypressEvents, type Key } from 'node:readline';

/** A key, or a whole paste, which is named `paste` and presses nothing. `text` is what it would type. */
export interface Stroke extends Key {
  readonly text: string;
}

type Listener = (stroke: Stroke) => void;

/** How long a lone Esc waits to turn out to be the start of a sequence. */
const ESCAPE_MS = 30;
/** A paste whose end never comes must not leave the terminal deaf. */
const PASTE_GAP_MS = 1000;

/** The terminal in raw mode. Keys go to whoever took them last, and are dropped while nobody has. */
export class Keyboard {
  /** When text was last typed, if no other key has come since. */
  typedAt = Number.NEGATIVE_INFINITY;
  readonly #listeners: Listener[] = [];
  readonly #onInterrupt: (key: 'c' | 'd') => void;
  #paste: { pieces: string[]; timer: NodeJS.Timeout } | undefined;

  constructor(onInterrupt: (key: 'c' | 'd') => void) {
    this.#onInterrupt = onInterrupt;
    emitKeypressEvents(process.stdin, { escapeCodeTimeout: ESCAPE_MS } as never);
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

  /** Returns the function that hands the keys back. */
  take(listener: Listener): () => void {
    this.#listeners.push(listener);
    return () => void this.#listeners.splice(this.#listeners.indexOf(listener), 1);
  }

  readonly #onKeypress = (text: string | undefined, key: Key): void => {
    if (key.name === 'paste-start') {
      this.#paste ??= { pieces: [], timer: setTimeout(() => this.#endPaste(), PASTE_GAP_MS) };
    } else if (key.name === 'paste-end') {
      this.#endPaste();
    } else if (this.#paste) {
      this.#paste.pieces.push(text ?? '');
      this.#paste.timer.refresh();
    } else if (key.ctrl && (key.name === 'c' || key.name === 'd')) {
      this.#onInterrupt(key.name);
    } else {
      this.#send({ ...key, text: text ?? '' });
    }
  };

  #endPaste(): void {
    if (!this.#paste) return;
    const { pieces, timer } = this.#paste;
    clearTimeout(timer);
    this.#paste = undefined;
    this.#send({ name: 'paste', text: pieces.join('') });
  }

  #send(stroke: Stroke): void {
    const isText = stroke.name === 'paste' || /^[^\r\n]/.test(stroke.text);
    this.typedAt = isText ? performance.now() : Number.NEGATIVE_INFINITY;
    this.#listeners.at(-1)?.(stroke);
  }
}
