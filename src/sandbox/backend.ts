import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { Refusal } from '../core/text/refusal.ts';

export const BACKEND_NAMES = ['docker', 'podman', 'native', 'host'] as const;
export type BackendName = (typeof BACKEND_NAMES)[number];

/** A file or folder, with links followed. */
export interface Entry {
  readonly path: string;
  readonly isFolder: boolean;
  /** Changes when it is replaced. A mount does not outlive the file that it covers. */
  readonly identity: string;
}

/** What commands may see and do. Every path is absolute, and the host's. */
export interface Confinement {
  readonly workspace: string;
  readonly userHome: string;
  /** A private folder for what the backend itself needs. */
  readonly stateDir: string;
  readonly hidden: readonly Entry[];
  readonly readOnly: readonly Entry[];
  readonly mounts: readonly { readonly path: string; readonly isWritable: boolean }[];
  readonly network: 'none' | 'open';
  /** With no open network, these can still be reached. */
  readonly allowedDomains: readonly string[];
  readonly limits: { readonly cpus: number; readonly memoryMB: number; readonly processes: number };
  readonly image: { readonly name: string; readonly isDefault: boolean };
  readonly seccompProfile: string;
  readonly apparmorProfile: string;
  readonly runtime: string;
}

/** A way into one confinement. */
export interface Entrance {
  /** Starts `sh -c script` inside. */
  start(script: string): ChildProcessWithoutNullStreams;
  /** Where the workspace is, inside. */
  readonly workspace: string;
  /** Commands see only their own processes in /proc, so those that slip out of their group can be hunted there. */
  readonly hasOwnProcesses: boolean;
  /** Several shells share one inside, and ending a shell's client does not end what it runs. */
  readonly isShared: boolean;
}

/** The fault is in the workspace, which commands can change. So it must never lead to a weaker backend. */
export class CannotConfine extends Refusal {}

export interface Backend {
  readonly name: BackendName;
  /** Gives the settings that it cannot enforce here. Throws, saying why, if it does not work on this machine. */
  probe(confinement: Confinement): Promise<string[]>;
  /** Call after `probe`. `progress` is told of slow steps. */
  enter(confinement: Confinement, progress: (line: string) => void): Promise<Entrance>;
}

/** The settings that only a container has, by name, where they are set. */
export function containerSettingsIn({ seccompProfile, apparmorProfile, runtime }: Confinement): string[] {
  const set = Object.entries({ seccompProfile, apparmorProfile, runtime }).filter(([, value]) => value !== '');
  return ['cpus', 'memoryMB', 'processes', ...set.map(([name]) => name)];
}

export function writableIn({ workspace, mounts }: Pick<Confinement, 'workspace' | 'mounts'>): string[] {
  return [workspace, ...mounts.flatMap(({ path, isWritable }) => (isWritable ? path : []))];
}
