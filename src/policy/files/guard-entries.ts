import { parse } from 'jsonc-parser';

/**
 * Each place in a host's settings that calls Carapace, with every setting that bears on it: the keys that lead there,
 * and the plain values beside those, such as a `matcher`, a `timeout` or `enabled`. If one changes, a hook may be off.
 */
export function guardEntriesIn(settings: string): string[] {
  if (!/carapace/i.test(settings)) return [];
  const errors: never[] = [];
  const root: unknown = parse(settings, errors, { allowTrailingComma: true });
  // JSON5 is not read here, so any line that names Carapace or its plug-in's switch stands for an entry.
  if (errors.length > 0) return [settings.match(/^.*(?:carapace|enabled|deny).*$/gim)?.join('\n') ?? ''];
  const entries: string[] = [];
  const visit = (node: unknown, trail: string, depth: number): void => {
    if (typeof node === 'string' && /carapace/i.test(node)) entries.push(`${trail}=${node}`);
    if (typeof node !== 'object' || node === null || depth > 12) return;
    const beside =
      depth > 0 && !Array.isArray(node)
        ? JSON.stringify(Object.entries(node).filter(([, value]) => typeof value !== 'object'))
        : '';
    for (const [key, value] of Object.entries(node)) {
      if (key === 'carapace') entries.push(`${trail}${beside}/${JSON.stringify(value)}`);
      else visit(value, Array.isArray(node) ? trail : `${trail}${beside}/${key}`, depth + 1);
    }
  };
  visit(root, '', 0);
  return entries;
}
