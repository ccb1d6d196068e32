import { parse } from 'jsonc-parser';

/** Whether changing a host's settings from one text to the other may keep it from calling Carapace. */
export function losesGuardEntries(before: string, after: string): boolean {
  const entries = guardEntriesIn(before);
  if (entries.length === 0) return after.replace(/[\s{}]/g, '') === '';
  // Some hosts skip the whole file, hooks and all, over one comment or trailing comma.
  if (isStrictJson(before) && !isStrictJson(after)) return true;
  const kept = guardEntriesIn(after);
  return entries.some((entry) => !kept.includes(entry));
}

function isStrictJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** What decides whether a wrapped server is guarded: the launcher, its options, and variables that load code into it. */
function proxyIn({ command, args, env, envFile, ...rest }: Record<string, unknown>): string | undefined {
  if (!/carapace$/i.test(String(command)) || !Array.isArray(args) || args[0] !== 'proxy') return undefined;
  const options = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  const loaders = Object.entries(env ?? {}).filter(([name]) => /^(?:NODE_OPTIONS|BASH_ENV|LD_|DYLD_)/.test(name));
  // A client that finds a URL beside the command may connect to it directly.
  const urls = Object.keys(rest).filter((key) => /url$/i.test(key));
  return JSON.stringify([command, options, loaders, envFile, urls]);
}

/**
 * Each place in a host's settings that calls Carapace, with every setting that bears on it: the keys that lead there,
 * and the plain values beside those, such as a `matcher`, a `timeout` or `enabled`. If one changes, a hook may be off.
 */
function guardEntriesIn(settings: string): string[] {
  if (!/carapace/i.test(settings)) return [];
  const errors: never[] = [];
  const root: unknown = parse(settings, errors, { allowTrailingComma: true });
  // JSON5 is not read here, so any line that names Carapace or its plug-in's switch stands for an entry.
  if (errors.length > 0) return [settings.match(/^.*(?:carapace|enabled|deny).*$/gim)?.join('\n') ?? ''];
  const entries: string[] = [];
  const visit = (node: unknown, trail: string, depth: number): void => {
    if (typeof node === 'string' && /carapace/i.test(node)) entries.push(`${trail}=${node}`);
    if (typeof node !== 'object' || node === null || depth > 12) return;
    const proxy = proxyIn(node as Record<string, unknown>);
    if (proxy) return void entries.push(`${trail}=${proxy}`);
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
