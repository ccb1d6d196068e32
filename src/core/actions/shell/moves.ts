import { posix } from 'node:path';
import { isWithin } from '../context.ts';
import { fitsPath, hasWildcard } from '../wildcards.ts';

/** The most moves that count as having emptied a folder. With more, the rest are taken to be still there. */
const MAX_SPARED = 32;

/** What one command has moved so far. Each path is absolute, and may be a pattern. */
export class Moves {
  /** The folders that the command has made. */
  readonly madeFolders = new Set<string>();
  /** Maps each destination to where its content was when the command began. */
  readonly #origins = new Map<string, string>();
  readonly #vacated = new Set<string>();

  get size(): number {
    return this.#origins.size;
  }

  /** Records a move, and returns the origin of what an earlier move had put at the destination. */
  add(from: string, to: string, isSureToWork: boolean): string | undefined {
    const displaced = this.#origins.get(to);
    const origin = this.#origins.get(from) ?? from;
    this.#origins.delete(from);
    this.#origins.set(to, origin);
    if (isSureToWork && from !== to) this.#vacated.add(from);
    return displaced === origin ? undefined : displaced;
  }

  /** The origins of what has been moved into a folder, or to a name that a pattern fits. */
  broughtInto(path: string, recursive: boolean): string[] {
    const pattern = hasWildcard(path) ? `${path}${recursive ? '/**' : ''}` : undefined;
    const isReached = (to: string): boolean =>
      pattern === undefined
        ? recursive && isWithin(to, path)
        : fitsPath(pattern, to) || (hasWildcard(to) && fitsPath(to, path));
    return [...this.#origins].flatMap(([to, origin]) => (to !== path && isReached(to) ? origin : []));
  }

  /** What has been moved out of a folder, or out of the folder of a pattern. */
  takenOutOf(path: string): string[] {
    const folder = hasWildcard(path) ? posix.dirname(path) : path;
    return [...this.#vacated].filter((from) => isWithin(from, folder)).slice(0, MAX_SPARED);
  }
}
