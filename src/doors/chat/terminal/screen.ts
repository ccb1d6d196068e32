import { terminalSize } from '../../views/style.ts';
import { widthOf } from './layout.ts';

/** The rows at the bottom that keep changing. Each must be narrower than the terminal. */
export interface Live {
  readonly rows: readonly string[];
  readonly cursor: { readonly row: number; readonly column: number };
}

const FRAME_MS = 16;

/** Finished rows go to the terminal's own scrollback, and only the live rows under them are ever drawn again. */
export class Screen {
  readonly #live: () => Live;
  #pending: string[] = [];
  #drawn: Live | undefined;
  #timer: NodeJS.Timeout | undefined;
  #drawnAt = 0;
  #isPaused = false;

  constructor(live: () => Live) {
    this.#live = live;
    process.stdout.on('resize', () => this.redraw());
  }

  print(rows: readonly string[]): void {
    for (const row of rows) this.#pending.push(row);
    this.redraw();
  }

  redraw(): void {
    if (this.#isPaused) return;
    this.#timer ??= setTimeout(
      () => this.#draw(this.#live()),
      Math.max(0, this.#drawnAt + FRAME_MS - performance.now()),
    );
  }

  /** Takes the live rows away, for something else to have the terminal. What is printed meanwhile is held back. */
  pause(): void {
    this.#draw(undefined);
    this.#isPaused = true;
  }

  resume(): void {
    this.#isPaused = false;
    this.redraw();
  }

  /** Empties what is in view. The scrollback stays. */
  clear(): void {
    this.#draw(undefined);
    process.stdout.write('\x1b[H\x1b[2J');
    this.redraw();
  }

  #draw(live: Live | undefined): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#drawnAt = performance.now();
    const finished = this.#pending.splice(0).map((row) => `${row}\n`);
    const up = live ? live.rows.length - 1 - live.cursor.row : 0;
    const bottom = live ? `${live.rows.join('\n')}${moveUp(up)}\x1b[${live.cursor.column + 1}G` : '';
    // Terminals that know mode 2026 show the whole frame at once.
    process.stdout.write(`\x1b[?2026h\x1b[?25l${this.#erase()}${finished.join('')}${bottom}\x1b[?25h\x1b[?2026l`);
    this.#drawn = live;
  }

  /** A terminal that has narrowed since the last frame has wrapped its rows anew. */
  #erase(): string {
    if (!this.#drawn) return '';
    const { rows, cursor } = this.#drawn;
    const { columns } = terminalSize();
    const above = rows
      .slice(0, cursor.row)
      .reduce((sum, row) => sum + Math.max(1, Math.ceil(widthOf(row) / columns)), 0);
    // Erasing down from the screen's first cell would make tmux copy the rows to its scrollback.
    return `\r${moveUp(above + Math.floor(cursor.column / columns))}\x1b[2K\x1b[C\x1b[J\r`;
  }
}

function moveUp(rows: number): string {
  return rows > 0 ? `\x1b[${rows}A` : '';
}
