// A file's name is bytes, and need not be valid text. So checkpoints hold each path as a string with one character for each byte.

export type BytePath = string;

const IS_ASCII = /^[\0-\x7f]*$/;

export function toBytePath(path: string): BytePath {
  return IS_ASCII.test(path) ? path : Buffer.from(path).toString('latin1');
}

export function toText(path: BytePath): string {
  return IS_ASCII.test(path) ? path : Buffer.from(path, 'latin1').toString();
}

/** The form that `node:fs` takes. */
export function toFile(path: BytePath): string | Buffer {
  return IS_ASCII.test(path) ? path : Buffer.from(path, 'latin1');
}

export function parentOf(path: BytePath): BytePath {
  return path.slice(0, path.lastIndexOf('/')) || '/';
}

/** Whether the path, or a folder above it, is in the set. */
export function isUnderAny(path: BytePath, roots: ReadonlySet<BytePath>): boolean {
  for (let at = path; at !== '/'; at = parentOf(at)) if (roots.has(at)) return true;
  return false;
}
