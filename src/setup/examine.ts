import { readDocument } from '../config/documents/document.ts';
import { at, isSame, type Table } from '../config/documents/tree.ts';
import { messageOf } from '../core/text/display.ts';
import { CODEX } from '../hosts/codex.ts';
import { trustFindings } from '../hosts/codex-trust.ts';
import { findHandler, GATE_SECONDS, type HookDialect } from '../hosts/hook-entries.ts';
import { type Diagnostic, fault, type Host, type SettingsFile, warning } from '../hosts/host.ts';
import { isInstalled } from '../hosts/index.ts';
import { runCanary } from './canary.ts';
import { launcherPath, shellWord } from './launcher.ts';
import { isPluginCurrent, pluginFolder } from './plugin-copy.ts';
import { readReceipts } from './receipts.ts';

export interface Examination {
  readonly installed: boolean;
  readonly connected: boolean;
  /** Null where there is no hook command to run. */
  readonly canary: 'denied' | 'failed' | null;
  readonly findings: readonly Diagnostic[];
}

export interface Setting {
  readonly home: string;
  readonly packageDir: string;
  readonly cwd: string;
}

const reinstall = (host: string): string => `Run \`carapace install ${host}\`.`;

export async function examine(host: Host, setting: Setting): Promise<Examination> {
  const [main] = host.files(setting.home);
  const installed = isInstalled(host, setting.home);
  const wasConnected = main.path in readReceipts(setting.home, host.name);
  const unconnected = (...findings: Diagnostic[]): Examination => ({
    installed,
    connected: false,
    canary: null,
    findings,
  });
  try {
    const settings = readDocument(main.path, main.format).value;
    if (main.entries.some((entry) => entry.holds === 'list' && !isSame(entry.remove(settings, {}), settings)))
      return { installed, connected: true, ...(await examineConnected(host, settings, setting)) };
  } catch (error) {
    return unconnected(fault('settings-unreadable', messageOf(error), 'Mend the file, and run doctor again.'));
  }
  if (wasConnected)
    return unconnected(fault('hook-missing', `Carapace is gone from ${main.path}.`, reinstall(host.name)));
  if (!installed) return unconnected();
  return unconnected(warning('not-connected', `${host.title} is not guarded.`, reinstall(host.name)));
}

async function examineConnected(
  host: Host,
  settings: Table,
  setting: Setting,
): Promise<Pick<Examination, 'canary' | 'findings'>> {
  const { home, cwd } = setting;
  const files = host.files(home);
  const command = host.hooks
    ? findHandler(settings, host.name, host.hooks.gate)?.handler.command
    : `${shellWord(launcherPath(home))} hook ${host.name}`;
  const failure = typeof command === 'string' ? runCanary(host, command, cwd) : undefined;
  const findings = [
    ...(host.hooks ? gateFindings(host.hooks, settings) : pluginFindings(host, settings, setting)),
    ...(failure ? [fault('canary', `The hook did not deny a test call: ${failure}`, reinstall(host.name))] : []),
    ...host.obstacles(cwd),
    ...(host === CODEX ? await trustFindings(settings, cwd) : []),
    ...files.flatMap((file) => driftFindings(host, file)),
  ];
  return { canary: command === undefined ? null : failure ? 'failed' : 'denied', findings };
}

function gateFindings({ host, gate, gateKeys, unitsPerSecond }: HookDialect, settings: Table): Diagnostic[] {
  const found = findHandler(settings, host, gate);
  if (!found) return [fault('hook-missing', `There is no ${gate} hook, so no call is checked.`, reinstall(host))];
  const { group, handler } = found;
  const isClosed = gateKeys.onFailure ? handler.onFailure === 'block' : /exit 2; \}$/.test(String(handler.command));
  const remedy = gateKeys.onFailure ? '"onFailure": "block"' : 'its `|| { …; exit 2; }` ending';
  const faults: [isFaulty: boolean, id: string, problem: string][] = [
    [!isClosed, 'fails-open', `lacks ${remedy}, so a call runs if Carapace fails`],
    [handler.async === true, 'fails-open', 'is async, so no call waits for it'],
    [
      ![undefined, '', '*', '.*'].includes(group.matcher as string) || 'if' in handler,
      'hook-narrowed',
      'sees only some tools',
    ],
    [
      Number(handler.timeout ?? 0) < GATE_SECONDS * unitsPerSecond,
      'hook-timeout',
      `needs a timeout of ${GATE_SECONDS} s`,
    ],
  ];
  return faults
    .filter(([isFaulty]) => isFaulty)
    .map(([, id, problem]) => fault(id, `The ${gate} hook ${problem}.`, reinstall(host)));
}

function pluginFindings(host: Host, settings: Table, { home, packageDir }: Setting): Diagnostic[] {
  const stale = `${pluginFolder(home)} is not the plugin of this Carapace.`;
  const included = 'The config uses $include, and Carapace does not read the included files.';
  return [
    ...(isPluginCurrent(packageDir, home) ? [] : [fault('plugin-stale', stale, reinstall(host.name))]),
    ...(settings.$include || at(settings, ['plugins', '$include'])
      ? [warning('settings-included', included, 'See that `openclaw plugins list` shows carapace as loaded.')]
      : []),
  ];
}

/** Whatever `install` would write again. A plugin does not load without each of its settings. */
function driftFindings(host: Host, { path, format, entries }: SettingsFile): Diagnostic[] {
  const settings = readDocument(path, format).value;
  const keys = entries.filter((entry) => !isSame(entry.add(settings), settings)).map((entry) => entry.path.join('.'));
  if (keys.length === 0) return [];
  const finding = keys.some((key) => key.startsWith('plugins.')) ? fault : warning;
  return [finding('settings-changed', `${path} is not as installed, at ${keys.join(', ')}.`, reinstall(host.name))];
}
