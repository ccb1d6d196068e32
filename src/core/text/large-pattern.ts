/** V8 makes machine code at once for a pattern that is given a text of this length. */
const LONG_TEXT = '\n'.repeat(1000);

/**
 * A pattern of thousands of characters, ready for use. Left to itself, V8 would first make bytecode for it, which takes
 * several times as long as the machine code that soon replaces it.
 */
export function largePattern(source: string, flags?: string): RegExp {
  const pattern = new RegExp(source, flags);
  LONG_TEXT.search(pattern);
  return pattern;
}
