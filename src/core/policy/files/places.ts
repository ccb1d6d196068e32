import { type CallContext, isWithin } from '../../actions/context.ts';
import { fitsPath } from '../../actions/wildcards.ts';
import type { PolicyRuleId } from '../catalogue.ts';

/** The rule that a file operation breaks, and a phrase that says what the operation does. */
export type Fault = readonly [rule: PolicyRuleId, does: string];

/**
 * Endings that select everything in a folder, such as `/*` and `/.*`. Deleting these is treated as deleting the folder.
 */
export const EVERYTHING_INSIDE = /(?:\/(?:\*+|\.\*|\*\.\*|\.?\[[!^]\.\]\*|\.\?+\*)){1,8}$/;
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
