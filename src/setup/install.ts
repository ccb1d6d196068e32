import { existsSync, mkdirSync, mkdtempSync, statSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { parseDocument, readBytes } from '../config/documents/document.ts';
import { messageOf } from '../core/text/display.ts';
import { Refusal } from '../core/text/refusal.ts';
import { recordAdmin } from '../engine/admin-log.ts';
import { CLI_ENTRY } from '../engine/build.ts';
import type { Runtime } from '../engine/runtime.ts';
import type { Host } from '../hosts/host.ts';
import { HOSTS, MCP_CLIENTS } from '../hosts/index.ts';
import type { Diagnostic } from '../hosts/shared/diagnostics.ts';
import type { SettingsFile } from '../hosts/shared/host-settings.ts';
import { launcherPath } from '../hosts/shared/paths.ts';
import { stopResident } from '../resident/control.ts';
import { type Home, locateHome, removeOldCaches } from '../store/home.ts';
import { receiptsPath } from '../store/installed-files.ts';
import { applyChanges, type FileChange, planAdding, planRemoving, removeEmptyFolders } from './changes.ts';
import { clientAt, hasServersToWrap, isClient, isWrapping, serversIn } from './clients.ts';
import type { LoadedHost } from './hosts.ts';
import { isInstalled, loadHosts } from './hosts.ts';
import { type LaunchTarget, launcherText, writeLauncher } from './launcher.ts';
import { copyPlugin, isPluginCurrent, removePlugin } from './plugin-copy.ts';
import { profilesOf } from './profiles.ts';
import { hashOf, type Receipt, readReceipts, writeReceipts } from './receipts.ts';
import { type Step, stepOf } from './shown-change.ts';
import { type Server, surveyServers, wrappingEntry } from './wrapping.ts';

export type { Diagnostic, Server };
export type Direction = 'install' | 'uninstall';

/** A host by its name, or any MCP client by its settings file. */
export interface Target {
  readonly name?: string | undefined;
  readonly config?: string | undefined;
  /** Whether to also wrap the MCP servers of a host that has hooks. By default, the host's `wrapsByDefault` decides. */
  readonly proxy?: boolean | undefined;
}

/** What connecting or disconnecting a host would do. Building a plan changes nothing, and does not create the home. */
export interface Plan {
  readonly direction: Direction;
  readonly host: LoadedHost;
  readonly home: Home;
  readonly changes: readonly FileChange[];
  /** Empty when there is nothing to do. */
  readonly steps: readonly Step[];
  /** The host's MCP servers as they will be afterwards. Empty if the plan does not touch them. */
  readonly servers: readonly Server[];
  /** Whether the host would never call Carapace: it has no hooks, and no wrapped server. */
  readonly isIdle: boolean;
  /** Whether it uninstalls a host from whose settings Carapace is already gone. Its receipt keeps health red until then. */
  readonly isOnlyReceipt: boolean;
}

/** Returns the names of the given hosts that are installed on this machine. */
export function installedAmong(hosts: readonly Host[]): string[] {
  return loadHosts(hosts)
    .filter((host) => isInstalled(host, locateHome().dir))
    .map(({ name }) => name);
}

/** Returns the names of the hosts and clients on this machine whose MCP servers `install` would wrap. */
export function withServersToWrap(): string[] {
  return loadHosts([...HOSTS, ...MCP_CLIENTS])
    .filter((host) => hasServersToWrap(host, locateHome().dir))
    .map(({ name }) => name);
}

function launchTarget(home: Home): LaunchTarget {
  return { home: home.dir, node: process.execPath, entry: CLI_ENTRY };
}

/**
 * The profiles that a command is about. That is the one that the environment chooses, but an `uninstall` with no
 * variable set covers each one in which `install` wrote.
 */
export function profilesFor(direction: Direction, { name, config }: Target): LoadedHost[] {
  if (config !== undefined) return [otherClient(resolve(config))];
  const host = [...HOSTS, ...MCP_CLIENTS].find((candidate) => candidate.name === name);
  if (!host) throw new Refusal(`There is no host "${name}".`);
  const { current, isChosen, remembered } = profilesOf(host, locateHome().dir);
  return direction === 'uninstall' && !isChosen ? [...remembered, current] : [current];
}

export function planFor(direction: Direction, host: LoadedHost, target: Target): Plan {
  const home = locateHome();
  try {
    const files = host.files(home.dir);
    if (direction === 'install' && isClient(host) && !readBytes(files[0].path))
      throw new Refusal(`There is no ${files[0].path}, so there are no MCP servers to guard.`);
    if (direction === 'install' && target.proxy && !files.some(({ servers }) => servers))
      throw new Refusal(
        `--proxy cannot wrap the MCP servers of ${host.title}. Its hooks check their calls without it.`,
      );
    const found = files.flatMap(serversIn);
    const wraps = direction === 'uninstall' || isWrapping(host, found, target.proxy);
    const receipts = readReceipts(home.dir, host.name);
    const changes = files
      .map((file) => (wraps ? withWrapping(file, home) : file))
      .flatMap((file) => (direction === 'install' ? planAdding(file) : planRemoving(file, receipts[file.path])));
    const servers = wraps ? changedServers(files, changes) : [];
    const isIdle = isClient(host) && !servers.some(({ launcher }) => launcher);
    const isOnlyReceipt =
      direction === 'uninstall' && changes.length === 0 && files.some(({ path }) => path in receipts);
    const receiptSteps: Step[] = isOnlyReceipt
      ? [{ verb: 'edit', path: receiptsPath(home.dir, host.name), settings: [] }]
      : [];
    const steps = [...changes.map(stepOf), ...receiptSteps, ...(isIdle ? [] : homeSteps(direction, host, home))];
    return { direction, host, home, changes, steps, servers, isIdle, isOnlyReceipt };
  } catch (error) {
    throw new Refusal(`${messageOf(error)}\nNothing of ${host.title} was changed.`);
  }
}

function otherClient(path: string): LoadedHost {
  const known = loadHosts([...HOSTS, ...MCP_CLIENTS]);
  const owner = known.find((host) => host.files(locateHome().dir).some((file) => file.path === path));
  if (owner)
    throw new Refusal(`${path} belongs to ${owner.title}. Give its name, ${owner.name}, in place of --config.`);
  return clientAt(path);
}

function withWrapping(file: SettingsFile, home: Home): SettingsFile {
  const { servers, entries } = file;
  return servers ? { ...file, entries: [...entries, wrappingEntry(servers, launcherPath(home.dir))] } : file;
}

function changedServers(files: readonly SettingsFile[], changes: readonly FileChange[]): Server[] {
  return files.flatMap((file) => {
    const change = changes.find(({ path }) => path === file.path);
    if (!change || !file.servers) return serversIn(file);
    return surveyServers(parseDocument(file.path, file.format, change.after).value, file.servers);
  });
}

function homeSteps(direction: Direction, host: LoadedHost, home: Home): Step[] {
  const write = (path: string): Step => ({ verb: existsSync(path) ? 'edit' : 'create', path, settings: [] });
  const plugin = host.pluginFolder && join(home.dir, host.pluginFolder);
  // The launcher stays: a host that is still running goes on calling it, and would refuse every tool without it.
  if (direction === 'uninstall')
    return plugin && existsSync(plugin) && !servesOthers(host, home)
      ? [{ verb: 'delete', path: plugin, settings: [] }]
      : [];
  const launcher = launcherPath(home.dir);
  const isLauncherCurrent =
    String(readBytes(launcher)) === launcherText(launchTarget(home)) && (statSync(launcher).mode & 0o777) === 0o700;
  return [
    ...(isLauncherCurrent ? [] : [write(launcher)]),
    ...(plugin && !isPluginCurrent(basename(plugin), home.dir) ? [write(plugin)] : []),
  ];
}

/** Whether the host is also connected under another profile or config folder. */
function servesOthers(host: LoadedHost, home: Home): boolean {
  const paths = host.files(home.dir).map(({ path }) => path);
  return Object.keys(readReceipts(home.dir, host.name)).some((path) => !paths.includes(path) && existsSync(path));
}

/** Carries a plan out, and returns the folder of its backups, if it made any. */
export function applyPlan(plan: Plan): string | undefined {
  const backups = backUp(plan);
  if (plan.direction === 'install') connect(plan, backups);
  else disconnect(plan);
  return backups;
}

/** Ends the resident. The next hook of a host that is still connected starts another. */
export function endResident({ home }: Plan): void {
  stopResident(home.dir);
}

export function recordPlan(runtime: Runtime, { direction, host, steps }: Plan): void {
  const description = steps.map(({ verb, path }) => `${verb} ${path}`).join('; ');
  runtime.store.db.write(() => recordAdmin(runtime, `host_${direction}`, host.name, description));
}

function backUp({ direction, host, home, changes }: Plan): string | undefined {
  if (!changes.some(({ before }) => before)) return undefined;
  mkdirSync(home.backups, { recursive: true, mode: 0o700 });
  const folder = mkdtempSync(join(home.backups, `${new Date().toISOString().slice(0, 10)}-${direction}-${host.name}-`));
  for (const { path, before } of changes)
    if (before) writeFileSync(join(folder, basename(path)), before, { mode: 0o600, flush: true });
  return folder;
}

function connect({ host, home, changes }: Plan, backups: string | undefined): void {
  // The launcher is written first, so that no host reads a hook whose command does not exist yet.
  writeLauncher(launchTarget(home));
  removeOldCaches(home);
  if (host.pluginFolder) copyPlugin(host.pluginFolder, home.dir);
  const madeFolders = applyChanges(changes);
  const receipts: Record<string, Receipt> = { ...readReceipts(home.dir, host.name) };
  for (const { path, before, after } of changes) {
    const earlier = before && receipts[path];
    const written = hashOf(after) ?? null;
    const backup = before && backups ? join(backups, basename(path)) : null;
    receipts[path] = earlier
      ? { ...earlier, written: earlier.written === hashOf(before) ? written : null }
      : { backup, written, madeFolder: madeFolders.get(path) };
  }
  writeReceipts(home.dir, host.name, receipts);
}

function disconnect({ host, home, changes }: Plan): void {
  applyChanges(changes);
  if (host.pluginFolder && !servesOthers(host, home)) removePlugin(host.pluginFolder, home.dir);
  const receipts: Record<string, Receipt> = { ...readReceipts(home.dir, host.name) };
  for (const { path } of host.files(home.dir)) {
    const madeFolder = receipts[path]?.madeFolder;
    if (madeFolder) removeEmptyFolders(path, madeFolder);
    delete receipts[path];
  }
  writeReceipts(home.dir, host.name, receipts);
}
