import type { Database } from './sqlite.ts';

/** A tool's definition, as it was first seen or last approved. */
export interface Pin {
  readonly digest: string;
  /** The redacted definition, which is kept only to show what has changed. */
  readonly definition: string;
}

export class Pins {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  get(server: string, tool: string): Pin | undefined {
    return this.#db.get('SELECT digest, definition FROM pins WHERE server = ? AND tool = ?', server, tool);
  }

  put(server: string, tool: string, { digest, definition }: Pin): void {
    this.#db.run('INSERT OR REPLACE INTO pins VALUES (?, ?, ?, ?)', server, tool, digest, definition);
  }
}
