import { existsSync, lstatSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isWithin } from '../../core/actions/context.ts';
import { fitsName, hasWildcard } from '../../core/actions/wildcards.ts';
import { clip } from '../../core/text/display.ts';
import { list } from '../../core/text/fold.ts';
import type { LaunchProfile } from '../../hosts/shared/launch-profile.ts';
import type { Bind } from '../../sandbox/launch/job.ts';
import { listFolder } from '../../sandbox/list-folder.ts';
import { entryAt } from '../../sandbox/tree-scan.ts';
import { homedir } from '../../store/home.ts';
import { KeptAnswers } from './kept-answers.ts';
import { watchForLinks } from './links.ts';
import { LoginCopy } from './login-copy.ts';
import { HAS_MOUNTS, madeFolder, type PrivateFiles } from './private-files.ts';
import type { LaunchedHost } from './request.ts';

/** A host's own folder, as a launch shows it. */
export interface HostFolder {
  /** Its path inside the sandbox. */
  readonly path: string;
  readonly binds: readonly Bind[];
  /** The real files and folders that it is shown. */
  readonly shown: readonly string[];
  /** Call this often while the host runs. */
  sync(): void;
  /** Call this once the host has ended. Returns what to tell the user. */
  close(): string[];
}

export function openHostFolder(profile: LaunchProfile, launched: LaunchedHost, files: PrivateFiles): HostFolder {
  for (const [path, text] of Object.entries(profile.startFiles ?? {}))
    if (existsSync(dirname(path)) && !lstatSync(path, { throwIfNoEntry: false }))
      writeFileSync(path, text, { flag: 'wx' });
  return HAS_MOUNTS ? privateFolder(profile, launched, files) : realFolder(profile, launched);
}

function privateFolder(profile: LaunchProfile, { host, settings }: LaunchedHost, files: PrivateFiles): HostFolder {
  const { folder, mixedFile } = profile;
  madeFolder(folder);
  const path = files.inside(folder);
  const source = files.folder('host');
  const inside = (real: string): string =>
    isWithin(real, folder) ? join(path, real.slice(folder.length)) : files.inside(real);
  const copies = settings.filter((file) => file.path !== mixedFile?.path);
  const mixed = settings.find((file) => file.path === mixedFile?.path);
  const answers = mixedFile && new KeptAnswers(mixedFile, mixedCopyIn(profile, files), mixed?.value);
  const logins = list(profile.logins).map(
    (name) => new LoginCopy(join(folder, name), join(source, name), profile.isSafeLogin),
  );
  const shared = profile.shared.flatMap((name) => sharedFolder(folder, name));
  const binds = [
    { source, path, isWritable: true },
    ...readOnlyPaths(profile)
      // A copy can be mounted only where its place can be made, so a folder around one is shown entry by entry.
      .flatMap((real) =>
        copies.some((copy) => dirname(copy.path) === real)
          ? listFolder(real).map(({ name }) => join(real, name))
          : real,
      )
      .filter((real) => !copies.some((copy) => copy.path === real))
      .flatMap((real) => {
        const entry = entryAt(real);
        return entry ? { source: entry.path, path: inside(real), isWritable: false } : [];
      }),
    ...copies.map(({ path: real, bytes }) => ({
      source: files.file(join('settings', basename(real)), bytes),
      path: inside(real),
      isWritable: false,
    })),
    ...shared.map((real) => ({ source: madeFolder(real), path: inside(real), isWritable: true })),
    ...list(profile.lasting).map((name) => ({
      source: files.lasting(`${host.name}/${name}`),
      path: join(path, name).replace(/\/$/, ''),
      isWritable: true,
    })),
  ];
  const removeNewLinks = watchForLinks(shared);
  return {
    path,
    binds,
    shown: [...readOnlyPaths(profile), ...shared],
    sync() {
      for (const login of logins) login.sync();
    },
    close() {
      const removed = removeNewLinks();
      for (const login of logins) login.flush();
      answers?.save();
      return removed.length > 0
        ? [`New links among the host's conversations were removed: ${clip(removed.join(', '), 300)}`]
        : [];
    },
  };
}

function mixedCopyIn({ folder, mixedFile }: LaunchProfile, files: PrivateFiles): string {
  const path = mixedFile?.path ?? '';
  return join(files.folder(dirname(path) === folder ? 'host' : 'home'), basename(path));
}

/** The real folder can be written, apart from its settings and code. These need not exist in order to be protected. */
function realFolder(profile: LaunchProfile, { settings }: LaunchedHost): HostFolder {
  const path = madeFolder(profile.folder);
  const closed = [
    ...readOnlyPaths(profile),
    ...[...settings, profile.mixedFile ?? []].flat().map((file) => file.path),
  ].flatMap((written) => [written, entryAt(written)?.path ?? written]);
  const binds = [
    { source: path, path, isWritable: true },
    ...[...new Set(closed)].map((source) => ({ source, path: source, isWritable: false })),
  ];
  return { path, binds, shown: [], sync: () => {}, close: () => [] };
}

function readOnlyPaths({ folder, readOnly, readOnlyInHome = '' }: LaunchProfile): string[] {
  const present = listFolder(folder).map(({ name }) => name);
  const names = list(readOnly).flatMap((name) =>
    hasWildcard(name) ? present.filter((one) => fitsName(name, one)) : name,
  );
  const paths = [
    ...names.map((name) => join(folder, name)),
    ...list(readOnlyInHome).flatMap((name) => (name ? join(homedir(), name) : [])),
  ];
  return [...new Set(paths.map((path) => path.replace(/\/$/, '')))];
}

/**
 * A shared folder that is itself a link is left out. A launch that shared the folder above it could have planted the link, to
 * have a later launch show what it points to.
 */
function sharedFolder(folder: string, name: string): string[] {
  const path = join(folder, name).replace(/\/$/, '');
  const isPlanted = dirname(path) !== folder && lstatSync(path, { throwIfNoEntry: false })?.isDirectory() === false;
  return isPlanted ? [] : [path];
}
