import type { HostProtection } from '../core/actions/host-protection.ts';
import type { HookProtocol } from './shared/hook-protocol.ts';
import type { HostSettings } from './shared/host-settings.ts';

/** All that Carapace knows of one agent host. Each folder beside this file exports one. */
export interface Host {
  /** The name used in `carapace install NAME`. It also names the host's door in the log. */
  readonly name: string;
  readonly title: string;
  readonly protection: HostProtection;
  /** Absent for a client in which only the MCP servers can be guarded. */
  readonly hooks?: HookProtocol;
  /** Loads the settings code lazily. Only install, uninstall and doctor need it, and its parsers would slow a hook. */
  loadSettings(): Promise<HostSettings>;
}
