import { printableLines } from '../../../core/text/display.ts';
import { paint } from '../../views/style.ts';
import { wrapped } from './layout.ts';

/** A paragraph that grows past this is given to the scrollback in pieces. */
const MAX_HELD_LENGTH = 1500;

/** The model's words as they stream in, with a little of Markdown. A line is finished at its line break. */
export class Prose {
  readonly kind: 'text' | 'reasoning';
  #held = '';
  #isInCode = false;
  #hasStarted = false;
  #owesBlank = false;

  constructor(kind: 'text' | 'reasoning') {
    this.kind = kind;
  }

  /** Returns the rows that this text finishes. */
  add(text: string, columns: number): string[] {
    const lines = (this.#held + text).split('\n');
    let held = lines.pop() ?? '';
    const pieces = lines.flatMap(piecesOf);
    if (held.length > MAX_HELD_LENGTH) {
      const cut = piecesOf(held);
      held = cut.pop() ?? '';
      pieces.push(...cut);
    }
    this.#held = held;
    return pieces.flatMap((line) => this.#finish(line.replace(/\r$/, ''), columns));
  }

  end(columns: number): string[] {
    return this.add('\n', columns);
  }

  /** The line that is still being written. */
  unfinished(columns: number): string[] {
    return this.#held.trim() === '' ? [] : this.#rowsOf(this.#held, columns);
  }

  #finish(line: string, columns: number): string[] {
    if (line.trim() === '') {
      this.#owesBlank = true;
      return [];
    }
    const rows = this.#rowsOf(line, columns);
    if (isFence(line)) this.#isInCode = !this.#isInCode;
    this.#hasStarted = true;
    this.#owesBlank = false;
    return rows;
  }

  #rowsOf(line: string, columns: number): string[] {
    const lead = this.#hasStarted || this.kind === 'reasoning' ? '  ' : '● ';
    const blank = this.#owesBlank || !this.#hasStarted ? [''] : [];
    return [...blank, ...wrapped(this.#styled(printableLines(line).join(' ')), columns, lead, '  ')];
  }

  #styled(line: string): string {
    if (this.kind === 'reasoning') return paint(['dim', 'italic'], line);
    if (isFence(line)) return paint('dim', line);
    if (this.#isInCode) return paint('cyan', line);
    if (/^#{1,6} /.test(line)) return paint('bold', line);
    return line.replace(/`[^`]+`|\*\*[^*`]+\*\*/g, (marked) => {
      const [style, inner] = marked.startsWith('`')
        ? (['cyan', marked.slice(1, -1)] as const)
        : (['bold', marked.slice(2, -2)] as const);
      // With no colour, the marks are all that is left to show it.
      return paint(style, inner) === inner ? marked : paint(style, inner);
    });
  }
}

function isFence(line: string): boolean {
  return /^\s*```/.test(line);
}

function piecesOf(line: string): string[] {
  return line.length > MAX_HELD_LENGTH ? (line.match(/.{1,1000}(?:\s|$)|.{1,1000}/gsu) ?? []) : [line];
}
