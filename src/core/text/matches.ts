/**
 * A faster `matchAll` for a global pattern. `matchAll` copies its pattern on every call, which is most of the cost on a
 * short text.
 */
export function matchesOf(text: string, pattern: RegExp): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}
