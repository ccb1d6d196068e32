import { join } from 'node:path';
import { readDocument } from '../config/documents/document.ts';
import { isSame, type Table } from '../config/documents/tree.ts';
import { messageOf } from '../core/text/display.ts';
import type { Diagnostic } from '../hosts/shared/diagnostics.ts';
import { fault, warning } from '../hosts/shared/diagnostics.ts';
import type { CommandHooks } from '../hosts/shared/hook-entries.ts';
import { findHandler, GATE_SECONDS } from '../hosts/shared/hook-entries.ts';
import type { SettingsFile } from '../hosts/shared/host-settings.ts';
import { launcherPath, shellWord } from '../hosts/shared/paths.ts';
import { runCanary } from './canary.ts';
import type { LoadedHost } from './hosts.ts';
import { installCommand, isInstalled } from './hosts.ts';
import { isPluginCurrent } from './plugin-copy.ts';
import { readReceipts } from './receipts.ts';

export interface Examination {
  readonly installed: boolean;
  readonly connected: boolean;
  /** Null where there is no hook command to run. */
  readonly canary: 'denied' | 'failed' | null;
  readonly findings: readonly Diagnostic[];
}

export interface Location {
  readonly home: string;
  readonly cwd: string;
}

export const reinstall = (host: LoadedHost): string => `Run ${installCommand(host)}.`;

export async function examine(host: LoadedHost, location: Location): Promise<Examination> {
  const { installed, settings, findings } = findHooks(host, location.home);
  const unconnected = { installed, connected: false, canary: null, findings };
  if (!settings) return unconnected;
  try {
    return { installed, connected: true, ...(await examineConnected(host, settings, location)) };
  } catch (error) {
    return { ...unconnected, findings: [unreadable(error)] };
  }
}

/** Looks for Carapace in the file that holds a host's hooks. Gives that file's `settings` if it is there, and `findings` if not. */
export function findHooks(
  host: LoadedHost,
  home: string,
): { installed: boolean; wasConnected: boolean; settings?: Table; findings: Diagnostic[] } {
  const [main] = host.files(home);
  const known = { installed: isInstalled(host, home), wasConnected: main.path in readReceipts(home, host.name) };
  try {
    const settings = readDocument(main.path, main.format).value;
    if (main.entries.some((entry) => entry.holds === 'list' && !isSame(entry.remove(settings, {}), settings)))
      return { ...known, settings, findings: [] };
  } catch (error) {
    return { ...known, findings: [unreadable(error)] };
  }
  const fix = `Run ${installCommand(host)}, or \`carapace uninstall ${host.name}\` if you meant that.`;
  if (known.wasConnected)
    return { ...known, findings: [fault('hook-missing', `Carapace is gone from ${main.path}.`, fix)] };
  const isProxied = host.wrapsByDefault && host.files(home).some(({ path }) => path in readReceipts(home, host.name));
  const problem = isProxied ? `Only the MCP servers of ${host.title} are guarded.` : `${host.title} is not guarded.`;
  const notGuarded = warning('not-connected', problem, reinstall(host));
  return { ...known, findings: known.installed ? [notGuarded] : [] };
}

export function unreadable(error: unknown): Diagnostic {
  return fault('settings-unreadable', messageOf(error), 'Mend the file, and run doctor again.');
}

/** What is wrong with a connected host's gate or plugin, as its files show it. */
export function installDiagnostics(host: LoadedHost, settings: Table, home: string): Diagnostic[] {
  const { commandHooks, pluginFolder } = host;
  return [
    ...(commandHooks ? gateDiagnostics(commandHooks, settings, reinstall(host)) : []),
    ...(pluginFolder ? pluginDiagnostics(host, pluginFolder, home) : []),
  ];
}

async function examineConnected(
  host: LoadedHost,
  settings: Table,
  location: Location,
): Promise<Pick<Examination, 'canary' | 'findings'>> {
  const { home, cwd } = location;
  const { commandHooks, canary } = host;
  const files = host.files(home);
  const command = commandHooks
    ? findHandler(settings, host.name, commandHooks.gate)?.handler.command
    : `${shellWord(launcherPath(home))} hook ${host.name}`;
  const failure = canary && typeof command === 'string' ? runCanary(canary, command, cwd) : undefined;
  const findings = [
    ...installDiagnostics(host, settings, home),
    ...(failure ? [fault('canary', `The hook did not deny a test call: ${failure}`, reinstall(host))] : []),
    ...host.obstacles(cwd),
    ...((await host.examine?.(settings, cwd)) ?? []),
    ...files.flatMap((file) => driftDiagnostics(host, file)),
  ];
  return { canary: command === undefined ? null : failure ? 'failed' : 'denied', findings };
}

function gateDiagnostics(
  { host, gate, gateKeys, gateSeconds = GATE_SECONDS, unitsPerSecond }: CommandHooks,
  settings: Table,
  fix: string,
): Diagnostic[] {
  const found = findHandler(settings, host, gate);
  if (!found) return [fault('hook-missing', `There is no ${gate} hook, so no call is checked.`, fix)];
  const { group, handler } = found;
  const [[key, value] = []] = Object.entries(gateKeys);
  const isClosed = key ? handler[key] === value : /exit 2; \}$/.test(String(handler.command));
  const remedy = key ? `"${key}": ${JSON.stringify(value)}` : 'its `|| { …; exit 2; }` ending';
  const faults: [isFaulty: boolean, id: string, problem: string][] = [
    [!isClosed, 'fails-open', `lacks ${remedy}, so a call runs if Carapace fails`],
    [handler.async === true, 'fails-open', 'is async, so no call waits for it'],
    [
      ![undefined, '', '*', '.*'].includes(group.matcher as string) || 'if' in handler,
      'hook-narrowed',
      'sees only some tools',
    ],
    [
      Number(handler.timeout ?? 0) < gateSeconds * unitsPerSecond,
      'hook-timeout',
      `needs a timeout of ${gateSeconds} s`,
    ],
  ];
  return faults
    .filter(([isFaulty]) => isFaulty)
    .map(([, id, problem]) => fault(id, `The ${gate} hook ${problem}.`, fix));
}

function pluginDiagnostics(host: LoadedHost, plugin: string, home: string): Diagnostic[] {
  if (isPluginCurrent(plugin, home)) return [];
  return [fault('plugin-stale', `${join(home, plugin)} is not the plugin of this Carapace.`, reinstall(host))];
}

/** Reports the settings that `install` would write again. A plugin needs all of its settings, so those are faults. */
export function driftDiagnostics(host: LoadedHost, { path, format, entries }: SettingsFile): Diagnostic[] {
  const settings = readDocument(path, format).value;
  const keys = entries.filter((entry) => !isSame(entry.add(settings), settings)).map((entry) => entry.path.join('.'));
  if (keys.length === 0) return [];
  const finding = keys.some((key) => key.startsWith('plugin')) ? fault : warning;
  return [finding('settings-changed', `${path} is not as installed, at ${keys.join(', ')}.`, reinstall(host))];
}
