import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';

const SEGMENTER = new Intl.Segmenter();
const PRINTABLE_ASCII = /^[ -~]*$/;

export function graphemesOf(text: string): string[] {
  return PRINTABLE_ASCII.test(text) ? text.split('') : Array.from(SEGMENTER.segment(text), ({ segment }) => segment);
}

export function widthOf(text: string): number {
  return PRINTABLE_ASCII.test(text) ? text.length : stringWidth(text);
}

/**
 * Wraps a line whose control characters are already escaped. Every row gets a margin, so that untrusted text cannot
 * pass for one of Carapace's own lines.
 */
export function wrapLine(line: string, columns: number, first = '', rest = first): string[] {
  const width = Math.max(4, columns - widthOf(rest) - 1);
  const text = line.replaceAll('\t', '  ');
  const rows = widthOf(text) <= width ? [text] : wrapAnsi(text, width, { hard: true, trim: false }).split('\n');
  return rows.map((row, index) => (index === 0 ? first + row : rest + row.replace(/^ (?! )/, '')));
}

/** Cuts a line to one row. The line must have no styles, and its control characters must already be escaped. */
export function truncateLine(line: string, columns: number): string {
  const text = line.slice(0, columns * 4).replaceAll('\t', '  ');
  if (widthOf(text) < columns && line.length <= columns * 4) return text;
  let remaining = columns - 2;
  const kept = graphemesOf(text).filter((grapheme) => {
    remaining -= widthOf(grapheme);
    return remaining >= 0;
  });
  return `${kept.join('')}…`;
}
