/** The facts about a sandboxed command that may explain why it failed. */
export interface SandboxRun {
  readonly backend: 'docker' | 'podman' | 'native';
  readonly image: string;
  readonly hasNetwork: boolean;
  /** The names of the files and folders that were hidden. */
  readonly hiddenNames: readonly string[];
  readonly exitCode: number;
  /** The last part of the command's output. */
  readonly output: string;
}

const NO_NETWORK =
  /network is unreachable|could not resolve|temporary failure in name|name or service not known|bad address|eai_again|enotfound|enetunreach|no such host|blocked by network allowlist|connect tunnel failed|403 forbidden|connection refused|can't connect to remote host|couldn't connect|econnrefused/i;

/** If the sandbox seems to have caused a failure, explains how, and which setting would help. */
export function adviceOn({ backend, image, hasNetwork, hiddenNames, exitCode, output }: SandboxRun): string[] {
  if (exitCode === 0) return [];
  const isNative = backend === 'native';
  const denials = output
    .split('\n')
    .filter((line) =>
      /permission denied|eacces|operation not permitted|unsupported file type|only add regular files/i.test(line),
    );
  const signs: [boolean, string][] = [
    [
      exitCode === 127 || /: (?:command )?not found$/m.test(output),
      isNative
        ? 'If that program is in your home folder, the sandbox hides it. Add its folder to sandbox.readOnlyMounts.'
        : `The sandbox's image, ${image}, may lack that program. Set sandbox.image, or set sandbox.backend to "native" to use this machine's programs.`,
    ],
    [
      !hasNetwork && NO_NETWORK.test(output),
      `The sandbox keeps commands off the network. Set sandbox.network to "open", or list hosts in sandbox.allowedDomains${isNative ? '' : ' with the native backend'}.`,
    ],
    [
      /read-only file system|erofs/i.test(output),
      'The sandbox can write only to the workspace and the temp folder; sandbox.writableMounts adds more. Git hooks, git config and agent settings stay read-only.',
    ],
    [
      denials.some((line) => hiddenNames.some((name) => line.includes(name))),
      'The sandbox hides credential files. Name one in sandbox.allowCredentials to let commands read it.',
    ],
    [
      /resource busy|ebusy|cross-device link|exdev/i.test(output),
      'In the sandbox, protected files and the folders that hold them cannot be moved, replaced or removed. Do that outside it.',
    ],
    [
      !isNative && (exitCode === 137 || /out of memory|cannot allocate memory/i.test(output)),
      'It may have reached the memory limit, sandbox.memoryMB.',
    ],
    [
      !isNative && /can't fork|cannot fork|fork: |spawn eagain/i.test(output),
      'It may have reached the limit on processes, sandbox.processes.',
    ],
    [
      /please tell me who you are/i.test(output),
      'The sandbox does not see your git config. Set user.name and user.email in the repository, outside it.',
    ],
  ];
  return signs.flatMap(([isSeen, advice]) => (isSeen ? advice : []));
}
