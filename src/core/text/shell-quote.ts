/** Quotes any text so that a POSIX shell reads it as one literal word. */
export function shellQuote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
