import { posix } from 'node:path';
import { isWithin } from '../context.ts';
import { fitsPath, hasWildcard } from '../wildcards.ts';

/** The most moves that count as having emptied a folder. With more, the rest are taken to be still there. */
const MAX_SPARED = 32;

/** What one command has moved and copied so far. Each path is absolute, and may be a pattern. */
export class Moves {
  /** The folders that the command has made. */
  readonly madeFolders = new Set<string>();
  /** Maps each destination to where its content was when the command began. */
  readonly #origins = new Map<string, string>();
  /** Maps each original to its copy. */
  readonly #copies = new Map<string, string>();
  readonly #vacated = new Set<string>();

  get size(): number {
    return this.#origins.size + this.#copies.size + this.#vacated.size;
  }

  /** Records a move, and returns the origin of what an earlier move had put at the destination. */
  addMove(from: string, to: string, isSureToWork: boolean): string | undefined {
    const displaced = this.#origins.get(to);
    const origin = this.#origins.get(from) ?? from;
    this.#origins.delete(from);
    this.#origins.set(to, origin);
    if (isSureToWork) this.#vacated.add(from);
    if (origin === to) this.#vacated.delete(to);
    return displaced === origin ? undefined : displaced;
  }

  addCopy(from: string, to: string): void {
    // On many disks, names that differ only in case are one file.
    if (!isWithin(to.toLowerCase(), from.toLowerCase())) this.#copies.set(from, to);
  }

  isVacated(path: string): boolean {
    return this.#vacated.has(path);
  }

  isCopied(path: string): boolean {
    return this.#copies.has(path);
  }

  /**
   * Records a deletion. Returns what it `spares`, because that is now elsewhere, and the origins of what was `brought`
   * into its reach. Deleting the original of a copy makes that copy a move.
   */
  delete(path: string, recursive: boolean): { spares: string[]; brought: string[] } {
    const pattern = hasWildcard(path) ? `${path}${recursive ? '/**' : ''}` : undefined;
    const isReached = (inner: string): boolean =>
      pattern === undefined
        ? isWithin(inner, path)
        : inner === path || fitsPath(pattern, inner) || (hasWildcard(inner) && fitsPath(inner, path));
    for (const [from, to] of this.#copies) {
      if (!isReached(from) && !isReached(to)) continue;
      this.#copies.delete(from);
      if (!isReached(to)) this.addMove(from, to, true);
    }
    const folder = pattern === undefined ? path : posix.dirname(path);
    const brought = new Set([...this.#origins].flatMap(([to, origin]) => (isReached(to) ? origin : [])));
    const spares = [...this.#vacated].filter((from) => isWithin(from, folder) && !brought.has(from));
    return { spares: spares.slice(0, MAX_SPARED), brought: [...brought] };
  }
}
