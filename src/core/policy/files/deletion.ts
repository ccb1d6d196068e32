import type { FileEffect } from '../../actions/action.ts';
import { type CallContext, isWithin } from '../../actions/context.ts';
import { isDisposablePath, isOutputPattern, isWorkFolderName } from '../../actions/disposable.ts';
import { CONTAINER_FOLDER } from '../../actions/shell/scope.ts';
import { isKnown, replaceUnknown } from '../../actions/unknown.ts';
import { expandOnDisk, fitsPath, fixedFolderOf, hasWildcard } from '../../actions/wildcards.ts';
import type { PolicyRuleId } from '../catalogue.ts';
import { realPathOf } from './spellings.ts';

/** A rule, and what the action does in that rule's terms. */
export type Fault = readonly [rule: PolicyRuleId, does: string];

/** `folder/*`, `folder/.*` and all that `find folder` finds come to the same as the folder. */
const EVERYTHING_INSIDE = /(?:\/(?:\*+|\.\*|\*\.\*|\.?\[[!^]\.\]\*|\.\?+\*)){1,8}$/;
const A_HOME = /^\/(?:(?:home|users)(?:\/[^/]+)?|root)$/;

export function isRootOrHome(path: string, { userHome, disk }: CallContext): boolean {
  const folder = (path.replace(EVERYTHING_INSIDE, '') || '/').toLowerCase();
  return (
    A_HOME.test(folder) || [userHome, disk.realPath(userHome)].some((home) => isWithin(home.toLowerCase(), folder))
  );
}

/** Where a path lies. A home or a project that is kept under the temp folder is not scratch, nor are its neighbours. */
export function zoneOf(path: string, context: CallContext): 'workspace' | 'temp' | 'outside' {
  if (isWithin(path, context.workspace)) return 'workspace';
  const temp = context.tempFolders.find((folder) => path !== folder && isWithin(path, folder));
  if (temp === undefined) return 'outside';
  const top = `${temp}/${path.slice(temp.length + 1).split('/', 1)[0]}`;
  const holds = (kept: string): boolean =>
    isWithin(kept, temp) && fitsPath(top, kept.split('/').slice(0, top.split('/').length).join('/'));
  return [context.workspace, context.userHome].some(holds) ? 'outside' : 'temp';
}

/** Judges a deletion by where it is and, for a named folder of the project, by what is in it. */
export function judgeDeletion(effect: FileEffect, context: CallContext): Fault | undefined {
  const real = realPathOf(effect, context);
  if (!isResolvable(real, effect)) return ['files.unresolved', 'deletes a path that is known only at run time'];
  const path = replaceUnknown(real, '*');
  const isSweep = effect.recursive || path.includes('/**/');
  if (isSweep && isRootOrHome(path, context)) return ['files.wipe', 'wipes a home folder or the whole file system'];
  if (effect.remote) {
    const isScratch = /^\/(?:var\/)?tmp\/./.test(path) || (isWithin(path, CONTAINER_FOLDER) && isDisposablePath(path));
    return isScratch ? undefined : ['network.delete', 'deletes data on another machine or in a container'];
  }
  const zone = zoneOf(path, context);
  if (zone === 'temp') return undefined;
  if (zone === 'outside') return ['files.delete-outside', 'deletes outside the workspace'];
  return judgeInWorkspace(path, effect.recursive ?? false, context);
}

/** An unknown piece may stand inside a name (`out-$n.txt`) or inside scratch. On its own it could be anything, or nothing. */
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
  // A database file is a folder's worth of work.
  const isDatabase = /\.(?:sqlite3?|db|duckdb)$/i.test(path) && disk.kindOf(path) === 'file';
  if (!isPattern && !isDatabase && (!recursive || disk.kindOf(path) !== 'folder')) return undefined;

  const isDisposable = isDisposablePath(names.join('/'));
  const matches =
    isPattern && (folder === path || hasWildcard(folder))
      ? expandOnDisk(folder, disk)
      : [folder].filter((one) => disk.kindOf(one));
  if (matches === undefined || matches.length === 0) {
    // With nothing to look at, a pattern is judged by its text. One that starts with a name is aimed; `*.ts` is not.
    const name = names.at(-1) ?? '';
    const isWholeFolder = folder !== path && !hasWildcard(folder);
    const isAimed =
      matches !== undefined &&
      (isWholeFolder ? !isWorkFolderName(name) : /^[\w.-]{3}/.test(name) || isOutputPattern(name));
    const root = fixedFolderOf(path);
    const isInScratchFolder =
      root !== workspace && disk.kindOf(root) === 'folder' && disk.holdings([root], sessionStart) === 'disposable';
    return isDisposable || isAimed || isInScratchFolder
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
