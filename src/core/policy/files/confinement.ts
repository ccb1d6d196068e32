import { list } from '../../text/fold.ts';
import type { PathContext } from './sensitive.ts';
import { isCredential, isGitHook, isHostSetting } from './sensitive.ts';

// What a sandbox keeps from commands, inside a workspace that they can otherwise change.

/** These are created if absent, since a folder that is not there cannot be made read-only. Git does not see an empty one. */
export function hostProjectFolders({ hosts }: PathContext): string[] {
  return hosts.flatMap(({ projectFolder }) => projectFolder ?? []);
}

/** Other people's code, and large. */
const NOT_SEARCHED =
  /\/(?:node_modules|site-packages|\.venv|venv|__pycache__|\.next|\.gradle|\.tox|target\/(?:debug|release))$|\/\.git\/(?:.+\/)?(?:objects|refs|logs|lfs)$/;
/** Each decides which hooks git runs. */
const STEERS_GIT =
  /\/\.git\/(?:modules\/.+\/|worktrees\/[^/]+\/)?(?:hooks|config|config\.worktree|commondir)$|\/\.(?:husky|githooks)$/;

/** Outside any home folder. */
export const SYSTEM_CREDENTIALS = list(
  '/etc/shadow /etc/gshadow /etc/master.passwd /etc/ssl/private /run/secrets /var/run/secrets',
);

/** In a project these are settings, unless a token is written out in them. */
export const REGISTRY_SETTINGS = list('.npmrc .yarnrc.yml');

export function holdsRegistryToken(text: string): boolean {
  return /(?:_auth|AuthToken|_password|npmAuthIdent)[ \t]*[=:][ \t]*["']?[^$"'\s]/i.test(text);
}

export function protectionOf(
  written: string,
  isFolder: boolean,
  context: PathContext,
): 'hidden' | 'read-only' | 'enter' | undefined {
  const path = written.toLowerCase();
  // A Python environment is often called `.env`.
  const isEnvironment = isFolder && /\/\.?env$|\.env$/.test(path);
  if (isEnvironment) return 'enter';
  if (isCredential(path, context) && !/\/\.git\//.test(path)) return 'hidden';
  if (STEERS_GIT.test(path) || isGitHook(path) || isHostSetting(path, context) || (!isFolder && path.endsWith('/.git')))
    return 'read-only';
  return isFolder && !NOT_SEARCHED.test(path) ? 'enter' : undefined;
}
