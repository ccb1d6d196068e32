import { createHash } from 'node:crypto';
import { basename, dirname, join } from 'node:path';
import { isWithin } from '../core/actions/context.ts';
import type { Confinement } from './backend.ts';
import { PROXY_VARIABLES } from './shell-script.ts';

export const INSIDE = '/workspace';

/** What an engine says of itself that changes how a container is made. */
export interface EngineFacts {
  readonly name: 'docker' | 'podman';
  readonly isRootless: boolean;
  readonly cpus: number;
  /** Among `cpus`, `memoryMB` and `processes`. */
  readonly unenforced: readonly string[];
}

const digestOf = (text: string): string => createHash('sha256').update(text).digest('hex');

export function containerName(workspace: string): string {
  const folder = basename(workspace)
    .replace(/[^\w.-]+/g, '-')
    .replace(/^-|-$/g, '')
    .slice(0, 40);
  return `carapace-sandbox-${folder || 'folder'}-${digestOf(workspace).slice(0, 12)}`;
}

/** Unreadable stand-ins. An empty file would read as a success, and could be committed in the real one's place. */
export function sealsIn(stateDir: string): { file: string; folder: string } {
  return { file: join(stateDir, 'sealed-file'), folder: join(stateDir, 'sealed-folder') };
}

/** Podman does not assume a registry, as Docker does. */
export function imageFor(engine: EngineFacts['name'], { image }: Confinement): string {
  return engine === 'podman' && image.isDefault ? `docker.io/library/${image.name}` : image.name;
}

/** As the first process, a shell reaps orphans and cannot be killed from inside. */
const KEEP_ALIVE = 'trap exit TERM; while :; do sleep 2147483647 & wait; done';

/** Docker otherwise copies the proxies of its own config, passwords and all, into the first process. */
const NO_PROXIES = `${PROXY_VARIABLES} ${PROXY_VARIABLES.toLowerCase()}`
  .split(' ')
  .flatMap((name) => ['--env', `${name}=`]);

/** The arguments that create the container, and a digest of all that would call for making it again. */
export function creation(confinement: Confinement, engine: EngineFacts): { args: string[]; settings: string } {
  const { workspace, hidden, readOnly, network } = confinement;
  const args = [
    ...['--name', containerName(workspace), '--restart', 'unless-stopped', '--workdir', INSIDE],
    ...userArguments(engine),
    ...['--cap-drop', 'ALL', '--security-opt', 'no-new-privileges', '--read-only'],
    ...['--tmpfs', '/tmp:rw,exec,nosuid,nodev,mode=1777'],
    ...(engine.name === 'podman' ? ['--read-only-tmpfs=false', '--http-proxy=false'] : NO_PROXIES),
    ...(network === 'open' ? [] : ['--network', 'none']),
    ...limitArguments(confinement, engine),
    ...profileArguments(confinement),
    ...mountsOf(confinement).flatMap((fields) => ['--mount', fields.map(asCsv).join(',')]),
    ...['--entrypoint', 'sh', '--', imageFor(engine.name, confinement), '-c', KEEP_ALIVE],
  ];
  return { args, settings: digestOf(JSON.stringify([args, hidden, readOnly])).slice(0, 32) };
}

/** New files must belong to the caller. Under rootless Docker, that is who root is. */
function userArguments({ name, isRootless }: EngineFacts): string[] {
  if (isRootless && name === 'docker') return ['--user', '0:0'];
  return ['--user', `${process.getuid?.()}:${process.getgid?.()}`, ...(isRootless ? ['--userns', 'keep-id'] : [])];
}

function limitArguments({ limits }: Confinement, engine: EngineFacts): string[] {
  const memory = `${Math.ceil(limits.memoryMB)}m`;
  const flags = {
    cpus: ['--cpus', String(Math.min(limits.cpus, engine.cpus))],
    memoryMB: ['--memory', memory, '--memory-swap', memory],
    processes: ['--pids-limit', String(Math.ceil(limits.processes))],
  };
  return Object.entries(flags).flatMap(([name, args]) => (engine.unenforced.includes(name) ? [] : args));
}

function profileArguments({ seccompProfile, apparmorProfile, runtime }: Confinement): string[] {
  return [
    ...(seccompProfile ? ['--security-opt', `seccomp=${seccompProfile}`] : []),
    ...(apparmorProfile ? ['--security-opt', `apparmor=${apparmorProfile}`] : []),
    ...(runtime ? ['--runtime', runtime] : []),
  ];
}

function mountsOf({ workspace, mounts, hidden, readOnly, stateDir }: Confinement): string[][] {
  const roots = [
    { path: workspace, inside: INSIDE, isWritable: true },
    ...mounts.map((mount) => ({ ...mount, inside: mount.path })),
  ];
  const seals = sealsIn(stateDir);
  const covers = [
    ...readOnly.map(({ path }) => ({ path, source: path })),
    ...hidden.map(({ path, isFolder }) => ({ path, source: isFolder ? seals.folder : seals.file })),
  ];
  const binds = new Map<string, { source: string; isWritable: boolean }>();
  for (const { path: root, inside, isWritable } of roots) {
    binds.set(inside, { source: root, isWritable });
    const there = (path: string): string => inside + path.slice(root.length);
    for (const { path, source } of covers.filter((one) => isWithin(one.path, root))) {
      // A mount point cannot be renamed. Otherwise `.git` could be moved aside, and another put in its place.
      for (let parent = dirname(path); isWritable && parent.length > root.length; parent = dirname(parent))
        if (!binds.has(there(parent)))
          binds.set(there(parent), { source: parent, isWritable: !readOnly.some((one) => isWithin(parent, one.path)) });
      binds.set(there(path), { source, isWritable: false });
    }
  }
  return [...binds].map(([target, { source, isWritable }]) => [
    'type=bind',
    `source=${source}`,
    `target=${target}`,
    ...(isWritable ? [] : ['readonly']),
  ]);
}

/** `--mount` is a line of CSV, which is how a path may hold commas and colons. */
function asCsv(field: string): string {
  return /[",\n]/.test(field) ? `"${field.replaceAll('"', '""')}"` : field;
}
