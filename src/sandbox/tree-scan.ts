import { type Dirent, readdirSync, realpathSync, statSync } from 'node:fs';
import type { Entry } from './backend.ts';

/** `enter`: look inside this folder. Any other label marks a find, which is not looked into. */
export type Sorter<Label> = (path: string, isFolder: boolean) => Label | 'enter' | undefined;

interface Listing<Label> {
  readonly changedAt: number;
  readonly finds: readonly { path: string; label: Label }[];
  readonly folders: readonly string[];
}

/** A folder that changed this lately may change again within the same tick of the disk's clock. */
const UNSETTLED_MS = 20;

/** Walks a tree before every command, so it lists again only the folders that have changed. */
export class TreeScan<Label extends string> {
  /** What the last walk found. */
  latest: readonly { path: string; label: Label }[] = [];
  readonly #root: string;
  readonly #sort: Sorter<Label>;
  #listings = new Map<string, Listing<Label>>();

  constructor(root: string, sort: Sorter<Label>) {
    this.#root = root;
    this.#sort = sort;
  }

  finds(): readonly { path: string; label: Label }[] {
    const listings = new Map<string, Listing<Label>>();
    const finds = [];
    for (const pending = [this.#root]; pending.length > 0; ) {
      const folder = pending.pop() as string;
      const listing = this.#listingOf(folder);
      listings.set(folder, listing);
      for (const find of listing.finds) finds.push(find);
      for (const child of listing.folders) pending.push(child);
    }
    this.#listings = listings;
    this.latest = finds;
    return finds;
  }

  #listingOf(folder: string): Listing<Label> {
    const changedAt = statSync(folder, { throwIfNoEntry: false })?.ctimeMs;
    if (changedAt === undefined) return { changedAt: 0, finds: [], folders: [] };
    const known = this.#listings.get(folder);
    if (known?.changedAt === changedAt) return known;
    const finds: { path: string; label: Label }[] = [];
    const folders: string[] = [];
    for (const entry of entriesOf(folder)) {
      const path = `${folder}/${entry.name}`;
      const label = this.#sort(path, entry.isDirectory());
      if (label === 'enter') folders.push(path);
      else if (label !== undefined) finds.push({ path, label: label as Label });
    }
    return { changedAt: Date.now() - changedAt < UNSETTLED_MS ? 0 : changedAt, finds, folders };
  }
}

/** A folder that cannot be listed is skipped if it is someone else's. One of the user's own could be opened again from inside. */
function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    if (statSync(folder, { throwIfNoEntry: false })?.uid !== process.getuid?.()) return [];
    throw error;
  }
}

/** Undefined if there is no such file. */
export function entryAt(written: string): Entry | undefined {
  try {
    const path = realpathSync.native(written);
    const stats = statSync(path);
    return { path, isFolder: stats.isDirectory(), identity: `${stats.ino}-${stats.birthtimeMs}` };
  } catch {
    return undefined;
  }
}
