import { StringDecoder } from 'node:string_decoder';

export interface PageRange {
  /** `offset` is the first line and `column` is the position in it. Both count from 1. */
  readonly offset: number;
  readonly column: number;
  readonly limit: number;
  readonly maxBytes: number;
}

export interface Page {
  readonly text: string;
  /** Where the rest starts, if there is any. */
  readonly next?: { readonly offset: number; readonly column: number };
}

/**
 * Reads a range of lines from a UTF-8 stream in constant memory. A line longer than a page is returned a piece at a
 * time.
 */
export async function readPage(chunks: AsyncIterable<Buffer>, range: PageRange, signal: AbortSignal): Promise<Page> {
  const { offset, column, maxBytes } = range;
  const decoder = new StringDecoder();
  let linesToSkip = offset - 1;
  let charactersToSkip = column - 1;
  let text = '';
  for await (const chunk of chunks) {
    signal.throwIfAborted();
    let start = 0;
    while (linesToSkip > 0 && start < chunk.length) {
      const end = chunk.indexOf('\n', start);
      start = end < 0 ? chunk.length : end + 1;
      if (end >= 0) linesToSkip--;
    }
    const piece = decoder.write(chunk.subarray(start));
    const skipped = Math.min(charactersToSkip, piece.search(/\n|$/));
    charactersToSkip = skipped < piece.length ? 0 : charactersToSkip - skipped;
    text += piece.slice(skipped);
    if (text.length > maxBytes) break;
  }
  return cutToFit(text, range);
}

function cutToFit(text: string, { offset, column, limit, maxBytes }: PageRange): Page {
  const fits = new StringDecoder().write(Buffer.from(text).subarray(0, maxBytes));
  const lines = fits.split(/(?<=\n)/);
  const isLastCut = fits.length < text.length && !fits.endsWith('\n');
  if (isLastCut && lines.length === 1) return { text: fits, next: { offset, column: column + fits.length } };
  const kept = lines.slice(0, Math.min(limit, lines.length - Number(isLastCut)));
  const page = kept.join('');
  return page.length < text.length ? { text: page, next: { offset: offset + kept.length, column: 1 } } : { text: page };
}
