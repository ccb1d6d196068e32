import { posix } from 'node:path';
import { type CallContext, decodePath } from '../context.ts';

// A host's file tool may resolve a path differently from how it is written, so every path it might use is judged.

/** Some hosts drop a leading `@`, drop NUL characters, or decode the path as if it were a URL. */
export function pathVariants(written: string): string[] {
  if (!/[@%\0]/.test(written)) return [written];
  const plain = written.replaceAll('\0', '');
  const undecoded = [written, plain, plain.replace(/^@/, ''), plain.replace(/^@[/\\]*/, '')];
  return [...new Set([...undecoded, ...undecoded.map(decodePath)])].filter((path) => path !== '' || path === written);
}

/** The hosts that search for a file give up well before this. */
const MAX_FOLDERS_SEARCHED = 300;

/**
 * Finds the files under the working folder whose paths end in `written`. Some hosts fall back on those if it is
 * missing.
 */
export function filesEndingIn(written: string, { cwd, disk }: CallContext): string[] {
  const ending = written.replaceAll('\\', '/');
  if (ending.startsWith('/') || disk.kindOf(posix.join(cwd, ending))) return [];
  const found: string[] = [];
  const folders = [cwd];
  for (const folder of folders) {
    for (const name of disk.list(folder).slice(0, 2000)) {
      const path = posix.join(folder, name);
      if (name === posix.basename(ending) && path.endsWith(ending)) found.push(path);
      if (folders.length < MAX_FOLDERS_SEARCHED && name !== 'node_modules' && disk.kindOf(path) === 'folder')
        folders.push(path);
    }
  }
  return found;
}
