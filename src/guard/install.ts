import { existsSync, mkdirSync, mkdtempSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { applyChanges, type FileChange, planAdding, planRemoving, removeEmptyFolders } from '../hosts/changes.ts';
import { readBytes } from '../hosts/document.ts';
import type { Finding, Host } from '../hosts/host.ts';
import { HOSTS, isInstalled } from '../hosts/index.ts';
import { type LaunchTarget, launcherPath, launcherText, writeLauncher } from '../hosts/launcher.ts';
import { copyPlugin, isPluginCurrent, pluginFolder, removePlugin } from '../hosts/plugin-copy.ts';
import { hashOf, type Receipt, readReceipts, writeReceipts } from '../hosts/receipts.ts';
import { type Difference, differences, formatPath, isTable } from '../hosts/tree.ts';
import { type Home, locateHome } from '../store/home.ts';
import { messageOf } from '../text/display.ts';
import { Refusal } from '../text/refusal.ts';
import { CLI_ENTRY, PACKAGE_DIR } from './build.ts';
import { recordAdmin } from './log.ts';
import type { Runtime } from './runtime.ts';

export type { Finding };
export type Direction = 'install' | 'uninstall';

/** A change to one file or folder, as the user is shown it. */
export interface Step {
  readonly verb: 'create' | 'edit' | 'delete';
  readonly path: string;
  readonly settings: readonly { sign: '+' | '-'; key: string; value: unknown }[];
}

/** What connecting or disconnecting a host would do. Making one changes nothing, and creates no home. */
export interface Plan {
  readonly direction: Direction;
  readonly host: Host;
  readonly home: Home;
  readonly changes: readonly FileChange[];
  /** Empty when there is nothing to do. */
  readonly steps: readonly Step[];
}

export function installedHosts(): string[] {
  return HOSTS.filter((host) => isInstalled(host, locateHome().dir)).map(({ name }) => name);
}

function launchTarget(home: Home): LaunchTarget {
  return { home: home.dir, node: process.execPath, entry: CLI_ENTRY };
}

export function planFor(direction: Direction, name: string): Plan {
  const host = HOSTS.find((one) => one.name === name);
  if (!host) throw new Refusal(`There is no host "${name}".`);
  const home = locateHome();
  const receipts = readReceipts(home.dir, name);
  try {
    const changes = host
      .files(home.dir)
      .flatMap((file) => (direction === 'install' ? planAdding(file) : planRemoving(file, receipts[file.path])));
    return { direction, host, home, changes, steps: [...changes.map(stepOf), ...homeSteps(direction, host, home)] };
  } catch (error) {
    throw new Refusal(`${messageOf(error)}\nNothing of ${host.title} was changed.`);
  }
}

function homeSteps(direction: Direction, host: Host, home: Home): Step[] {
  const write = (path: string): Step => ({ verb: existsSync(path) ? 'edit' : 'create', path, settings: [] });
  const plugin = pluginFolder(home.dir);
  // The launcher stays: a host that is still running goes on calling it, and would refuse every tool without it.
  if (direction === 'uninstall')
    return !host.hooks && existsSync(plugin) && !servesOthers(host, home)
      ? [{ verb: 'delete', path: plugin, settings: [] }]
      : [];
  const launcher = launcherPath(home.dir);
  const isLauncherCurrent =
    String(readBytes(launcher)) === launcherText(launchTarget(home)) && (statSync(launcher).mode & 0o777) === 0o700;
  return [
    ...(isLauncherCurrent ? [] : [write(launcher)]),
    ...(host.hooks || isPluginCurrent(PACKAGE_DIR, home.dir) ? [] : [write(plugin)]),
  ];
}

/** Whether the host is also connected under another profile or config folder. */
function servesOthers(host: Host, home: Home): boolean {
  const paths = host.files(home.dir).map(({ path }) => path);
  return Object.keys(readReceipts(home.dir, host.name)).some((path) => !paths.includes(path));
}

function stepOf({ path, before, after, differences: steps }: FileChange): Step {
  const settings = steps
    .flatMap(spelledOut)
    .flatMap(({ path: key, before: was, after: now }) => [
      ...(was === undefined ? [] : [{ sign: '-' as const, key: formatPath(key), value: was }]),
      ...(now === undefined ? [] : [{ sign: '+' as const, key: formatPath(key), value: now }]),
    ]);
  return { verb: before ? (after ? 'edit' : 'delete') : 'create', path, settings };
}

/** A whole section, added or removed, as one line for each of its keys. */
function spelledOut(step: Difference): Difference[] {
  const { path, before = {}, after = {} } = step;
  return path.length === 1 && isTable(before) && isTable(after) ? differences(before, after, path) : [step];
}

/** Carries a plan out, and returns the folder of its backups, if it made any. */
export function applyPlan(plan: Plan): string | undefined {
  const backups = backUp(plan);
  if (plan.direction === 'install') connect(plan, backups);
  else disconnect(plan);
  return backups;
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
  // First, so that no host ever reads a hook whose command is not there yet.
  writeLauncher(launchTarget(home));
  if (!host.hooks) copyPlugin(PACKAGE_DIR, home.dir);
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
  if (!host.hooks && !servesOthers(host, home)) removePlugin(home.dir);
  const receipts: Record<string, Receipt> = { ...readReceipts(home.dir, host.name) };
  for (const { path } of host.files(home.dir)) {
    const madeFolder = receipts[path]?.madeFolder;
    if (madeFolder) removeEmptyFolders(path, madeFolder);
    delete receipts[path];
  }
  writeReceipts(home.dir, host.name, receipts);
}
