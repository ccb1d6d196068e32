import { terminalSize } from '../../views/style.ts';
import { widthOf } from './layout.ts';

/** The rows at the bottom of the screen that are redrawn. Each must be narrower than the terminal. */
export interface LiveRegion {
  readonly rows: readonly string[];
  readonly cursor: { readonly row: number; readonly column: number };
}

const FRAME_MS = 16;

/** Finished rows go to the terminal's own scrollback, and only the live rows under them are ever drawn again. */
export class Screen {
  readonly #renderLive: () => LiveRegion;
  #pending: string[] = [];
  #drawn: LiveRegion | undefined;
  #timer: NodeJS.Timeout | undefined;
  #drawnAt = 0;
  #isPaused = false;

  constructor(renderLive: () => LiveRegion) {
    this.#renderLive = renderLive;
    process.stdout.on('resize', () => this.redraw());
  }

  print(rows: readonly string[]): void {
    for (const row of rows) this.#pending.push(row);
    this.redraw();
  }

  redraw(): void {
    if (this.#isPaused) return;
    this.#timer ??= setTimeout(
      () => this.#draw(this.#renderLive()),
      Math.max(0, this.#drawnAt + FRAME_MS - performance.now()),
    );
  }

  /** Erases the live rows so that something else can use the terminal. Printed rows are queued until `resume`. */
  pause(): void {
    this.#draw(undefined);
    this.#isPaused = true;
  }

  resume(): void {
    this.#isPaused = false;
    this.redraw();
  }

  /** Clears the visible screen and keeps the scrollback. */
  clear(): void {
    this.#draw(undefined);
    process.stdout.write('\x1b[H\x1b[2J');
    this.redraw();
  }

  #draw(live: LiveRegion | undefined): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#drawnAt = performance.now();
    const finished = this.#pending.splice(0).map((row) => `${row}\n`);
    const up = live ? live.rows.length - 1 - live.cursor.row : 0;
    const bottom = live ? `${live.rows.join('\n')}${moveUp(up)}\x1b[${live.cursor.column + 1}G` : '';
    // Mode 2026 is synchronised output: terminals that support it show the whole frame at once.
    process.stdout.write(`\x1b[?2026h\x1b[?25l${this.#erase()}${finished.join('')}${bottom}\x1b[?25h\x1b[?2026l`);
    this.#drawn = live;
  }

  /**
   * The sequence that erases the live rows. If the terminal has narrowed since they were drawn, it has rewrapped them.
   */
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
