import { posix } from 'node:path';
import { list } from '../../text/fold.ts';
import { type CallContext, isWithin } from '../context.ts';
import { isDisposablePath, isGeneratedPath } from '../disposable.ts';

/** Where tools keep what they can download or compute again, relative to a home folder. */
const HOME_CACHES = list(`.cache library/caches library/developer/xcode/deriveddata .npm/_cacache .npm/_npx .npm/_logs
  .pnpm-store .local/share/pnpm/store library/pnpm/store .yarn/cache .yarn/berry/cache .bun/install/cache .node-gyp
  .gradle/caches .gradle/wrapper .m2/repository .ivy2/cache .cargo/registry .cargo/git go/pkg/mod .nuget/packages
  .composer/cache .pub-cache .cocoapods/repos .ccache .conda/pkgs`);

/** Files that tools put at the top of a folder which they generate, whatever it is called. */
const MARKERS = new Set(list('pyvenv.cfg conda-meta CACHEDIR.TAG CMakeFiles'));
/** Folders that are generated if one of these stands beside them. */
const GENERATED_BESIDE = new Map([
  ['vendor', list('composer.json go.mod Gemfile')],
  ['deps', list('mix.exs')],
  ['site', list('mkdocs.yml')],
  ['public', list('hugo.toml hugo.yaml gatsby-config.js gatsby-config.ts')],
  ['bin', list('obj go.mod')],
]);

const CONTAINER_CACHE = /^\/(?:var\/cache|var\/lib\/apt\/lists)(?:\/|$)/;
/** Where containers usually keep what outlives them. A folder called `output` or `logs` there is data. */
const CONTAINER_DATA = /^\/(?:var\/(?!www\/)|mnt\/)|\/(?:data|db|backups?|uploads|media|volumes?)\//;

/**
 * Whether a path on this machine is a dependency, build output or a cache. Names such as `dist` count only inside a
 * project, which is `project` if that is given.
 */
export function isRebuildable(path: string, context: CallContext, project?: string): boolean {
  const home = context.disk.realPath(context.userHome);
  const inHome = isWithin(path, home) ? path.slice(home.length + 1) : undefined;
  if (inHome !== undefined && isHomeCache(inHome) && !isWithin(path, context.workspace)) return true;
  const root =
    project ?? (isWithin(path, context.workspace) ? context.workspace : context.disk.repositoryOf(path)?.root);
  if (root !== undefined && (root === context.workspace || !isWithin(home, root)))
    return isDisposablePath(path.slice(root.length + 1));
  // A hidden folder at the top of the home holds a tool's settings and installed programs.
  return !inHome?.startsWith('.') && isGeneratedPath(inHome ?? path);
}

/** Whether the files in or beside a folder show that a tool generated it. `names` are its entries. */
export function isGeneratedFolder(folder: string, names: readonly string[], { disk, workspace }: CallContext): boolean {
  if (isWithin(workspace, folder) || names.includes('.git') || names.includes('CMakeLists.txt')) return false;
  const manifests = GENERATED_BESIDE.get(posix.basename(folder)) ?? [];
  return (
    names.some((name) => MARKERS.has(name)) ||
    manifests.some((name) => disk.kindOf(posix.join(folder, '..', name)) !== undefined)
  );
}

export function isRebuildableInContainer(path: string): boolean {
  const inHome = /^\/(?:root|home\/[^/]+)\/(.*)/.exec(path)?.[1];
  return (
    CONTAINER_CACHE.test(path) ||
    isGeneratedPath(path) ||
    (inHome !== undefined && isHomeCache(inHome)) ||
    (posix.dirname(path) !== '/' && !CONTAINER_DATA.test(path) && isDisposablePath(path.replace(/^\/usr\/src\//, '')))
  );
}

function isHomeCache(inHome: string): boolean {
  const lower = inHome.toLowerCase();
  return HOME_CACHES.some((cache) => isWithin(lower, cache));
}
