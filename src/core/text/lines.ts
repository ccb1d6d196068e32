/** The most that one hook event or MCP message may hold. */
export const MAX_MESSAGE_BYTES = 32 * 1024 * 1024;

const NEWLINE = 0x0a;

/**
 * Returns a function that takes chunks of a byte stream and calls `onLine` for each whole line, in linear time.
 * A line past the limit is dropped as it arrives, and reported once as undefined.
 */
export function lineSplitter(
  onLine: (line: string | undefined) => void,
  maxBytes = MAX_MESSAGE_BYTES,
): (chunk: Buffer) => void {
  let held: Buffer[] = [];
  let size = 0;
  const hold = (piece: Buffer): void => {
    const wasWithinLimit = size <= maxBytes;
    size += piece.length;
    if (size <= maxBytes) {
      held.push(piece);
    } else if (wasWithinLimit) {
      held = [];
      onLine(undefined);
    }
  };
  return (chunk) => {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      hold(chunk.subarray(start, end));
      const pieces = held;
      held = [];
      size = 0;
      start = end + 1;
      const [first] = pieces;
      if (first) onLine((pieces.length === 1 ? first : Buffer.concat(pieces)).toString());
    }
    if (start < chunk.length) hold(chunk.subarray(start));
  };
}
