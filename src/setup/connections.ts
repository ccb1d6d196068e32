import type { Table } from '../config/documents/tree.ts';
import type { Host } from '../hosts/host.ts';
import { HOSTS, MCP_CLIENTS } from '../hosts/index.ts';
import { type Diagnostic, fault, warning } from '../hosts/shared/diagnostics.ts';
import { findHandler } from '../hosts/shared/hook-entries.ts';
import { isRunnable, launcherPath, shellWord } from '../hosts/shared/paths.ts';
import type { Home } from '../store/home.ts';
import { OTHER_CLIENT } from '../store/installed-files.ts';
import type { LatestSession } from '../store/latest-sessions.ts';
import { clientAt } from './clients.ts';
import { driftDiagnostics, findHooks, installDiagnostics, reinstall, unreadable } from './examine.ts';
import { launcherDiagnostics } from './examine-launcher.ts';
import { examineServers } from './examine-servers.ts';
import { isInstalled, type LoadedHost } from './hosts.ts';
import { profilesOf } from './profiles.ts';
import { readReceipts } from './receipts.ts';

/** How one host or client on this machine is connected, as its files show it. */
export interface Connection {
  readonly name: string;
  readonly title: string;
  readonly isConnected: boolean;
  /** What is wrong with a connection that the user has made. A host that was never connected has none. */
  readonly problems: readonly Diagnostic[];
}

export interface Connections {
  readonly hosts: readonly Connection[];
  /** What is wrong with the launcher that all of them start. */
  readonly launcher: readonly Diagnostic[];
}

interface Found extends Connection {
  readonly host: LoadedHost;
}

/**
 * Reads the settings of every host and client on this machine. Unlike `doctor` it starts no process, so it can run every few
 * seconds. A project can switch hooks off, so those in `cwd` and in each host's latest folder are read too.
 */
export function readConnections(home: Home, cwd: string, sessions: readonly LatestSession[]): Connections {
  const found = [
    ...HOSTS.flatMap(
      (host) =>
        readHost(
          host,
          home.dir,
          cwd,
          sessions.find(({ agent }) => agent === host.name),
        ) ?? [],
    ),
    ...foundClients(home.dir).map((client) => readClient(client, home.dir)),
  ];
  const connected = found.find(({ isConnected }) => isConnected);
  return {
    hosts: found.map(({ host: _host, ...connection }) => connection),
    launcher: connected ? launcherFaults(home, connected.host) : [],
  };
}

/** The clients without hooks that are on this machine. */
export function foundClients(home: string): LoadedHost[] {
  const others = Object.keys(readReceipts(home, OTHER_CLIENT)).map(clientAt);
  const known = MCP_CLIENTS.map((client) => profilesOf(client, home));
  return [...known.flatMap(({ current, remembered }) => [current, ...remembered]), ...others].filter((client) =>
    isInstalled(client, home),
  );
}

function readHost(host: Host, home: string, cwd: string, session: LatestSession | undefined): Found | undefined {
  const { current, remembered } = profilesOf(host, home);
  const folders = [...new Set([cwd, session?.folder ?? cwd])];
  const lastCall = session?.door === host.name ? session.lastAt : 0;
  const profiles = [current, ...remembered].map((profile) => {
    const { installed, wasConnected, settings, findings } = findHooks(profile, home);
    // Hooks that lead to another Carapace home say nothing about this one.
    const isConnected = settings !== undefined && (wasConnected || JSON.stringify(settings).includes(`${home}/`));
    const problems = isConnected
      ? hookProblems(profile, settings, home, folders, lastCall)
      : wasConnected
        ? findings
        : [];
    if (!profile.wrapsByDefault) return { installed, isConnected, problems };
    const proxied = readClient(profile, home);
    return { installed, isConnected: isConnected || proxied.isConnected, problems: [...problems, ...proxied.problems] };
  });
  if (!profiles.some(({ installed, problems }) => installed || problems.length > 0)) return undefined;
  const problems = new Map(profiles.flatMap((profile) => profile.problems).map((found) => [found.problem, found]));
  const isConnected = profiles.some((profile) => profile.isConnected);
  return { host: current, name: host.name, title: host.title, isConnected, problems: [...problems.values()] };
}

function hookProblems(
  host: LoadedHost,
  settings: Table,
  home: string,
  folders: readonly string[],
  lastCall: number,
): Diagnostic[] {
  try {
    const faults = [
      ...installDiagnostics(host, settings, home),
      ...folders.flatMap((folder) => host.obstacles(folder)),
      ...(host.skippedHooks?.(settings, lastCall) ?? []),
      ...driftDiagnostics(host, host.files(home)[0]),
    ].filter(isFault);
    return faults.length > 0 ? faults : changedHooks(host, settings, home);
  } catch (error) {
    return [unreadable(error)];
  }
}

/** Besides the gate, the hooks bring prompts and results, which provenance and undo need. Only `doctor` can try a changed one. */
function changedHooks(host: LoadedHost, settings: Table, home: string): Diagnostic[] {
  if (!host.commandHooks) return [];
  const [{ path, entries }] = host.files(home);
  const asInstalled = entries.reduce<Table>((table, entry) => entry.add(table), {});
  const commandIn = (table: Table, event: string): unknown => findHandler(table, host.name, event)?.handler.command;
  const changed = [host.commandHooks.gate, ...Object.keys(host.commandHooks.events)].filter(
    (event) => commandIn(settings, event) !== commandIn(asInstalled, event),
  );
  const problem = `These hooks in ${path} are gone or changed: ${changed.join(', ')}.`;
  return changed.length > 0 ? [warning('hook-changed', problem, reinstall(host))] : [];
}

function readClient(client: LoadedHost, home: string): Found {
  const { servers, findings } = examineServers(client, home);
  const isConnected = servers.some(({ launcher }) => launcher !== undefined);
  return { host: client, name: client.name, title: client.title, isConnected, problems: findings.filter(isFault) };
}

function launcherFaults(home: Home, host: LoadedHost): Diagnostic[] {
  const path = launcherPath(home.dir);
  try {
    const faults = launcherDiagnostics(home, host).filter(isFault);
    if (faults.length > 0 || isRunnable(path)) return faults;
    return [fault('launcher', `${path} cannot be run.`, `Run \`chmod 700 ${shellWord(path)}\`.`)];
  } catch (error) {
    return [unreadable(error)];
  }
}

export function isFault({ severity }: Diagnostic): boolean {
  return severity === 'fault';
}
