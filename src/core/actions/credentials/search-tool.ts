import type { CallContext } from '../context.ts';
import type { FileEffect } from '../effect.ts';
import { fitsName } from '../wildcards.ts';
import { excerptOfRead } from './content.ts';
import { PatternCompiler } from './line-pattern.ts';
import { showsSecret } from './lines.ts';
import { isEnvFile } from './names.ts';
import { applyFilter, searchFilter } from './search.ts';

/** What a host's search tool prints of the files that it reads: the lines that match a pattern, or only names and counts. */
export type FileSearch = { readonly pattern: string; readonly ignoresCase: boolean } | 'names';

/** Adds to a search tool's read of a credential file whether it shows a secret. */
export function withExposure(read: FileEffect, search: FileSearch | undefined, context: CallContext): FileEffect {
  const excerpt = search && excerptOfRead(read, context);
  if (!search || !excerpt) return read;
  const isShown =
    search !== 'names' &&
    showsSecret(applyFilter(excerpt, searchFilter({ ...search, dialect: 'extended' }), new PatternCompiler()));
  return { ...read, exposure: isShown ? 'shown' : 'none' };
}

/**
 * The `.env` files at the top of a searched folder that match the search's file pattern, and in which the search finds a secret. Unlike
 * in a shell, `*` in such a pattern fits a name that begins with a dot, and it overrides `.gitignore`.
 */
export function envFilesShown(read: FileEffect, search: FileSearch | undefined, context: CallContext): FileEffect[] {
  const [, folder, glob] = /^([^*]*)(?:\/\*\*)+\/([^/]+)$/.exec(read.path) ?? [];
  if (folder === undefined || glob === undefined || typeof search !== 'object') return [];
  return context.disk
    .list(folder)
    .filter((name) => isEnvFile(name) && fitsName(glob, name, { dotsMatch: true }))
    .map((name) => withExposure({ ...read, path: `${folder}/${name}`, part: { text: name } }, search, context))
    .filter(({ exposure }) => exposure === 'shown');
}
