import { existsSync, mkdirSync, rmdirSync, statSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import type { Config } from '../../config/spec.ts';
import { type CallContext, isWithin } from '../../core/actions/context.ts';
import { holdsRegistryToken } from '../../core/actions/credentials/content.ts';
import { fitsName } from '../../core/actions/wildcards.ts';
import {
  hostProjectFolders,
  protectionOf,
  REGISTRY_SETTINGS,
  SYSTEM_CREDENTIALS,
} from '../../core/policy/files/confinement.ts';
import { Refusal } from '../../core/text/refusal.ts';
import { type Confinement, type Entry, writableIn } from '../../sandbox/backend.ts';
import { entryAt, TreeScan } from '../../sandbox/tree-scan.ts';
import type { Home } from '../../store/home.ts';
import { realFolder } from '../goals/in-force.ts';
import { hookFolders, includedConfigs, linkedHooks, outerRepository, readSmallFile } from './git-folders.ts';
import { hostLogins } from './host-logins.ts';

type Settings = Config['sandbox'];

/** A path to show in the sandbox. `key` is the setting or the flag that names it. */
export interface WantedMount {
  readonly path: string;
  readonly isWritable: boolean;
  readonly key: string;
}

/** The default container image for each file that marks a kind of project. Each image has git and a compiler. */
const IMAGES = [
  ['package.json', 'node:24'],
  ['pyproject.toml requirements.txt setup.py', 'python:3.13'],
  ['Cargo.toml', 'rust:1'],
  ['go.mod', 'golang:1'],
  ['Gemfile', 'ruby:3.4'],
  ['pom.xml', 'maven:3'],
  ['build.gradle build.gradle.kts', 'gradle:9'],
] as const;
const PLAIN_IMAGE = 'alpine:3.23';
/** Each protected path costs a mount. A tree with more than this many is unlikely to be a single project. */
const MAX_PROTECTED = 400;

/** Works out, before each command, which paths the sandbox must hide or make read-only. */
export class Confiner {
  readonly workspace: string;
  readonly #home: Home;
  readonly #context: CallContext;
  readonly #userHome: string;
  readonly #isForHost: boolean;
  readonly #scans = new Map<string, TreeScan<'hidden' | 'read-only'>>();

  /** With `isForHost`, a whole agent host is to run in the sandbox, and not only its commands. */
  constructor(home: Home, context: CallContext, { isForHost = false } = {}) {
    this.#isForHost = isForHost;
    this.workspace = context.workspace;
    this.#home = home;
    this.#context = context;
    this.#userHome = context.disk.realPath(context.userHome);
  }

  /** Throws if the workspace is missing, contains the user's home, or is inside Carapace's home. */
  checkWorkspace(): void {
    const { workspace } = this;
    if (!statSync(workspace, { throwIfNoEntry: false })?.isDirectory())
      throw new Refusal(`There is no folder ${workspace}.`);
    if (isWithin(this.#userHome, workspace))
      throw new Refusal(
        `The sandbox does not take ${workspace} as a workspace, since your whole home folder is in it. Start in a project's folder.`,
      );
    if (this.#context.guardHomes.some((home) => isWithin(workspace, home)))
      throw new Refusal(`${workspace} is part of Carapace's home.`);
  }

  /** Creates the protected folders that are missing, because only an existing folder can be mounted read-only. */
  prepare(): void {
    const { workspace } = this;
    const repository = outerRepository(workspace);
    const roots = [workspace, repository ?? workspace];
    const hooks = hookFolders(workspace, repository).filter((path) =>
      roots.some((root) => isWithin(this.#context.disk.realPath(path), root)),
    );
    for (const path of [...this.#inProject(hostProjectFolders(this.#context)), ...hooks])
      if (!existsSync(path)) ignoringErrors(() => mkdirSync(path, { recursive: true }));
  }

  /** Removes the host folders that `prepare` created, if they are still empty. */
  tidy(): void {
    const names = hostProjectFolders(this.#context);
    const parents = new Set(names.map((name) => dirname(name)).filter((name) => name !== '.'));
    for (const path of this.#inProject([...names, ...parents])) ignoringErrors(() => rmdirSync(path));
  }

  /** A host looks for its project's settings at the top of the workspace, and in the folder where it was started. */
  #inProject(names: readonly string[]): string[] {
    const { cwd, disk } = this.#context;
    const roots = new Set([this.workspace, ...(this.#isForHost ? [disk.realPath(cwd)] : [])]);
    return [...roots].flatMap((root) => names.map((name) => join(root, name)));
  }

  confinement(settings: Settings, more: readonly WantedMount[] = []): Confinement {
    const { workspace } = this;
    const repository = outerRepository(workspace);
    const mounts = [
      ...(repository ? [{ path: repository, isWritable: true }] : []),
      ...settings.readOnlyMounts.map((path) => this.#mount({ path, isWritable: false, key: 'sandbox.readOnlyMounts' })),
      ...settings.writableMounts.map((path) => this.#mount({ path, isWritable: true, key: 'sandbox.writableMounts' })),
      ...more.map((mount) => this.#mount(mount)),
    ];
    const roots = [workspace, ...mounts.map(({ path }) => path)];
    const finds = roots.flatMap((root) => this.#scanOf(root).finds());
    const isAllowed = (path: string): boolean =>
      settings.allowCredentials.some((pattern) =>
        [basename(path), relative(workspace, path), path].some((name) => fitsName(pattern.replace(/^\.\//, ''), name)),
      );
    const credentials = [
      ...finds.flatMap(({ path, label }) => (label === 'hidden' ? path : [])),
      ...hostLogins(this.#context, roots),
      ...REGISTRY_SETTINGS.map((name) => join(workspace, name)).filter(
        (path) => existsSync(path) && holdsRegistryToken(readSmallFile(path)),
      ),
    ].filter((path) => !isAllowed(path));
    // A folder that holds the workspace is left out first, or it would take the credentials inside it along.
    const hidden = outermost(
      [...this.#context.guardHomes, ...SYSTEM_CREDENTIALS, ...credentials].filter(
        (path) => !isWithin(workspace, entryAt(path)?.path ?? path),
      ),
    );
    const guarded = [
      ...finds.flatMap(({ path, label }) => (label === 'read-only' ? path : [])),
      ...hookFolders(workspace, repository).flatMap((folder) => [folder, ...linkedHooks(folder)]),
      ...includedConfigs(workspace, repository),
      ...this.#context.guardCode,
    ];
    const writable = writableIn({ workspace, mounts });
    const readOnly = outermost(guarded).filter(
      ({ path }) =>
        writable.some((root) => path !== root && isWithin(path, root)) &&
        !hidden.some((entry) => isWithin(path, entry.path)),
    );
    if (hidden.length + readOnly.length > MAX_PROTECTED)
      throw new Refusal(
        `There are more than ${MAX_PROTECTED} files to protect in ${workspace}. Start in a smaller folder, or name harmless ones in sandbox.allowCredentials.`,
      );
    const { network, allowedDomains, cpus, memoryMB, processes, apparmorProfile, runtime } = settings;
    return {
      workspace,
      userHome: this.#userHome,
      stateDir: this.#home.sandbox,
      hidden,
      readOnly,
      mounts,
      network,
      allowedDomains,
      limits: { cpus, memoryMB, processes },
      image: { name: settings.image.trim() || this.#defaultImage(), isDefault: settings.image.trim() === '' },
      seccompProfile: settings.seccompProfile && realFolder(settings.seccompProfile),
      apparmorProfile,
      runtime,
    };
  }

  /** Returns a way to list the protected hooks and settings that have appeared since the last `confinement`. */
  watchForPlanted(): () => string[] {
    const scan = this.#scanOf(this.workspace);
    const before = new Set(scan.latest.map(({ path }) => path));
    return () => scan.finds().flatMap(({ path, label }) => (label === 'read-only' && !before.has(path) ? path : []));
  }

  #mount({ path: written, isWritable, key }: WantedMount): Confinement['mounts'][number] {
    const path = entryAt(realFolder(written))?.path;
    if (path === undefined) {
      const meant = realFolder(written) === written ? 'which' : `and ${realFolder(written)}`;
      throw new Refusal(`${key} names ${written}, ${meant} does not exist.`);
    }
    if (isWithin(this.#userHome, path) || this.#context.guardHomes.some((home) => isWithin(path, home)))
      throw new Refusal(`${key} names ${written}, which would open your whole home folder, or Carapace's.`);
    return { path, isWritable };
  }

  #scanOf(root: string): TreeScan<'hidden' | 'read-only'> {
    const scan =
      this.#scans.get(root) ??
      new TreeScan(root, (path, isFolder) =>
        protectionOf(path, isFolder, { ...this.#context, userHome: this.#userHome }),
      );
    this.#scans.set(root, scan);
    return scan;
  }

  #defaultImage(): string {
    return (
      IMAGES.find(([files]) => files.split(' ').some((name) => existsSync(join(this.workspace, name))))?.[1] ??
      PLAIN_IMAGE
    );
  }
}

/** Returns the paths that exist, sorted, leaving out any that is inside another. */
function outermost(paths: readonly string[]): Entry[] {
  const entries = [
    ...new Map(
      paths.flatMap((path) => (existsSync(path) && entryAt(path)) || []).map((entry) => [entry.path, entry]),
    ).values(),
  ];
  const folders = entries.filter(({ isFolder }) => isFolder);
  return entries
    .filter((entry) => !folders.some((other) => other !== entry && isWithin(entry.path, other.path)))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** Runs an optional step, and ignores its failure. */
function ignoringErrors<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/**
 * Finds a protected file that was replaced from outside the sandbox, as editors and git do. The mount that protected it
 * stays with the old file, so the new one is exposed.
 */
export function replacedPathIn({ hidden, readOnly }: Confinement): string | undefined {
  return [...hidden, ...readOnly].find(({ path, identity }) => (entryAt(path)?.identity ?? identity) !== identity)
    ?.path;
}
