import { closeSync, mkdirSync, openSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync, inflateSync } from 'node:zlib';
import { Refusal } from '../core/text/refusal.ts';
import { Database, retryWhileLocked } from '../store/sqlite.ts';
import type { BytePath } from './byte-path.ts';
import type { Entry } from './state.ts';

const FORMAT = 1;
const SCHEMA = `
  -- Each content once, deflated, under the id that git would give it.
  CREATE TABLE blobs (id TEXT NOT NULL UNIQUE, data BLOB NOT NULL);
  -- The last that was seen of each path. A row's generation lets another process load only what is new to it.
  CREATE TABLE files (
    path TEXT PRIMARY KEY, kind TEXT NOT NULL, mode INTEGER NOT NULL, blob TEXT,
    size INTEGER NOT NULL, ino REAL NOT NULL, mtime REAL NOT NULL, ctime REAL NOT NULL, generation INTEGER NOT NULL
  ) WITHOUT ROWID;
  CREATE INDEX files_by_generation ON files (generation);
  CREATE INDEX unsaved_files ON files (path) WHERE kind = 'file' AND blob IS NULL;
  CREATE TABLE workspaces (path TEXT PRIMARY KEY, used_at INTEGER NOT NULL, is_ready INTEGER NOT NULL) WITHOUT ROWID;
  -- A call is kept only while it runs, or if it changed something. 'paths' are those that it names, as JSON.
  CREATE TABLE calls (
    id INTEGER PRIMARY KEY, session TEXT NOT NULL, key TEXT NOT NULL, at INTEGER NOT NULL, workspace TEXT NOT NULL,
    paths TEXT NOT NULL, is_opaque INTEGER NOT NULL, is_undo INTEGER NOT NULL, state TEXT NOT NULL, action INTEGER
  );
  CREATE INDEX calls_by_session ON calls (session, key);
  CREATE INDEX running_calls ON calls (at) WHERE state = 'running';
  CREATE TABLE changes (
    id INTEGER PRIMARY KEY, call INTEGER NOT NULL, path TEXT NOT NULL,
    old_kind TEXT NOT NULL, old_mode INTEGER NOT NULL, old_blob TEXT, new_kind TEXT NOT NULL, new_mode INTEGER NOT NULL, new_blob TEXT,
    old_inode REAL, new_inode REAL, born_at REAL
  );
  CREATE INDEX changes_by_call ON changes (call);
  CREATE INDEX changes_by_path ON changes (path);
  -- Pruning starts a new epoch, in which every process loads its files again.
  CREATE TABLE totals (generation INTEGER NOT NULL, epoch INTEGER NOT NULL, bytes INTEGER NOT NULL, pruned_at INTEGER NOT NULL);
  INSERT INTO totals VALUES (0, 0, 0, 0);
  PRAGMA user_version = ${FORMAT};`;
const OPENING_WAIT_MS = 5000;

export interface Totals {
  readonly generation: number;
  readonly epoch: number;
  /** The size of all the blobs, as they are stored. */
  readonly bytes: number;
  readonly pruned_at: number;
}

export function storeFileIn(folder: string): string {
  return join(folder, 'files.db');
}

/** The copies of files. It is a database of its own, so that its size and its long writes never hold up the log. */
export class CheckpointStore {
  readonly db: Database;
  readonly #file: string;
  readonly #inode: number;

  /** The folder's parent must exist. */
  constructor(folder: string) {
    this.#file = storeFileIn(folder);
    try {
      mkdirSync(folder, { mode: 0o700 });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
    // Closing any handle on a database drops this process's locks on it, so an existing file is never opened here.
    if (!statSync(this.#file, { throwIfNoEntry: false })) closeSync(openSync(this.#file, 'a', 0o600));
    this.#inode = statSync(this.#file).ino;
    this.db = new Database(this.#file);
    try {
      this.#setUp();
    } catch (error) {
      this.db.close();
      throw error;
    }
  }

  /** False once the file has been deleted or replaced. */
  get isInPlace(): boolean {
    return statSync(this.#file, { throwIfNoEntry: false })?.ino === this.#inode;
  }

  get totals(): Totals {
    return this.db.get<Totals>('SELECT * FROM totals') as Totals;
  }

  /** Call inside a write transaction. Returns the content's id, and the bytes that storing it took. */
  putBlob(content: Buffer): { id: string; bytes: number } {
    const id = process
      .getBuiltinModule('node:crypto')
      .createHash('sha1')
      .update(`blob ${content.length}\0`)
      .update(content)
      .digest('hex');
    if (this.db.get('SELECT 1 FROM blobs WHERE id = ?', id)) return { id, bytes: 0 };
    const data = deflateSync(content, { level: 1, chunkSize: Math.max(64, Math.min(content.length, 2 ** 16)) });
    this.db.run('INSERT INTO blobs VALUES (?, ?)', id, data);
    return { id, bytes: data.length };
  }

  readBlob(id: string): Buffer {
    const row = this.db.get<{ data: Uint8Array }>('SELECT data FROM blobs WHERE id = ?', id);
    if (!row) throw new Refusal('its copy is no longer kept');
    return inflateSync(row.data);
  }

  entryAt(path: BytePath): Entry | undefined {
    return this.db.get<Entry>("SELECT * FROM files WHERE path = ? AND kind != 'none'", path);
  }

  /** The rows at and under a path, or only those that were written after a generation. */
  entriesUnder(root: BytePath, after?: number): Entry[] {
    const columns = 'path, kind, mode, blob, size, ino, mtime, ctime';
    // "0" is the character after "/".
    const under = '(path = ? OR (path > ? AND path < ?))';
    return after === undefined
      ? this.db.all(`SELECT ${columns} FROM files WHERE ${under}`, root, `${root}/`, `${root}0`)
      : this.db.all(
          `SELECT ${columns} FROM files INDEXED BY files_by_generation WHERE generation > ? AND ${under}`,
          after,
          root,
          `${root}/`,
          `${root}0`,
        );
  }

  /** The files under a folder, or everywhere, of which there is no copy. */
  unsavedUnder(root: BytePath = ''): Entry[] {
    const sql =
      "SELECT * FROM files INDEXED BY unsaved_files WHERE kind = 'file' AND blob IS NULL AND path > ? AND path < ?";
    return this.db.all(sql, `${root}/`, `${root}0`);
  }

  putEntry({ path, kind, mode, blob, size, ino, mtime, ctime }: Entry, generation: number): void {
    this.db.run(
      'INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)',
      path,
      kind,
      mode,
      blob,
      size,
      ino,
      mtime,
      ctime,
      generation,
    );
  }

  #setUp(): void {
    const format = (): number => this.db.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0;
    retryWhileLocked(() => {
      if (format() !== 0) return;
      this.db.exec('PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL');
      this.db.write(() => format() === 0 && this.db.exec(SCHEMA));
    }, OPENING_WAIT_MS);
    if (format() > FORMAT) throw new Refusal(`${this.#file} was written by a newer Carapace`);
    this.db.exec('PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 8388608');
  }
}
