import { printableLines } from '../../../core/text/display.ts';
import { paint } from '../../views/style.ts';
import { wrapLine } from './layout.ts';

/** An unfinished line that grows past this length is printed in pieces, so that the part being redrawn stays small. */
const MAX_PARTIAL_LENGTH = 1500;

/** Renders the model's text line by line as it streams in, with a small subset of Markdown. */
export class MarkdownStream {
  readonly kind: 'text' | 'reasoning';
  #partialLine = '';
  #isInCode = false;
  #hasStarted = false;
  #hasPendingBlank = false;

  constructor(kind: 'text' | 'reasoning') {
    this.kind = kind;
  }

  /** Returns the rows that this text finishes. */
  add(text: string, columns: number): string[] {
    const lines = (this.#partialLine + text).split('\n');
    let partialLine = lines.pop() ?? '';
    const pieces = lines.flatMap(splitLongLine);
    if (partialLine.length > MAX_PARTIAL_LENGTH) {
      const cut = splitLongLine(partialLine);
      partialLine = cut.pop() ?? '';
      pieces.push(...cut);
    }
    this.#partialLine = partialLine;
    return pieces.flatMap((line) => this.#finish(line.replace(/\r$/, ''), columns));
  }

  end(columns: number): string[] {
    return this.add('\n', columns);
  }

  /** The line that is still being written. */
  unfinished(columns: number): string[] {
    return this.#partialLine.trim() === '' ? [] : this.#rowsOf(this.#partialLine, columns);
  }

  #finish(line: string, columns: number): string[] {
    if (line.trim() === '') {
      this.#hasPendingBlank = true;
      return [];
    }
    const rows = this.#rowsOf(line, columns);
    if (isFence(line)) this.#isInCode = !this.#isInCode;
    this.#hasStarted = true;
    this.#hasPendingBlank = false;
    return rows;
  }

  #rowsOf(line: string, columns: number): string[] {
    const prefix = this.#hasStarted || this.kind === 'reasoning' ? '  ' : '● ';
    const blank = this.#hasPendingBlank || !this.#hasStarted ? [''] : [];
    return [...blank, ...wrapLine(this.#styled(printableLines(line).join(' ')), columns, prefix, '  ')];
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
      // Without colour, the Markdown marks are kept, since nothing else would show the emphasis.
      return paint(style, inner) === inner ? marked : paint(style, inner);
    });
  }
}

function isFence(line: string): boolean {
  return /^\s*```/.test(line);
}

function splitLongLine(line: string): string[] {
  return line.length > MAX_PARTIAL_LENGTH ? (line.match(/.{1,1000}(?:\s|$)|.{1,1000}/gsu) ?? []) : [line];
}
