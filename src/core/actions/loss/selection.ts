import { posix } from 'node:path';
import { type Disk, isWithin } from '../context.ts';
import { fitsPath, hasWildcard } from '../wildcards.ts';

/** The files that an action reaches. All of them are at or under `top`. */
export interface Selection {
  readonly top: string;
  takes(file: string): boolean;
  /** Whether a folder may hold a file that is taken. */
  enters(folder: string): boolean;
}

/** Selects a path or a pattern, and with `recursive` all that is inside a folder that it names. */
export function select(path: string, recursive: boolean, disk: Disk): Selection {
  const [top, rest] = splitAtWildcard(path, disk);
  if (rest.length === 0) return { top, takes: (file) => recursive || file === top, enters: () => recursive };
  const pattern = [...rest, ...(recursive ? ['**'] : [])];
  const anyDepthAt = pattern.includes('**') ? pattern.indexOf('**') : undefined;
  const below = (inner: string): string => inner.slice(top === '/' ? 1 : top.length + 1);
  return {
    top,
    takes: (file) => fitsPath(pattern.join('/'), below(file)),
    enters(folder) {
      const names = folder === top ? [] : below(folder).split('/').slice(0, anyDepthAt);
      const isShallow = anyDepthAt !== undefined || names.length < pattern.length;
      return isShallow && fitsPath(pattern.slice(0, names.length).join('/'), names.join('/'));
    },
  };
}

/** Leaves out what these paths or patterns name, with all that is inside it. */
export function without(selection: Selection, spared: readonly string[], disk: Disk): Selection {
  if (spared.length === 0) return selection;
  const isPattern = (path: string): boolean => hasWildcard(path) && disk.kindOf(path) === undefined;
  const isNamed = coveredBy(spared.filter((path) => !isPattern(path)));
  const patterns = spared.filter(isPattern).map((pattern) => select(pattern, true, disk));
  const isSpared = (path: string): boolean =>
    isNamed(path) || patterns.some(({ top, takes }) => path !== top && isWithin(path, top) && takes(path));
  return {
    top: selection.top,
    takes: (file) => selection.takes(file) && !isSpared(file),
    enters: (folder) => selection.enters(folder) && !isSpared(folder),
  };
}

/** Returns a test of whether a path is one of these, or inside one. */
export function coveredBy(paths: readonly string[]): (path: string) => boolean {
  const all = new Set(paths);
  return (path) => {
    for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1))
      if (all.has(path.slice(0, end))) return true;
    return false;
  };
}

/** The selected files that are on disk, as far as the disk's limit on listing allows. */
export function filesOf({ top, takes, enters }: Selection, disk: Disk): string[] {
  if (disk.kindOf(top) !== 'folder') return disk.kindOf(top) && takes(top) ? [top] : [];
  const files: string[] = [];
  const pending = [top];
  for (let folder = pending.pop(); folder !== undefined; folder = pending.pop()) {
    for (const { name, isFolder } of (enters(folder) && disk.entriesOf(folder)) || []) {
      const path = `${folder}/${name}`;
      if (isFolder) pending.push(path);
      else if (takes(path)) files.push(path);
    }
  }
  return files;
}

/** Splits a path before its first wildcard. A name such as `[id]` is no wildcard if it is on disk. */
export function splitAtWildcard(path: string, disk: Disk): [top: string, rest: string[]] {
  const names = path.split('/');
  const at = names.findIndex(
    (name, index) => hasWildcard(name) && disk.kindOf(names.slice(0, index + 1).join('/')) === undefined,
  );
  return at < 0 ? [path, []] : [names.slice(0, at).join('/') || '/', names.slice(at)];
}

/** The pattern for an exclusion in the style of `.gitignore`, where a bare name counts at any depth. */
export function anywhereIn(folder: string, exclusion: string): string {
  const name = exclusion.replace(/\/$/, '');
  return posix.join(folder, name.includes('/') ? '' : '**', name);
}
