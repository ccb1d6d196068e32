import { at, isSame, isTable, listAt, type Table, without, withValue } from '../../config/documents/tree.ts';
import { Refusal } from '../../core/text/refusal.ts';

/** One thing that Carapace keeps in a host's settings. Adding it twice changes nothing. */
export interface Entry {
  readonly path: readonly string[];
  readonly holds: 'table' | 'list' | 'value';
  add(settings: Table): Table;
  /** `original` is the file from before the first install, so that only what Carapace added is removed. */
  remove(settings: Table, original: Table): Table;
}

export function addEntries(file: string, settings: Table, entries: readonly Entry[]): Table {
  for (const { path, holds } of entries) {
    path.forEach((_, index) => {
      const key = path.slice(0, index + 1);
      const kind = index < path.length - 1 ? 'table' : holds;
      const value = at(settings, key);
      if (value === undefined || kind === 'value' || (kind === 'list' ? Array.isArray(value) : isTable(value))) return;
      throw new Refusal(`${file}: ${key.join('.')} must be ${kind === 'list' ? 'a list' : 'an object'}.`);
    });
  }
  return entries.reduce((value, entry) => entry.add(value), settings);
}

export function removeEntries(settings: Table, entries: readonly Entry[], original: Table): Table {
  return entries.reduce((value, entry) => entry.remove(value, original), settings);
}

/** How a host's settings write the command of Carapace's MCP server. */
export interface ServerShape {
  keysFor(launcher: string): Table;
  isOurs(server: unknown): boolean;
}

const COMMAND_AND_ARGS: ServerShape = {
  keysFor: (launcher) => ({ command: launcher, args: ['mcp'] }),
  isOurs: (server) =>
    String(at(server, ['command'])).endsWith('/bin/carapace') && isSame(at(server, ['args']), ['mcp']),
};

/** The entry for Carapace's MCP server. It replaces another server of that name, which is restored on removal. */
export function serverEntry(parent: readonly string[], launcher: string, shape = COMMAND_AND_ARGS): Entry {
  const path = [...parent, 'carapace'];
  const isOurs = (server: unknown): server is Table => shape.isOurs(server);
  return {
    path,
    holds: 'table',
    add(settings) {
      const server = at(settings, path);
      return withValue(settings, path, { ...(isOurs(server) && server), ...shape.keysFor(launcher) });
    },
    remove(settings, original) {
      if (!isOurs(at(settings, path))) return settings;
      const earlier = at(original, path);
      return earlier && !isOurs(earlier) ? withValue(settings, path, earlier) : without(settings, path, original);
    },
  };
}

/** Sets a list. A list left empty is removed, unless the original file had it empty too. */
export function withList(settings: Table, path: readonly string[], list: readonly unknown[], original: Table): Table {
  if (isSame(list, listAt(settings, path))) return settings;
  const wasEmpty = isSame(at(original, path), []);
  return list.length > 0 || wasEmpty ? withValue(settings, path, list) : without(settings, path, original);
}

export function itemEntry(path: readonly string[], item: unknown, isOurs: (item: unknown) => boolean): Entry {
  return {
    path,
    holds: 'list',
    add(settings) {
      const kept = listAt(settings, path).filter((other) => isSame(other, item) || !isOurs(other));
      return withValue(settings, path, kept.some((other) => isSame(other, item)) ? kept : [...kept, item]);
    },
    remove(settings, original) {
      const others = listAt(settings, path).filter((other) => !isOurs(other));
      return withList(settings, path, others, original);
    },
  };
}
