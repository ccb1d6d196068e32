import { printableLines } from '../../../core/text/display.ts';
import type { Keypress } from '../../views/keyboard.ts';
import { paint } from '../../views/style.ts';
import { graphemesOf, widthOf } from './layout.ts';
import type { LiveRegion } from './screen.ts';

const MARGIN = 2;
/** Only this much text around the cursor is segmented. No grapheme that anyone types is longer. */
const MAX_GRAPHEME_LENGTH = 64;

/** The prompt editor, with a shell's usual key bindings. */
export class Editor {
  #beforeCursor = '';
  #afterCursor = '';
  readonly #loadHistory: () => string[];
  #historyCache: string[] | undefined;
  /** While the user browses the history: how many entries back they are, and the draft that they left. */
  #browsing: { back: number; draft: string } | undefined;

  constructor(loadHistory: () => string[]) {
    this.#loadHistory = loadHistory;
  }

  get text(): string {
    return this.#beforeCursor + this.#afterCursor;
  }

  set text(text: string) {
    [this.#beforeCursor, this.#afterCursor] = [text, ''];
  }

  /** Handles a key. Returns the text if the key submits it. */
  press({ name = '', text, ctrl, meta }: Keypress): string | undefined {
    const key = `${ctrl ? 'C-' : ''}${meta ? 'M-' : ''}${name}`;
    if (key === 'return' && !this.#beforeCursor.endsWith('\\')) return this.#submit();
    if (key === 'return') this.#beforeCursor = `${this.#beforeCursor.slice(0, -1)}\n`;
    else if (key === 'enter' || key === 'M-return') this.#beforeCursor += '\n';
    else if (key === 'paste') this.#beforeCursor += text.replace(/\r\n?/g, '\n').replace(/[^\P{Cc}\n\t]/gu, '');
    else if (key === 'up' || key === 'C-p') this.#moveVertically(-1);
    else if (key === 'down' || key === 'C-n') this.#moveVertically(1);
    else if (!this.#edit(key) && !ctrl && !meta) this.#beforeCursor += text.replace(/[^\P{Cc}\t]/gu, '');
    return undefined;
  }

  /** Draws at most `height` rows around the cursor. */
  draw(columns: number, height: number): LiveRegion {
    const width = Math.max(2, columns - MARGIN - 1);
    const inView = width * height;
    const above = this.#beforeCursor.split('\n');
    const below = this.#afterCursor.split('\n');
    const rowsOf = (line: string): string[] => breakIntoRows(line, width);
    // A very long line is cut at a multiple of the row width, so that typing does not shift the visible text.
    const start = (line: string): string => line.slice(Math.max(0, Math.floor((line.length - inView) / width) * width));
    const [head = '', tail = ''] = [start(above.pop() ?? ''), below.shift()?.slice(0, inView)];
    const upper = above.slice(-height).map(start).flatMap(rowsOf);
    const toCursor = rowsOf(head);
    const all = [
      ...upper,
      ...rowsOf(head + tail),
      ...below.slice(0, height).flatMap((line) => rowsOf(line.slice(0, inView))),
    ];
    const row = upper.length + toCursor.length - 1;
    const top = Math.max(0, Math.min(row - Math.floor(height / 2), all.length - height));
    const prefix = (index: number): string =>
      index > 0 ? '  ' : top > 0 ? paint('dim', '⋮ ') : paint(['bold', 'cyan'], '> ');
    return {
      rows: all.slice(top, top + height).map((text, index) => prefix(index) + text),
      cursor: { row: row - top, column: MARGIN + widthOf(toCursor.at(-1) ?? '') },
    };
  }

  #submit(): string | undefined {
    const { text } = this;
    if (text.trim() === '') return undefined;
    const history = this.#history();
    if (history.at(-1) !== text) history.push(text);
    this.text = '';
    this.#browsing = undefined;
    return text;
  }

  #history(): string[] {
    this.#historyCache ??= this.#loadHistory();
    return this.#historyCache;
  }

  /** Applies a key that moves the cursor or deletes text. Returns false for any other key. */
  #edit(key: string): boolean {
    const [before, after] = [this.#beforeCursor, this.#afterCursor];
    const back = {
      character: () => graphemesOf(before.slice(-MAX_GRAPHEME_LENGTH)).at(-1)?.length ?? 0,
      word: () => /\S*\s*$/.exec(before.slice(-200))?.[0].length ?? 0,
      line: () => before.length - before.lastIndexOf('\n') - 1,
    };
    const forward = {
      character: () => graphemesOf(after.slice(0, MAX_GRAPHEME_LENGTH))[0]?.length ?? 0,
      word: () => /^\s*\S*/.exec(after)?.[0].length ?? 0,
      line: () => after.search(/\n|$/),
    };
    const [, effect, direction, unit] = KEY_BINDINGS.find(([keys]) => keys.split(' ').includes(key)) ?? [];
    if (!unit) return false;
    const distance = direction === 'back' ? -back[unit]() : forward[unit]();
    if (effect === 'moves') this.#moveTo(before.length + distance);
    else if (distance < 0) this.#beforeCursor = before.slice(0, distance);
    else this.#afterCursor = after.slice(distance);
    return true;
  }

  #moveTo(index: number): void {
    const { text } = this;
    [this.#beforeCursor, this.#afterCursor] = [text.slice(0, index), text.slice(index)];
  }

  /** Moves up or down a line. From the first or last line, it moves through the history. */
  #moveVertically(step: 1 | -1): void {
    const lines = this.text.split('\n');
    const lineIndex = this.#beforeCursor.split('\n').length - 1;
    const target = lines[lineIndex + step];
    const isRecalled = this.#browsing !== undefined && this.text === this.#history().at(-this.#browsing.back);
    if (target !== undefined && !isRecalled) {
      const column = graphemesOf(this.#beforeCursor.slice(this.#beforeCursor.lastIndexOf('\n') + 1)).length;
      const start = lines.slice(0, lineIndex + step).reduce((sum, line) => sum + line.length + 1, 0);
      this.#moveTo(start + graphemesOf(target).slice(0, column).join('').length);
      return;
    }
    const { back, draft } = this.#browsing ?? { back: 0, draft: this.text };
    const next = back - step;
    if (next < 0 || next > this.#history().length) return;
    this.text = next === 0 ? draft : (this.#history().at(-next) ?? '');
    this.#browsing = next === 0 ? undefined : { back: next, draft };
  }
}

const KEY_BINDINGS = [
  ['left C-b', 'moves', 'back', 'character'],
  ['right C-f', 'moves', 'forward', 'character'],
  ['C-left M-left M-b', 'moves', 'back', 'word'],
  ['C-right M-right M-f', 'moves', 'forward', 'word'],
  ['home C-a', 'moves', 'back', 'line'],
  ['end C-e', 'moves', 'forward', 'line'],
  ['backspace', 'deletes', 'back', 'character'],
  ['delete', 'deletes', 'forward', 'character'],
  ['C-w M-backspace', 'deletes', 'back', 'word'],
  ['M-d', 'deletes', 'forward', 'word'],
  ['C-u', 'deletes', 'back', 'line'],
  ['C-k', 'deletes', 'forward', 'line'],
] as const;

/** Wraps by cell and not by word, so that the cursor's position depends only on the text before it. */
function breakIntoRows(line: string, width: number): string[] {
  const rows = [''];
  let used = 0;
  for (const grapheme of graphemesOf(printableLines(line).join('').replaceAll('\t', '  '))) {
    const cells = widthOf(grapheme);
    if (used + cells > width) [used, rows[rows.length]] = [0, ''];
    rows[rows.length - 1] += grapheme;
    used += cells;
  }
  return rows;
}
