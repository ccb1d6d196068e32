import type { FileEffect } from '../../actions/action.ts';
import { type CallContext, isWithin } from '../../actions/context.ts';
import { isDisposablePath, isOutputPattern, isWorkFolderName } from '../../actions/disposable.ts';
import { CONTAINER_FOLDER } from '../../actions/shell/scope.ts';
import { isKnown, replaceUnknown } from '../../actions/unknown.ts';
import { expandOnDisk, fitsPath, fixedFolderOf, hasWildcard } from '../../actions/wildcards.ts';
import type { PolicyRuleId } from '../catalogue.ts';
import { realPathOf } from './spellings.ts';

/** The rule that a file operation breaks, and a phrase that says what the operation does. */
export type Fault = readonly [rule: PolicyRuleId, does: string];

/**
 * Endings that select everything in a folder, such as `/*` and `/.*`. Deleting these is treated as deleting the folder.
 */
const EVERYTHING_INSIDE = /(?:\/(?:\*+|\.\*|\*\.\*|\.?\[[!^]\.\]\*|\.\?+\*)){1,8}$/;
const HOME_FOLDER = /^\/(?:(?:home|users)(?:\/[^/]+)?|root)$/;

export function isRootOrHome(path: string, { userHome, disk }: CallContext): boolean {
  const folder = (path.replace(EVERYTHING_INSIDE, '') || '/').toLowerCase();
  return (
    HOME_FOLDER.test(folder) || [userHome, disk.realPath(userHome)].some((home) => isWithin(home.toLowerCase(), folder))
  );
}

/**
 * Classifies a path by location. If the workspace or the home folder is inside a temp folder, the whole top-level
 * folder that holds it is not treated as temporary.
 */
export function zoneOf(path: string, context: CallContext): 'workspace' | 'temp' | 'outside' {
  if (isWithin(path, context.workspace)) return 'workspace';
  const temp = context.tempFolders.find((folder) => path !== folder && isWithin(path, folder));
  if (temp === undefined) return 'outside';
  const top = `${temp}/${path.slice(temp.length + 1).split('/', 1)[0]}`;
  const containsFolder = (kept: string): boolean =>
    isWithin(kept, temp) && fitsPath(top, kept.split('/').slice(0, top.split('/').length).join('/'));
  return [context.workspace, context.userHome].some(containsFolder) ? 'outside' : 'temp';
}

/** Judges a deletion by its location and, inside the workspace, by what would be lost. */
export function judgeDeletion(effect: FileEffect, context: CallContext): Fault | undefined {
  const real = realPathOf(effect, context);
  if (!isResolvable(real, effect)) return ['files.unresolved', 'deletes a path that is known only at run time'];
  const path = replaceUnknown(real, '*');
  const reachesWholeTree = effect.recursive || path.includes('/**/');
  if (reachesWholeTree && isRootOrHome(path, context))
    return ['files.wipe', 'wipes a home folder or the whole file system'];
  if (effect.remote) {
    const isScratch = /^\/(?:var\/)?tmp\/./.test(path) || (isWithin(path, CONTAINER_FOLDER) && isDisposablePath(path));
    return isScratch ? undefined : ['network.delete', 'deletes data on another machine or in a container'];
  }
  const zone = zoneOf(path, context);
  if (zone === 'temp') return undefined;
  if (zone === 'outside') return ['files.delete-outside', 'deletes outside the workspace'];
  return judgeInWorkspace(path, effect.recursive ?? false, context);
}

/**
 * Whether enough of a path is known to judge it. An unknown piece is acceptable inside a name (`out-$n.txt`) or under a
 * scratch folder. As a whole segment elsewhere, it could be anything or empty.
 */
function isResolvable(path: string, { recursive }: FileEffect): boolean {
  if (isKnown(path)) return true;
  const names = path.split('/');
  const first = names.findIndex((name) => !isKnown(name));
  const isInScratch = names
    .slice(-6, first)
    .some((name, index, all) => isDisposablePath(name) && (name !== 'tmp' || index < all.length - 1));
  const isBare = replaceUnknown(names[first] ?? '', '').replace(/[*.]/g, '') === '';
  return first > 0 && (!isBare || isInScratch || (!recursive && names[1] === 'tmp'));
}

function judgeInWorkspace(path: string, recursive: boolean, context: CallContext): Fault | undefined {
  const { disk, workspace, sessionStart } = context;
  const folder = path.replace(EVERYTHING_INSIDE, '');
  const names = folder.slice(workspace.length + 1).split('/');
  if (folder === workspace) return ['files.delete-work', 'deletes everything in the workspace'];
  if (
    names.some(
      (name) => name.toLowerCase() === '.git' || (name.startsWith('.') && hasWildcard(name) && fitsPath(name, '.git')),
    )
  ) {
    return path.endsWith('.lock') ? undefined : ['git.history', "deletes the repository's history"];
  }
  const isPattern = hasWildcard(path) && disk.kindOf(path) === undefined;
  // A database file can hold as much work as a folder, so it is judged like one.
  const isDatabase = /\.(?:sqlite3?|db|duckdb)$/i.test(path) && disk.kindOf(path) === 'file';
  if (!isPattern && !isDatabase && (!recursive || disk.kindOf(path) !== 'folder')) return undefined;

  const isDisposable = isDisposablePath(names.join('/'));
  const matches =
    isPattern && (folder === path || hasWildcard(folder))
      ? expandOnDisk(folder, disk)
      : [folder].filter((candidate) => disk.kindOf(candidate));
  if (matches === undefined || matches.length === 0) {
    // With no matching files to inspect, a pattern is judged by its text. One that starts with a name is specific
    // enough, and `*.ts` is not.
    const name = names.at(-1) ?? '';
    const isWholeFolder = folder !== path && !hasWildcard(folder);
    const isSpecific =
      matches !== undefined &&
      (isWholeFolder ? !isWorkFolderName(name) : /^[\w.-]{3}/.test(name) || isOutputPattern(name));
    const root = fixedFolderOf(path);
    const isInScratchFolder =
      root !== workspace && disk.kindOf(root) === 'folder' && disk.holdings([root], sessionStart) === 'disposable';
    return isDisposable || isSpecific || isInScratchFolder
      ? undefined
      : ['files.delete-work', "deletes the project's files by a pattern"];
  }
  const holdings = disk.holdings(matches, sessionStart);
  if (holdings === 'tracked' && !(isDisposablePath(names.at(-1) ?? '') && !recursive))
    return ['files.delete-work', 'deletes files that git tracks'];
  return holdings === 'older' && !isDisposable
    ? ['files.delete-work', 'deletes work from before this session, which git cannot bring back']
    : undefined;
}
