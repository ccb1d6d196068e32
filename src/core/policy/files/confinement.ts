import { type CallContext, isWithin } from '../../actions/context.ts';
import { endings } from '../../actions/credentials/names.ts';
import { type HostPlaces, usualPlacesOf } from '../../actions/host-places.ts';
import { list } from '../../text/fold.ts';
import { REPOSITORY_FILE } from './layer-files.ts';
import type { PathContext } from './sensitive.ts';
import { isCredential, isGitHook, isHostCredential, isHostSetting } from './sensitive.ts';

// Decides which paths a sandbox hides or makes read-only, inside a workspace that commands can otherwise change.

/**
 * The hosts' project folders. They are created if absent, since a missing folder cannot be made read-only. Git ignores
 * an empty folder.
 */
export function hostProjectFolders({ hosts }: PathContext): string[] {
  return hosts.flatMap(({ projectFolders }) => (projectFolders ? list(projectFolders) : []));
}

/** These folders are skipped because they are large and hold dependencies or generated files. */
const NOT_SEARCHED =
  /\/(?:node_modules|site-packages|\.venv|venv|__pycache__|\.next|\.gradle|\.tox|target\/(?:debug|release))$|\/\.git\/(?:.+\/)?(?:objects|refs|logs|lfs)$/;
/** Each of these paths decides which hooks git runs. */
const CONTROLS_GIT_HOOKS =
  /\/\.git\/(?:modules\/.+\/|worktrees\/[^/]+\/)?(?:hooks|config|config\.worktree|commondir)$|\/\.(?:husky|githooks)$/;
/** Through these files git, a manager of its hooks or an editor runs code, often as soon as the project is opened. */
const RUNS_CODE = endings(`
  .gitmodules .pre-commit-config.yaml .pre-commit-config.yml prek.toml .overcommit.yml .lefthook .lefthook-local
  lefthook*.yml lefthook*.yaml lefthook*.toml lefthook*.json .lefthook*.yml .lefthook*.yaml .lefthook*.toml .lefthook*.json
  .vscode/tasks.json .vscode/settings.json .vscode/launch.json *.code-workspace
  .devcontainer.json .devcontainer/devcontainer.json .devcontainer/*/devcontainer.json
  .idea/workspace.xml .idea/watchertasks.xml .idea/startup.xml .idea/runconfigurations .idea/tools .run/*.run.xml
  .zed/tasks.json .zed/settings.json .zed/debug.json .helix/config.toml .helix/languages.toml *.sublime-project
  .exrc .nvimrc .nvim.lua .lazy.lua .lvimrc .vim/coc-settings.json .dir-locals.el .dir-locals-2.el`);
/** The search does not follow links, so a link in the place of such a folder is protected with all that it leads to. */
const EDITOR_FOLDER = endings('.vscode .devcontainer .idea .run .zed .helix');
/** Nobody opens these copies of other projects, and there may be hundreds of them. */
const VENDORED = /\/(?:vendor|third[-_]party|pods|_?deps|\.terraform|\.build|\.cache)\//;

/** Credentials that are outside any home folder. */
export const SYSTEM_CREDENTIALS = list(
  '/etc/shadow /etc/gshadow /etc/master.passwd /etc/ssl/private /run/secrets /var/run/secrets',
);

/** In a project these files are only settings, unless they contain a literal token. */
export const REGISTRY_SETTINGS = list('.npmrc .yarnrc.yml');

export function protectionOf(
  written: string,
  isFolder: boolean,
  context: HostPlaces & Pick<CallContext, 'workspace'>,
): 'hidden' | 'read-only' | 'enter' | undefined {
  const path = written.toLowerCase();
  // A Python environment is often called `.env`.
  const isEnvironment = isFolder && /\/\.?env$|\.env$/.test(path);
  if (isEnvironment) return 'enter';
  const usual = usualPlacesOf(path, context);
  if (usual.some((place) => isHostCredential(place, context))) return 'hidden';
  if (isCredential(path, context) && !/\/\.git\//.test(path)) return 'hidden';
  if (
    CONTROLS_GIT_HOOKS.test(path) ||
    isGitHook(path) ||
    path.endsWith(`/${REPOSITORY_FILE}`) ||
    runsCode(path, isFolder, context.workspace.toLowerCase()) ||
    isHostSetting(path, context) ||
    // A moved folder may hold the workspace, which must stay writable.
    usual.some((place) => isHostSetting(place, context) && !/\/\.\w+$/.test(place)) ||
    (!isFolder && path.endsWith('/.git'))
  )
    return 'read-only';
  return isFolder && !NOT_SEARCHED.test(path) ? 'enter' : undefined;
}

function runsCode(path: string, isFolder: boolean, workspace: string): boolean {
  if (!RUNS_CODE.test(path) && (isFolder || !EDITOR_FOLDER.test(path))) return false;
  return !(isWithin(path, workspace) && VENDORED.test(path.slice(workspace.length)));
}
