// A helper process that runs one script in the native sandbox. It is separate because the sandbox runtime keeps its
// state in module variables, reads the process's working folder and environment, and must serve the domain filter for
// as long as the script runs.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { SandboxManager, type SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime';
import { messageOf } from '../core/text/display.ts';
import { shellQuote } from '../core/text/shell-quote.ts';

export interface NativeJob {
  readonly script: string;
  /** Undefined leaves the network open. */
  readonly allowedDomains: string[] | undefined;
  readonly filesystem: Record<'denyRead' | 'allowRead' | 'allowWrite' | 'denyWrite', string[]>;
}

const PARENT_POLL_MS = 500;
/** Stops commands from using Unix sockets, such as Docker's. The build copies it from the runtime's package. */
const SECCOMP_HELPER = join(dirname(import.meta.filename), 'seccomp', process.arch, 'apply-seccomp');

async function runJob({ script, allowedDomains, filesystem }: NativeJob): Promise<number> {
  const isLinux = process.platform === 'linux';
  // On Linux, hiding /tmp puts an empty, private one in its place.
  const temp = isLinux ? '/tmp' : realpathSync(mkdtempSync(join(tmpdir(), 'carapace-sandbox-')));
  const configWith = (readable: string[]): SandboxRuntimeConfig => ({
    network: { allowedDomains: allowedDomains as string[], deniedDomains: [] },
    filesystem: {
      denyRead: [...filesystem.denyRead, ...(isLinux ? [temp] : [])],
      allowRead: [...filesystem.allowRead, SECCOMP_HELPER, ...readable],
      allowWrite: [...filesystem.allowWrite, ...(isLinux ? [] : [temp])],
      // The runtime would otherwise let every sandbox share this folder.
      denyWrite: [...filesystem.denyWrite, '/tmp/claude', '/private/tmp/claude'],
    },
    seccomp: { applyPath: SECCOMP_HELPER },
  });
  try {
    await SandboxManager.initialize({
      ...configWith([]),
      network: { allowedDomains: allowedDomains ?? [], deniedDomains: [] },
    });
    const sockets = [SandboxManager.getLinuxHttpSocketPath(), SandboxManager.getLinuxSocksSocketPath()];
    SandboxManager.updateConfig(configWith(sockets.filter((path) => path !== undefined)));
    const inner = `cd /; export TMPDIR=${shellQuote(temp)}; unset JAVA_TOOL_OPTIONS; exec sh -c ${shellQuote(script)}`;
    const child = spawn('/bin/sh', ['-c', `exec ${await SandboxManager.wrapWithSandbox(inner)}`], { stdio: 'inherit' });
    const end = (): void => void child.kill(isLinux ? 'SIGKILL' : 'SIGTERM');
    const parent = process.ppid;
    process.on('SIGTERM', end);
    setInterval(() => process.ppid !== parent && end(), PARENT_POLL_MS);
    const [code] = await once(child, 'exit');
    return code ?? 1;
  } finally {
    await SandboxManager.reset();
    if (!isLinux) rmSync(temp, { recursive: true, force: true });
  }
}

try {
  process.exit(await runJob(JSON.parse(process.argv[2] ?? '')));
} catch (error) {
  console.error(messageOf(error).replace(/\s+/g, ' '));
  process.exit(1);
}
