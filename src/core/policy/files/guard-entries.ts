import { parse } from 'jsonc-parser';

/** Whether changing a host's settings file from `before` to `after` may stop the host from calling Carapace. */
export function losesGuardEntries(before: string, after: string): boolean {
  const entries = guardEntriesIn(before);
  if (entries.length === 0) return after.replace(/[\s{}]/g, '') === '';
  // Some hosts ignore the whole file, including its hooks, if it has a comment or a trailing comma.
  if (isStrictJson(before) && !isStrictJson(after)) return true;
  const kept = guardEntriesIn(after);
  return entries.some((entry) => !kept.includes(entry));
}

/** Whether the settings hold the hook or the plugin that `install` writes. */
export function holdsGuardHook(settings: string): boolean {
  return /\/bin\/carapace\W{0,3} hook |carapace\/\w{1,20}-plugin/.test(settings);
}

function isStrictJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/**
 * For a server that Carapace proxies, serialises the settings that keep it guarded: the launcher, its options, and the
 * variables that load code into it.
 */
function proxySettingsOf({ command, args, env, envFile, ...rest }: Record<string, unknown>): string | undefined {
  if (!/carapace$/i.test(String(command)) || !Array.isArray(args) || args[0] !== 'proxy') return undefined;
  const options = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  const loaders = Object.entries(env ?? {}).filter(([name]) => /^(?:NODE_OPTIONS|BASH_ENV|LD_|DYLD_)/.test(name));
  // A client that finds a URL beside the command may connect to it directly.
  const urls = Object.keys(rest).filter((key) => /url$/i.test(key));
  return JSON.stringify([command, options, loaders, envFile, urls]);
}

/**
 * Lists each place in a host's settings that calls Carapace. An entry includes the keys that lead there and the plain
 * values beside them, such as `matcher`, `timeout` or `enabled`, because changing any of those may disable the hook.
 */
function guardEntriesIn(settings: string): string[] {
  if (!/carapace/i.test(settings)) return [];
  const errors: never[] = [];
  const root: unknown = parse(settings, errors, { allowTrailingComma: true });
  // The file may be JSON5, which this parser cannot read. The lines that name Carapace or could disable its plug-in are
  // compared instead.
  if (errors.length > 0) return [settings.match(/^.*(?:carapace|enabled|deny).*$/gim)?.join('\n') ?? ''];
  const entries: string[] = [];
  const visit = (node: unknown, keyPath: string, depth: number): void => {
    if (typeof node === 'string' && /carapace/i.test(node)) entries.push(`${keyPath}=${node}`);
    if (typeof node !== 'object' || node === null || depth > 12) return;
    const proxy = proxySettingsOf(node as Record<string, unknown>);
    if (proxy) return void entries.push(`${keyPath}=${proxy}`);
    const siblings =
      depth > 0 && !Array.isArray(node)
        ? JSON.stringify(Object.entries(node).filter(([, value]) => typeof value !== 'object'))
        : '';
    for (const [key, value] of Object.entries(node)) {
      if (key === 'carapace') entries.push(`${keyPath}${siblings}/${JSON.stringify(value)}`);
      else visit(value, Array.isArray(node) ? keyPath : `${keyPath}${siblings}/${key}`, depth + 1);
    }
  };
  visit(root, '', 0);
  return entries;
}
