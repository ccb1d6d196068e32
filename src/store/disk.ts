import {
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  type Stats,
  statSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Disk } from '../core/actions/context.ts';

const MAX_LINKS = 40;
const MAX_PATH_LENGTH = 4096;
const MAX_TEXT_BYTES = 1024 * 1024;
const MAX_ENTRIES_WALKED = 5000;
const MAX_GIT_RUNS = 24;

/** Gives one decision a view of the real disk. It caches answers and bounds the work that one command can cause. */
export function openDisk(): Disk {
  let gitRuns = 0;
  const realPath = memoiseByPath((path: string): string => followLinks(path, realPath, MAX_LINKS));
  const git = (folder: string, args: string[]): string | undefined =>
    gitRuns++ < MAX_GIT_RUNS ? runGit(folder, args) : undefined;
  return {
    realPath: (path) => (path.length > MAX_PATH_LENGTH || !path.startsWith('/') ? path : realPath(path)),
    kindOf(path) {
      const stats = lstat(path);
      return stats && (stats.isSymbolicLink() ? 'link' : stats.isDirectory() ? 'folder' : 'file');
    },
    list: memoiseByPath((folder) => orElse(() => readdirSync(folder), [])),
    readText: (path) =>
      orElse(
        () =>
          statSync(path).isFile() && statSync(path).size <= MAX_TEXT_BYTES ? readFileSync(path, 'utf8') : undefined,
        undefined,
      ),
    holdings(paths, since) {
      const root = workTreeOf(dirname(paths[0] ?? '/'));
      if (gitRuns >= MAX_GIT_RUNS) return 'older';
      const tracked = root && git(root, ['--literal-pathspecs', 'ls-files', '-z', '--', ...paths]);
      if (tracked) return 'tracked';
      const older = paths.filter((path) => holdsOlderFile(path, since));
      if (older.length === 0) return 'disposable';
      // A folder whose every file is ignored holds nothing that git would offer to add.
      const unignored =
        root &&
        git(root, [
          '--literal-pathspecs',
          'ls-files',
          '-z',
          '--others',
          '--exclude-standard',
          '--directory',
          '--no-empty-directory',
          '--',
          ...older,
        ]);
      return unignored === '' && tracked === '' ? 'disposable' : 'older';
    },
  };
}

export function workTreeOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : workTreeOf(dirname(folder));
}

function followLinks(path: string, realPath: (path: string) => string, linksLeft: number): string {
  const parent = dirname(path);
  if (parent === path) return path;
  const here = join(realPath(parent), basename(path));
  const stats = lstat(here);
  if (!stats?.isSymbolicLink()) return here;
  // Writing through a dangling link creates the file that it points to.
  const dangling = (): string =>
    linksLeft > 0
      ? followLinks(
          resolve(dirname(here), readlinkSync(here)),
          (folder) => orElse(() => realpathSync.native(folder), folder),
          linksLeft - 1,
        )
      : here;
  return orElse(() => realpathSync.native(here), undefined) ?? orElse(dangling, here);
}

/** Moving a file keeps its birth time, so older work does not become new by being moved into a new folder. */
function holdsOlderFile(start: string, since: number): boolean {
  const pending = [start];
  for (let seen = 0; seen < MAX_ENTRIES_WALKED; seen++) {
    const path = pending.pop();
    if (path === undefined) return false;
    const stats = lstat(path);
    const names = stats?.isDirectory() ? orElse(() => readdirSync(path), undefined) : [];
    // File times come from a coarser clock, which can be a few milliseconds behind.
    if (!stats || !names || (!stats.isDirectory() && (stats.birthtimeMs || stats.mtimeMs) < since - 10)) return true;
    for (const name of names.slice(0, MAX_ENTRIES_WALKED)) pending.push(join(path, name));
  }
  return true;
}

/** The repository may be an agent's work, so nothing in its config is allowed to run. */
function runGit(folder: string, args: string[]): string | undefined {
  const env = {
    PATH: process.env.PATH,
    HOME: process.env.HOME,
    XDG_CONFIG_HOME: process.env.XDG_CONFIG_HOME,
    GIT_OPTIONAL_LOCKS: '0',
  };
  // The module is loaded here because few decisions need it, and a top-level import would slow every hook.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const result = spawnSync('git', ['-c', 'core.fsmonitor=false', ...args], {
    cwd: folder,
    env,
    encoding: 'utf8',
    timeout: 2000,
    maxBuffer: 65_536,
  });
  // Output that overflows the buffer fails the run, but still shows that git listed something.
  return result.status === 0 || result.stdout ? result.stdout : undefined;
}

function lstat(path: string): Stats | undefined {
  return orElse(() => lstatSync(path, { throwIfNoEntry: false }), undefined);
}

function orElse<Value>(attempt: () => Value, fallback: Value): Value {
  try {
    return attempt();
  } catch {
    return fallback;
  }
}

function memoiseByPath<Value>(compute: (path: string) => Value): (path: string) => Value {
  let cache: Map<string, Value> | undefined;
  return (path) => {
    cache ??= new Map();
    if (!cache.has(path)) cache.set(path, compute(path));
    return cache.get(path) as Value;
  };
}
