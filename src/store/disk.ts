import { lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Disk } from '../actions/place.ts';

const MOST_LINKS = 40;
const LONGEST_PATH = 4096;

/** The real disk, as the core asks about it. */
export const realDisk: Disk = { realPath: (path) => (path.length > LONGEST_PATH ? path : realPath(path, MOST_LINKS)) };

function realPath(path: string, linksLeft: number): string {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    // Writing through a dangling link creates the file that it points to.
    if (stats?.isSymbolicLink() && linksLeft > 0) {
      return realPath(resolve(realpathSync.native(dirname(path)), readlinkSync(path)), linksLeft - 1);
    }
    if (stats) return realpathSync.native(path);
  } catch {
    // What cannot be looked at is judged by its nearest parent that can.
  }
  const parent = dirname(path);
  return parent === path ? path : join(realPath(parent, linksLeft), basename(path));
}
