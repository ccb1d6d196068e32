import { messageOf } from '../core/text/display.ts';
import type { Diagnostic } from '../hosts/shared/diagnostics.ts';
import { fault, warning } from '../hosts/shared/diagnostics.ts';
import type { SettingsFile } from '../hosts/shared/host-settings.ts';
import { isRunnable } from '../hosts/shared/paths.ts';
import { isWrapping, serversIn, wrapArguments, wrapsByDefault } from './clients.ts';
import { installCommand, type LoadedHost } from './hosts.ts';
import { readReceipts } from './receipts.ts';
import type { Server } from './wrapping.ts';

export interface ServerExamination {
  /** Empty for a host that relies on its hooks alone. */
  readonly servers: readonly Server[];
  readonly findings: readonly Diagnostic[];
}

export function examineServers(host: LoadedHost, home: string): ServerExamination {
  const files = host.files(home);
  const isWritten = ({ path, servers }: SettingsFile): boolean =>
    servers !== undefined && path in readReceipts(home, host.name);
  const wasWrapped = wrapsByDefault(host) && files.some(isWritten);
  try {
    const servers = files.flatMap(serversIn);
    if (!isWrapping(host, servers)) return { servers: [], findings: [] };
    return { servers, findings: serverDiagnostics(host, servers, wasWrapped) };
  } catch (error) {
    const unreadable = wasWrapped ? fault : warning;
    const finding = unreadable('settings-unreadable', messageOf(error), 'Mend the file, and run doctor again.');
    // For any other host, the check of its hooks reads the same files, and reports this.
    return { servers: [], findings: wrapsByDefault(host) ? [finding] : [] };
  }
}

function serverDiagnostics(host: LoadedHost, servers: readonly Server[], wasWrapped: boolean): Diagnostic[] {
  const fix = `Run ${installCommand(host, wrapArguments(host))}.`;
  const launchers = new Set(servers.flatMap(({ launcher }) => launcher ?? []));
  const gone = [...launchers]
    .filter((launcher) => !isRunnable(launcher))
    .map((launcher) => fault('launcher-gone', `Wrapped servers cannot start: ${launcher} is gone.`, fix));
  const names = servers.filter(({ state }) => state === 'unwrapped').map(({ name }) => name);
  if (names.length === 0) return gone;
  return wasWrapped && launchers.size === 0
    ? [fault('proxy-missing', `Carapace no longer stands in front of ${names.join(', ')}.`, fix)]
    : [...gone, warning('server-unwrapped', `Not behind the proxy: ${names.join(', ')}.`, fix)];
}
