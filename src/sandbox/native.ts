import { mkdirSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { isWithin } from '../core/actions/context.ts';
import { Refusal } from '../core/text/refusal.ts';
import {
  type Backend,
  CannotConfine,
  type Confinement,
  containerSettingsIn,
  type Entrance,
  writableIn,
} from './backend.ts';
import type { Order } from './native-keeper.ts';
import { finished, startProgram, trustedPath } from './programs.ts';
import { entryAt } from './tree-scan.ts';

/** What lies beside a `bin` folder that its programs need. A whole parent, such as ~/.cargo, may hold tokens. */
const TOOLCHAIN_PARTS = ['lib', 'lib64', 'libexec', 'include', 'versions', 'installs', 'pkg'];

/** bubblewrap on Linux and Seatbelt on macOS, through the sandbox runtime. */
export class NativeSandbox implements Backend {
  readonly name = 'native';
  readonly #keeper: string;

  /** `keeper` is the built file of native-keeper.ts. */
  constructor(keeper: string) {
    this.#keeper = keeper;
  }

  async probe(confinement: Confinement): Promise<string[]> {
    // Having the programs is not enough: a kernel may forbid the namespaces.
    const { isOk, complaint } = await finished((await this.enter(confinement)).start('true'), { seconds: 30 });
    if (!isOk) throw new Refusal(complaint);
    return containerSettingsIn(confinement);
  }

  async enter(confinement: Confinement): Promise<Entrance> {
    const { stateDir, userHome, workspace } = confinement;
    // The runtime guards files under its own folder by putting stand-ins there, which would break `git add` in the workspace.
    const emptyFolder = join(stateDir, 'empty');
    mkdirSync(emptyFolder, { recursive: true, mode: 0o700 });
    const env = { PATH: trustedPath(confinement), HOME: userHome };
    return {
      start: (script) =>
        startProgram(process.execPath, [this.#keeper, JSON.stringify(orderFor(confinement, script))], env, emptyFolder),
      workspace,
      hasOwnProcesses: process.platform === 'linux',
      isShared: false,
    };
  }
}

function orderFor(
  { workspace, userHome, hidden, readOnly, mounts, network, allowedDomains }: Confinement,
  script: string,
): Order {
  const readable = [workspace, ...mounts.map(({ path }) => path), ...toolchainsIn(userHome)];
  const denied = [userHome, ...hidden.map(({ path }) => path)];
  // The runtime reads these as wildcards, and would skip the path or cover another.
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

/** The home is hidden, but for the programs on PATH that are installed in it. */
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
