import { printableLines } from '../../../core/text/display.ts';
import type { Stroke } from '../../views/keyboard.ts';
import { paint } from '../../views/style.ts';
import { graphemesOf, widthOf } from './layout.ts';
import type { Live } from './screen.ts';

const MARGIN = 2;
/** No grapheme that anyone types is longer. */
const LOOK_AROUND = 64;

/** The text that is being typed, with the usual keys of a shell. */
export class Editor {
  #before = '';
  #after = '';
  readonly #loadEarlier: () => string[];
  #earlier: string[] | undefined;
  /** How far back in the history, and what had been typed before going there. */
  #browsing: { back: number; draft: string } | undefined;

  constructor(loadEarlier: () => string[]) {
    this.#loadEarlier = loadEarlier;
  }

  get text(): string {
    return this.#before + this.#after;
  }

  set text(text: string) {
    [this.#before, this.#after] = [text, ''];
  }

  /** Returns the text, if this key sends it. */
  press({ name = '', text, ctrl, meta }: Stroke): string | undefined {
    const key = `${ctrl ? 'C-' : ''}${meta ? 'M-' : ''}${name}`;
    if (key === 'return' && !this.#before.endsWith('\\')) return this.#submit();
    if (key === 'return') this.#before = `${this.#before.slice(0, -1)}\n`;
    else if (key === 'enter' || key === 'M-return') this.#before += '\n';
    else if (key === 'paste') this.#before += text.replace(/\r\n?/g, '\n').replace(/[^\P{Cc}\n\t]/gu, '');
    else if (key === 'up' || key === 'C-p') this.#vertically(-1);
    else if (key === 'down' || key === 'C-n') this.#vertically(1);
    else if (!this.#edit(key) && !ctrl && !meta) this.#before += text.replace(/[^\P{Cc}\t]/gu, '');
    return undefined;
  }

  /** At most `height` rows, around the cursor. */
  draw(columns: number, height: number): Live {
    const width = Math.max(2, columns - MARGIN - 1);
    const inView = width * height;
    const above = this.#before.split('\n');
    const below = this.#after.split('\n');
    const rowsOf = (line: string): string[] => breakIntoRows(line, width);
    // A very long line is cut where a row of plain text would end, so that typing does not shift it.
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
    const lead = (index: number): string =>
      index > 0 ? '  ' : top > 0 ? paint('dim', '⋮ ') : paint(['bold', 'cyan'], '> ');
    return {
      rows: all.slice(top, top + height).map((text, index) => lead(index) + text),
      cursor: { row: row - top, column: MARGIN + widthOf(toCursor.at(-1) ?? '') },
    };
  }

  #submit(): string | undefined {
    const { text } = this;
    if (text.trim() === '') return undefined;
    const earlier = this.#history();
    if (earlier.at(-1) !== text) earlier.push(text);
    this.text = '';
    this.#browsing = undefined;
    return text;
  }

  #history(): string[] {
    this.#earlier ??= this.#loadEarlier();
    return this.#earlier;
  }

  /** Returns whether the key is one that moves or deletes. */
  #edit(key: string): boolean {
    const [before, after] = [this.#before, this.#after];
    const back = {
      character: () => graphemesOf(before.slice(-LOOK_AROUND)).at(-1)?.length ?? 0,
      word: () => /\S*\s*$/.exec(before.slice(-200))?.[0].length ?? 0,
      line: () => before.length - before.lastIndexOf('\n') - 1,
    };
    const forward = {
      character: () => graphemesOf(after.slice(0, LOOK_AROUND))[0]?.length ?? 0,
      word: () => /^\s*\S*/.exec(after)?.[0].length ?? 0,
      line: () => after.search(/\n|$/),
    };
    const [, deletes, direction, unit] = KEYS.find(([keys]) => keys.split(' ').includes(key)) ?? [];
    if (!unit) return false;
    const distance = direction === 'back' ? -back[unit]() : forward[unit]();
    if (deletes === 'moves') this.#moveTo(before.length + distance);
    else if (distance < 0) this.#before = before.slice(0, distance);
    else this.#after = after.slice(distance);
    return true;
  }

  #moveTo(index: number): void {
    const { text } = this;
    [this.#before, this.#after] = [text.slice(0, index), text.slice(index)];
  }

  /** To the next line, or from the first or last line into the history. */
  #vertically(step: 1 | -1): void {
    const lines = this.text.split('\n');
    const at = this.#before.split('\n').length - 1;
    const target = lines[at + step];
    const isRecalled = this.#browsing !== undefined && this.text === this.#history().at(-this.#browsing.back);
    if (target !== undefined && !isRecalled) {
      const column = graphemesOf(this.#before.slice(this.#before.lastIndexOf('\n') + 1)).length;
      const start = lines.slice(0, at + step).reduce((sum, line) => sum + line.length + 1, 0);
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

const KEYS = [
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

/** By cell and not by word, so that the cursor's place follows from the text before it. */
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
