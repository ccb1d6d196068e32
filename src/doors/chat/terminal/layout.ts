import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';

const SEGMENTER = new Intl.Segmenter();
const IS_PLAIN = /^[ -~]*$/;

export function graphemesOf(text: string): string[] {
  return IS_PLAIN.test(text) ? text.split('') : Array.from(SEGMENTER.segment(text), ({ segment }) => segment);
}

export function widthOf(text: string): number {
  return IS_PLAIN.test(text) ? text.length : stringWidth(text);
}

/** An inert line as rows of the terminal, each with its margin, so that none starts where Carapace's own lines do. */
export function wrapped(line: string, columns: number, first = '', rest = first): string[] {
  const width = Math.max(4, columns - widthOf(rest) - 1);
  const text = line.replaceAll('\t', '  ');
  const rows = widthOf(text) <= width ? [text] : wrapAnsi(text, width, { hard: true, trim: false }).split('\n');
  return rows.map((row, index) => (index === 0 ? first + row : rest + row.replace(/^ (?! )/, '')));
}

/** An inert line with no styles, cut to one row. */
export function fitted(line: string, columns: number): string {
  const text = line.slice(0, columns * 4).replaceAll('\t', '  ');
  if (widthOf(text) < columns && line.length <= columns * 4) return text;
  let left = columns - 2;
  const kept = graphemesOf(text).filter((grapheme) => {
    left -= widthOf(grapheme);
    return left >= 0;
  });
  return `${kept.join('')}…`;
}
