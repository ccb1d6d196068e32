import { JsonOutline } from './json-outline.ts';

/** The most that one hook event or MCP message may hold. */
export const MAX_MESSAGE_BYTES = 32 * 1024 * 1024;

export const TOO_LARGE = 'larger than the limit of 32 MiB';

const NEWLINE = 0x0a;

/**
 * Returns a function that takes chunks of a byte stream and calls `onLine` for each whole line, in linear time. A line past
 * the limit is dropped as it arrives. It is reported at once as undefined or, with `onOversize`, at its end by its outline.
 */
export function lineSplitter(
  onLine: (line: string | undefined) => void,
  onOversize?: (outline: string) => void,
): (chunk: Buffer) => void {
  let held: Buffer[] = [];
  let size = 0;
  let outline: JsonOutline | undefined;
  const hold = (piece: Buffer): void => {
    const wasWithinLimit = size <= MAX_MESSAGE_BYTES;
    size += piece.length;
    held.push(piece);
    if (size <= MAX_MESSAGE_BYTES) return;
    const dropped = held.splice(0);
    if (onOversize) outline ??= new JsonOutline();
    else if (wasWithinLimit) onLine(undefined);
    for (const droppedPiece of dropped) outline?.add(droppedPiece);
  };
  const endLine = (): void => {
    const [pieces, oversize] = [held, outline];
    held = [];
    size = 0;
    outline = undefined;
    const [first] = pieces;
    if (oversize) onOversize?.(oversize.toString());
    else if (first) onLine((pieces.length === 1 ? first : Buffer.concat(pieces)).toString());
  };
  return (chunk) => {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      hold(chunk.subarray(start, end));
      start = end + 1;
      endLine();
    }
    if (start < chunk.length) hold(chunk.subarray(start));
  };
}
