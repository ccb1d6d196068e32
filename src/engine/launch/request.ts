import type { Table } from '../../config/documents/tree.ts';
import type { Host } from '../../hosts/host.ts';

/** What the user asked `carapace launch` for. */
export interface LaunchRequest {
  readonly command: readonly [string, ...string[]];
  readonly cwd: string;
  /** Whether input and output are both a terminal. */
  readonly isInteractive: boolean;
  /** As in `sandbox.allowedDomains`. */
  readonly allowedDomains: readonly string[];
  readonly readable: readonly string[];
  readonly writable: readonly string[];
  /** As in `sandbox.env`. */
  readonly env: readonly string[];
  /** Undefined if the command is no host that Carapace knows. */
  readonly host: LaunchedHost | undefined;
}

export interface LaunchedHost {
  readonly host: Host;
  /** The files that `install` edits, in order, as the host is to see them. */
  readonly settings: readonly ShownSettings[];
  /** For a host that loads a plugin: its files, by their paths in Carapace's home. */
  readonly pluginFiles?: readonly { readonly name: string; readonly bytes: Buffer }[];
  /** False if the host is known not to run the hooks. */
  readonly isHooked: boolean;
}

export interface ShownSettings {
  readonly path: string;
  readonly bytes: Buffer;
  readonly value: Table;
}
