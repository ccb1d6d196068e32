import { readdirSync, type Stats } from 'node:fs';
import { type BytePath, isUnderAny, parentOf, toFile } from './byte-path.ts';
import { isRebuildable } from './rebuildable.ts';
import { type Entry, type FileState, isUntouched, statsOf } from './state.ts';
import type { CheckpointStore } from './store.ts';

/** A path that is not as the last checkpoint saw it. */
export interface Difference {
  readonly path: BytePath;
  readonly kind: FileState['kind'];
  readonly stats: Stats | undefined;
}

export interface ScanOptions {
  /** Folders that are never looked into. */
  readonly excluded: readonly BytePath[];
  readonly maxEntries: number;
  /** Throws when the time is up. */
  checkTime(): void;
  /** Whether to try again to save a file that has no copy. */
  isWorthRetrying(entry: Entry): boolean;
}

export class TooManyFiles extends Error {}

/** What is known of one folder or file and all that is under it. It is a cache of the store, and catches up before each use. */
export class Tree {
  readonly root: BytePath;
  readonly #store: CheckpointStore;
  readonly #entries = new Map<BytePath, Entry & { readonly file: string | Buffer }>();
  #loaded: { readonly epoch: number; readonly generation: number } | undefined;

  constructor(store: CheckpointStore, root: BytePath) {
    this.#store = store;
    this.root = root;
  }

  get(path: BytePath): Entry | undefined {
    return this.#entries.get(path);
  }

  catchUp(): void {
    const { epoch, generation } = this.#store.totals;
    const after = this.#loaded?.epoch === epoch ? this.#loaded.generation : undefined;
    if (after === generation) return;
    if (after === undefined) this.#entries.clear();
    this.adopt(this.#store.entriesUnder(this.root, after), { epoch, generation });
  }

  /** Takes in rows that the store now holds. */
  adopt(entries: readonly Entry[], loaded: { readonly epoch: number; readonly generation: number }): void {
    for (const { path, kind, mode, blob, size, ino, mtime, ctime } of entries) {
      if (kind === 'none') this.#entries.delete(path);
      else this.#entries.set(path, { path, kind, mode, blob, size, ino, mtime, ctime, file: toFile(path) });
    }
    this.#loaded = loaded;
  }

  /**
   * Compares the disk with what is known, at the cost of one `lstat` for each path. A folder is listed only if it has changed, so it
   * comes after its contents: once it is stored, they must be too.
   */
  scan(options: ScanOptions): Difference[] {
    const found = new Map<BytePath, Difference>();
    const replaced = new Set<BytePath>();
    let count = this.#entries.size;
    const examine = (path: BytePath, stats: Stats | undefined, known?: Entry): void => {
      const names = stats?.isDirectory() ? this.#namesIn(path, known, options) : undefined;
      const kind = names
        ? 'folder'
        : stats?.isDirectory()
          ? 'skipped'
          : stats?.isFile()
            ? 'file'
            : stats?.isSymbolicLink()
              ? 'link'
              : 'none';
      for (const name of names ?? []) {
        const child = `${path}/${name}`;
        if (this.#entries.has(child)) continue;
        if (++count > options.maxEntries) throw new TooManyFiles();
        if (count % 64 === 0) options.checkTime();
        examine(child, statsOrNothing(toFile(child)));
      }
      if (kind === 'link' && known?.kind === 'folder') replaced.add(path);
      if (known || kind !== 'none') found.set(path, { path, kind, stats });
    };
    if (!this.#entries.has(this.root)) examine(this.root, statsOrNothing(toFile(this.root)));
    for (const entry of this.#entries.values()) {
      let stats: Stats | undefined;
      try {
        stats = statsOf(entry.file);
      } catch {
        // A folder above it cannot be entered now, which does not mean that it is gone.
        continue;
      }
      if (!stats || !isUntouched(entry, stats) || (entry.blob === null && options.isWorthRetrying(entry)))
        examine(entry.path, stats, entry);
    }
    // What seems to be under a folder that has become a link is somewhere else.
    if (replaced.size > 0) {
      for (const path of [...found.keys()]) if (isUnderAny(parentOf(path), replaced)) found.delete(path);
      for (const path of this.#entries.keys())
        if (isUnderAny(parentOf(path), replaced)) found.set(path, { path, kind: 'none', stats: undefined });
    }
    const all = [...found.values()];
    const folders = all.filter(({ kind }) => kind === 'folder').sort((a, b) => b.path.length - a.path.length);
    return [...all.filter(({ kind }) => kind !== 'folder'), ...folders];
  }

  /** Undefined for a folder that is skipped. That is decided once, or else its files would seem to come and go. */
  #namesIn(folder: BytePath, known: Entry | undefined, { excluded }: ScanOptions): string[] | undefined {
    if (known?.kind === 'skipped' || excluded.includes(folder)) return undefined;
    try {
      const names = readdirSync(toFile(folder), 'latin1');
      return known?.kind !== 'folder' && folder !== this.root && isRebuildable(folder, names) ? undefined : names;
    } catch {
      return known?.kind === 'folder' ? [] : undefined;
    }
  }
}

function statsOrNothing(file: string | Buffer): Stats | undefined {
  try {
    return statsOf(file);
  } catch {
    return undefined;
  }
}
