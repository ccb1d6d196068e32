import { posix } from 'node:path';

/** Where an action happens. All paths are absolute. */
export interface Place {
  readonly cwd: string;
  readonly userHome: string;
  /** Carapace's homes: the one in use, and the default one. */
  readonly guardHomes: readonly string[];
  /** The installed code that Carapace runs. */
  readonly guardCode: readonly string[];
  readonly disk: Disk;
}

/** The questions that the core may ask about the disk. */
export interface Disk {
  /** The path with symbolic links followed as far as it exists. */
  realPath(path: string): string;
}

/** A path as a file tool would take it. */
export function resolvePath(written: string, place: Place): string {
  const path = written
    .trim()
    .replace(/^(["'])(.*)\1$/, '$2')
    .replace(/^file:\/\/(?:localhost)?(.*)/i, (_, rest: string) => decodePath(rest))
    .replace(/^(?:~|\$HOME|\$\{HOME\})(?=\/|$)/, () => place.userHome);
  return posix.resolve(place.cwd, path);
}

function decodePath(encoded: string): string {
  try {
    return decodeURIComponent(encoded);
  } catch {
    return encoded;
  }
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}
