import { dirname, join, relative } from 'node:path';
import type { Config } from '../../config/spec.ts';
import { type CallContext, isWithin } from '../../core/actions/context.ts';
import { Refusal } from '../../core/text/refusal.ts';
import type { LaunchProfile } from '../../hosts/shared/launch-profile.ts';
import { findProgram, launcherPath } from '../../hosts/shared/paths.ts';
import { CLIENT_VARIABLE, channelClientScript } from '../../resident/launch-channel.ts';
import type { Confinement } from '../../sandbox/backend.ts';
import { TEMP } from '../../sandbox/bubblewrap.ts';
import { type Bind, CHANNEL_PORT, CHANNEL_VARIABLE, type LaunchJob } from '../../sandbox/launch/job.ts';
import { jobFor } from '../../sandbox/native.ts';
import { trustedPath } from '../../sandbox/programs.ts';
import { toolchainsFor } from '../../sandbox/toolchains.ts';
import type { Home } from '../../store/home.ts';
import { LAUNCH_MARKER } from '../../store/launches.ts';
import { outerRepository } from '../commands/git-folders.ts';
import { listedVariables } from '../commands/listed-variables.ts';
import { CERTIFICATE_VARIABLES, cacheVariables, inheritedVariables } from './environment.ts';
import { type HostFolder, openHostFolder } from './host-folder.ts';
import { hostNeeds } from './host-needs.ts';
import { HAS_MOUNTS, type PrivateFiles } from './private-files.ts';
import type { LaunchRequest } from './request.ts';
import { toolSettings } from './tool-settings.ts';

/** All that a launch shows its program, apart from the servers. */
export interface Layout {
  readonly job: Omit<LaunchJob, 'proxy' | 'channel'>;
  /** The confinement without what the host's private folder covers. */
  readonly confinement: Confinement;
  readonly profile: LaunchProfile | undefined;
  readonly hostFolder: HostFolder | undefined;
  /** Whether the host's own sandbox was turned off. */
  readonly replacesOwnSandbox: boolean;
}

export interface LayoutInputs {
  readonly request: LaunchRequest;
  readonly programs: readonly string[];
  readonly home: Home;
  readonly context: CallContext;
  readonly settings: Config['sandbox'];
  readonly confinement: Confinement;
  readonly files: PrivateFiles;
}

/** Nothing else is mounted beneath this, where a link left by an earlier launch could mislead a mount. */
const CACHE_IN_HOME = '.launch-cache';

export async function layOut(inputs: LayoutInputs): Promise<Layout> {
  const { request, context, settings, files } = inputs;
  const { userHome, workspace } = inputs.confinement;
  const folder = context.disk.realPath(request.cwd);
  const at = (source: string, path: string): Bind => ({ source, path: HAS_MOUNTS ? path : source, isWritable: true });
  const privateHome = at(files.folder('home'), userHome);
  const temp = at(files.folder('tmp'), TEMP);
  const cache = at(files.lasting('cache/'), join(userHome, CACHE_IN_HOME));
  const mainCheckout = /^(.*)\/\.git$/.exec(outerRepository(workspace) ?? '')?.[1] ?? workspace;
  const place = { cwd: folder, workspace, mainCheckout, cache: cache.path, isInteractive: request.isInteractive };
  const load = request.host?.host.launch;
  const profile = typeof load === 'function' ? (await load())(process.env, place) : undefined;
  if (profile && isWithin(workspace, context.disk.realPath(profile.folder)))
    throw new Refusal(
      `${workspace} is in the host's own folder, which the sandbox protects. Start in a project's folder.`,
    );
  const hostFolder = profile && request.host && openHostFolder(profile, request.host, files);
  const confinement = without(inputs.confinement, hostFolder?.path);
  const needs = hostNeeds(profile, request);
  const certificates = CERTIFICATE_VARIABLES.flatMap((name) => process.env[name] || []);
  const { filesystem, links, homeFiles } = jobFor(
    confinement,
    '',
    toolchainsFor(confinement, [...inputs.programs, ...certificates]),
  );
  const tools = toolSettings(userHome, workspace, privateHome.path);
  for (const [name, text] of Object.entries({ ...homeFiles, ...tools.files })) files.file(join('home', name), text);
  const client = channelClient(inputs);
  const isHostHidden = !HAS_MOUNTS || !hostFolder || isHiddenAlready(hostFolder.path, filesystem);
  const job = {
    command: needs.command,
    folder,
    isInteractive: request.isInteractive,
    trustedPath: trustedPath(confinement),
    filesystem: { ...filesystem, denyRead: [...filesystem.denyRead, ...(isHostHidden ? [] : [hostFolder.path])] },
    links,
    binds: [privateHome, temp, cache, ...client.binds, ...tempAtItsOwnPath(inputs, temp), ...(hostFolder?.binds ?? [])],
    allowedDomains: [...new Set([...needs.domains, ...settings.allowedDomains, ...request.allowedDomains])],
    env: {
      ...inheritedVariables(userHome, needs.variables),
      HOME: userHome,
      TMPDIR: temp.path,
      ...cacheVariables(cache.path),
      ...tools.variables,
      ...client.variables,
      ...profile?.setVariables,
      ...Object.fromEntries(listedVariables([...settings.env, ...request.env])),
    },
  };
  return { job, confinement, profile, hostFolder, replacesOwnSandbox: needs.replacesOwnSandbox };
}

/** Puts the channel's client where the hosts' hooks expect the launcher. On macOS, the real launcher starts it. */
function channelClient({ home, files, request }: LayoutInputs): { binds: Bind[]; variables: Record<string, string> } {
  const address = HAS_MOUNTS ? { port: CHANNEL_PORT } : { variable: CHANNEL_VARIABLE };
  const script = channelClientScript(HAS_MOUNTS ? (findProgram('bash') ?? '/bin/bash') : '/bin/bash', address);
  const client = files.file(launcherPath('guard'), script, 0o700);
  files.file(join('guard', LAUNCH_MARKER), '');
  const plugin = request.host?.pluginFiles ?? [];
  for (const { name, bytes } of plugin) files.file(join('guard', name), bytes);
  if (HAS_MOUNTS)
    return {
      binds: [{ source: dirname(dirname(client)), path: files.inside(home.dir), isWritable: false }],
      variables: {},
    };
  const inHome = [launcherPath(home.dir), ...plugin.map(({ name }) => join(home.dir, name))];
  const binds = [client, ...inHome.map((path) => files.inside(path))].map((path) => ({
    source: path,
    path,
    isWritable: false,
  }));
  return { binds, variables: { [CLIENT_VARIABLE]: client } };
}

/** A sandbox inside this one, such as Codex's, finds the temp folder's real path in the mount table and expects it to exist. */
function tempAtItsOwnPath({ home, context, files }: LayoutInputs, { source }: Bind): Bind[] {
  if (!HAS_MOUNTS) return [];
  files.folder(join('guard', relative(context.disk.realPath(home.dir), source)));
  return [{ source, path: source, isWritable: true }];
}

function without(confinement: Confinement, folder: string | undefined): Confinement {
  const isOutside = ({ path }: { path: string }): boolean => folder === undefined || !isWithin(path, folder);
  return {
    ...confinement,
    hidden: confinement.hidden.filter(isOutside),
    readOnly: confinement.readOnly.filter(isOutside),
  };
}

function isHiddenAlready(path: string, { denyRead, allowRead }: LaunchJob['filesystem']): boolean {
  const depthOf = (roots: readonly string[]): number =>
    Math.max(0, ...roots.map((root) => (isWithin(path, root) ? root.length : 0)));
  return depthOf([...denyRead, TEMP]) > depthOf(allowRead);
}
