import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hash } from 'fast-sha256';
import type { Setting } from './compare.ts';
import { type FolderMark, folderMarkOf, isFolderNew } from './folder-mark.ts';

/** The user's word on one content of a repository's file. */
export interface Acceptance {
  /** Empty if they accepted that there is no file. */
  readonly digest: string;
  /** The loosenings that they were shown. */
  readonly loosenings: readonly Setting[];
  /** The digests of the versions whose restrictions they let go in favour of this content. */
  readonly released: readonly string[];
}

/** What the user has accepted of a repository's file, and what they have not yet let go of. */
export interface Standing {
  /** Oldest first. */
  readonly accepted: readonly Acceptance[];
  /** The contents that agents have worked under in this folder since the last trust, oldest first. */
  readonly seen: readonly Buffer[];
}

export const NO_STANDING: Standing = { accepted: [], seen: [] };

export function digestOfFile(bytes: Uint8Array): string {
  // Loading node:crypto would cost a hook more than hashing a small file does.
  return Buffer.from(hash(bytes)).toString('hex');
}

/** What the home keeps of each layer's file. Agents cannot reach the home, so they cannot change it. */
export class LayerRecords {
  readonly folder: string;
  readonly #write: (path: string, content: string | Buffer) => void;

  constructor(folder: string, write: (path: string, content: string | Buffer) => void) {
    this.folder = folder;
    this.#write = write;
  }

  standingOf(file: string): Standing {
    try {
      const { folder, accepted, seen } = JSON.parse(readFileSync(this.#pathOf(file, 'json'), 'utf8'));
      // A new project at the same path owes nothing to the old one's rules. Trust is bound to content, so it can stay.
      const contents: string[] = isFolderNew(file, folder) ? [] : seen;
      return { accepted: accepted ?? [], seen: contents.map((content) => Buffer.from(content, 'base64')) };
    } catch {
      return NO_STANDING;
    }
  }

  saveStanding(file: string, { accepted, seen }: Standing): void {
    const contents = seen.map((content) => content.toString('base64'));
    const text = JSON.stringify({ file, folder: folderMarkOf(file), accepted, seen: contents });
    this.#save(this.#pathOf(file, 'json'), `${text}\n`);
  }

  lastGoodOf(file: string): Buffer | undefined {
    try {
      const record = readFileSync(this.#pathOf(file, 'last-good'));
      const end = record.indexOf('\n');
      const { folder } = JSON.parse(record.toString('utf8', 0, end));
      return isFolderNew(file, folder) ? undefined : record.subarray(end + 1);
    } catch {
      return undefined;
    }
  }

  /** With a `folder`, the copy holds only for as long as that folder does. The record is one line of JSON and then the bytes. */
  saveLastGood(file: string, content: Buffer, folder: FolderMark | undefined): void {
    try {
      if (this.lastGoodOf(file)?.equals(content)) return;
      const heading = Buffer.from(`${JSON.stringify({ folder })}\n`);
      this.#save(this.#pathOf(file, 'last-good'), Buffer.concat([heading, content]));
    } catch {
      // A full disk must not stop good rules from applying. With no copy, a later fault fails closed.
    }
  }

  #save(path: string, content: string | Buffer): void {
    try {
      this.#write(path, content);
    } catch {
      // It is not made with its parents, so that a background process cannot bring back a home that is being removed.
      mkdirSync(this.folder, { mode: 0o700 });
      this.#write(path, content);
    }
  }

  #pathOf(file: string, ending: string): string {
    return join(this.folder, `${digestOfFile(Buffer.from(file)).slice(0, 32)}.${ending}`);
  }
}
