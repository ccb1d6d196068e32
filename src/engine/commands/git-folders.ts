import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isWithin } from '../../core/actions/context.ts';
import { entryAt } from '../../sandbox/tree-scan.ts';

// Where a workspace's repository keeps what git runs and writes.

const realPath = (path: string): string | undefined => entryAt(path)?.path;

/** Empty unless it is a small, plain file: a command may have left a pipe there. */
export function textOf(file: string): string {
  try {
    const stats = statSync(file);
    return stats.isFile() && stats.size < 2 ** 24 ? readFileSync(file, 'utf8').trim() : '';
  } catch {
    return '';
  }
}

function settingIn(gitDir: string, name: string): string | undefined {
  return new RegExp(`^\\s*${name}\\s*=\\s*"?([^"\\n]+?)"?\\s*$`, 'im').exec(textOf(join(gitDir, 'config')))?.[1];
}

/**
 * The repository of a linked worktree or a submodule, which lies outside it. A command can write a `.git` file that names
 * any repository, so that one must name the workspace in turn. Its hooks are known only in a folder called `.git`.
 */
export function outerRepository(workspace: string): string | undefined {
  const [, named] = /^gitdir: (.+)$/.exec(textOf(join(workspace, '.git'))) ?? [];
  const gitDir = named && realPath(resolve(workspace, named));
  if (!gitDir || isWithin(gitDir, workspace)) return undefined;
  const [, repository, worktree] = /^(.*\/\.git(?:\/modules\/.+?)?)(\/worktrees\/[^/]+)?$/.exec(gitDir) ?? [];
  const back = worktree ? join(textOf(join(gitDir, 'gitdir')), '..') : settingIn(gitDir, 'worktree');
  return back && realPath(resolve(gitDir, back)) === workspace ? repository : undefined;
}

/** The usual folder, and any other that the repository's config names. */
export function hookFolders(workspace: string, outer: string | undefined): string[] {
  const gitDir = outer ?? join(workspace, '.git');
  if (!entryAt(gitDir)?.isFolder) return [];
  const named = settingIn(gitDir, 'hookspath');
  return [join(gitDir, 'hooks'), ...(named ? [resolve(workspace, named)] : [])];
}

/** A hook is often a link to a script in the workspace. */
export function linkedHooks(folder: string): string[] {
  const entries = entryAt(folder)?.isFolder ? readdirSync(folder, { withFileTypes: true }) : [];
  return entries.flatMap((entry) => (entry.isSymbolicLink() ? join(folder, entry.name) : []));
}
