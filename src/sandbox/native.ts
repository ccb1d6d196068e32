import { mkdirSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { isWithin } from '../core/actions/context.ts';
import { Refusal } from '../core/text/refusal.ts';
import {
  type Backend,
  CannotConfine,
  type Confinement,
  containerOnlySettings,
  type SandboxHandle,
  writableIn,
} from './backend.ts';
import type { NativeJob } from './native-keeper.ts';
import { startProgram, trustedPath, waitForProgram } from './programs.ts';
import { entryAt } from './tree-scan.ts';

/**
 * The siblings of a `bin` folder that its programs need. The whole parent is not exposed, because one such as ~/.cargo
 * may hold tokens.
 */
const TOOLCHAIN_PARTS = ['lib', 'lib64', 'libexec', 'include', 'versions', 'installs', 'pkg'];

/** bubblewrap on Linux and Seatbelt on macOS, through the sandbox runtime. */
export class NativeSandbox implements Backend {
  readonly name = 'native';
  readonly #helperPath: string;

  /** `helperPath` is the path of the built native-keeper.ts. */
  constructor(helperPath: string) {
    this.#helperPath = helperPath;
  }

  async probe(confinement: Confinement): Promise<string[]> {
    // A real command is run, because the kernel may forbid namespaces even when the programs are installed.
    const { isOk, errorMessage } = await waitForProgram((await this.enter(confinement)).start('true'), {
      seconds: 30,
    });
    if (!isOk) throw new Refusal(errorMessage);
    return containerOnlySettings(confinement);
  }

  async enter(confinement: Confinement): Promise<SandboxHandle> {
    const { stateDir, userHome, workspace } = confinement;
    // The runtime protects files in its working folder by creating placeholders there. In the workspace those would
    // break `git add`, so it runs in an empty folder.
    const emptyFolder = join(stateDir, 'empty');
    mkdirSync(emptyFolder, { recursive: true, mode: 0o700 });
    const env = { PATH: trustedPath(confinement), HOME: userHome };
    return {
      start: (script) =>
        startProgram(
          process.execPath,
          [this.#helperPath, JSON.stringify(jobFor(confinement, script))],
          env,
          emptyFolder,
        ),
      workspace,
      hasOwnProcesses: process.platform === 'linux',
      isShared: false,
    };
  }
}

function jobFor(
  { workspace, userHome, hidden, readOnly, mounts, network, allowedDomains }: Confinement,
  script: string,
): NativeJob {
  const readable = [workspace, ...mounts.map(({ path }) => path), ...toolchainsIn(userHome)];
  const denied = [userHome, ...hidden.map(({ path }) => path)];
  // The runtime treats these characters as wildcards, so it would skip the path or match a different one.
  const unsupported = [...readable, ...denied, ...readOnly.map(({ path }) => path)].find((path) =>
    /[*?[\]]/.test(path),
  );
  if (unsupported)
    throw new CannotConfine(
      `The native sandbox cannot guard a path with *, ? or brackets in it: ${unsupported}. Use a container.`,
    );
  return {
    script,
    allowedDomains: network === 'open' ? undefined : [...allowedDomains],
    filesystem: {
      denyRead: denied,
      allowRead: readable,
      allowWrite: writableIn({ workspace, mounts }),
      denyWrite: readOnly.map(({ path }) => path),
    },
  };
}

/** The user's home is hidden, except for these folders, which hold programs on PATH and what they need. */
function toolchainsIn(userHome: string): string[] {
  const folders = (process.env.PATH ?? '')
    .split(delimiter)
    .filter(isAbsolute)
    .map((folder) => resolve(folder))
    .filter((folder) => isWithin(folder, userHome));
  const parts = folders.flatMap((folder) => [folder, ...TOOLCHAIN_PARTS.map((part) => join(dirname(folder), part))]);
  return [...new Set([...parts, join(userHome, '.rustup')])].filter((path) => {
    const real = entryAt(path)?.path;
    return real !== undefined && !isWithin(userHome, real);
  });
}
